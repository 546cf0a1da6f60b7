input:
  cases: { t: 1..8 }
  lines: [b]
  vars: { b: { board: [2, 2], tiles: XYZ, blank: ".", goal: .ZYX, solvable: true, distance: 1..6 } }
answer: { solver: min-moves, board: b }
tests: [edge, exhaustive, random: 2]
