input:
  lines: [n, p, q]
  vars: { n: 1..14, p: { permutation: n }, q: { permutation: n, base: 0 } }
tests:
  - edge
  - random: 3
  - { exhaustive: true, where: { n: 2 } }
  - { random: 1, where: { p: { shape: identity } } }
  - { random: 1, where: { p: { shape: reverse } } }
  - { random: 1, where: { p: { shape: cycle } } }
answer: { program: ../../programs/digest.c }
