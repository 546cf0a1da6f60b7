input:
  lines: [n, a, b, rest]
  vars:
    n: 1..14
    a: { array: n, of: -99..99 }
    b: { array: n, of: 1..40, distinct: true, sorted: true }
    rest: { array: 1..4, of: 0..9, sorted: true }
tests:
  - edge
  - random: 6
  - { random: 1, where: { a: { of: ..-1, distinct: true } } }
  - { random: 1, where: { a: { sorted: true }, rest: { array: 2 } } }
  - { random: 1, where: { a: { of: max }, rest: { of: min } } }
  - { random: 1, where: { a: { shape: all-min } } }
  - { random: 1, where: { a: { shape: all-max } } }
  - { random: 1, where: { a: { shape: equal } } }
  - { random: 1, where: { a: { shape: rising } } }
  - { random: 1, where: { a: { shape: falling } } }
  - { random: 1, where: { a: { shape: zigzag } } }
answer: { program: ../../programs/digest.c }
