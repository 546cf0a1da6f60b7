input:
  lines: [r c, b]
  vars: { r: 1..3, c: 2..3, b: { board: [r, c], tiles: numbers } }
answer: { solver: min-moves, board: b }
tests:
  - edge
  - random: 4
  - { random: 1, where: { r: 3, c: 3, b: { distance: 5..9 } } }
  - { random: 1, where: { r: 2, c: 3, b: { distance: max } } }
  - { random: 2, where: { r: 2, c: 3, answer: 8..14 } }
