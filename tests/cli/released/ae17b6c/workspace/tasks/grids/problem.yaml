input:
  lines: [h w, map, heights, maze]
  vars:
    h: 1..5
    w: 1..5
    map: { grid: [h, w], of: ".#" }
    heights: { grid: [2, w], of: -9..9 }
    maze: { grid: [2, 3], of: ".#AB", exactly: { A: 1, B: 1 } }
tests:
  - edge
  - random: 4
  - { random: 1, where: { heights: { of: 0..1 } } }
  - { random: 1, where: { map: { exactly: { "#": 2 } } } }
  - { random: 1, where: { map: { shape: one-row } } }
  - { random: 1, where: { map: { shape: one-column } } }
  - { random: 1, where: { map: { shape: equal } } }
  - { random: 1, where: { map: { shape: checkerboard } } }
answer: { program: ../../programs/digest.c }
