input:
  lines: [n, t]
  vars: { n: 1..14, t: { tree: n, weight: -5..50 } }
tests:
  - edge
  - random: 6
  - { random: 1, where: { t: { weight: min } } }
  - { exhaustive: true, where: { n: 3, t: { weight: 1 } } }
  - { random: 1, where: { t: { shape: path } } }
  - { random: 1, where: { t: { shape: star } } }
  - { random: 1, where: { t: { shape: binary } } }
  - { random: 1, where: { t: { shape: caterpillar } } }
  - { random: 1, where: { t: { shape: uniform } } }
answer: { program: ../../programs/digest.c }
