input:
  lines: [n m, g]
  vars: { n: 1..8, m: 0..20, g: { graph: n, edges: m, weight: 1..99 } }
tests:
  - edge
  - random: 6
  - { random: 3, where: { g: { connected: true, weight: ..5 } } }
  - { random: 1, where: { g: { acyclic: true } } }
  - { random: 1, where: { m: max } }
  - { exhaustive: true, where: { n: 3, m: 2, g: { weight: max } } }
  - { random: 1, where: { g: { shape: empty } } }
  - { random: 1, where: { g: { shape: tree } } }
  - { random: 1, where: { g: { shape: path } } }
  - { random: 1, where: { g: { shape: star } } }
  - { random: 1, where: { g: { shape: cycle } } }
  - { random: 1, where: { g: { shape: dense } } }
answer: { program: ../../programs/digest.c }
