input:
  lines: [n m s, g]
  vars:
    n: 1..7
    m: 0..12
    s: 0..n-1
    g: { graph: n, edges: m, base: 0, directed: true, loops: true, multi: true }
tests:
  - edge
  - random: 4
  - { random: 2, where: { g: { loops: false, multi: false } } }
  - { random: 2, where: { g: { acyclic: true, loops: false } } }
  - { random: 2, where: { g: { connected: true } } }
  - { random: 2, where: { g: { from: s } } }
answer: { program: ../../programs/digest.c }
