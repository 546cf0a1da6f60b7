input:
  lines: [n, visits, points, words]
  vars:
    n: 1..5
    visits: { rows: n, lines: [a b], vars: { a: 1..99, b: a+1..99 }, unique: [a, b] }
    points: { rows: n, lines: [x y], vars: { x: 0..4, y: 0..4 }, require: [x != y], distinct: true }
    words:
      rows: 1..3
      lines: [k, list]
      vars: { k: 1..5, list: { array: k, of: 0..9 } }
      total: { k: 8 }
tests:
  - edge
  - random: 5
  - { random: 1, where: { points: { x: ..2 }, k: 2, words: { rows: 2 } } }
  - { random: 1, where: { words: { total: { k: 4 }, unique: [k], distinct: true }, visits: { require: [b - a < 30] } } }
answer: { program: ../../programs/digest.c }
