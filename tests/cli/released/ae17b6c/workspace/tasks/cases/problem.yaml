input:
  cases: { t: 1..6, total: { n: 12, n*m: 30, s: 15 } }
  lines: [n m, s]
  vars: { n: &size 1..8, m: *size, s: { string: 1..8, of: a-b } }
tests:
  - edge
  - random: 10
  - { random: 1, where: { require: [n == m], total: { n: 5 } } }
  - { random: 1, where: { t: max } }
  - { exhaustive: true, where: { n: ..2, m: 1, s: { string: ..2 } } }
answer: { program: ../../programs/digest.c }
