input:
  lines: [goal, start]
  vars:
    goal: { board: [2, 3], tiles: ABCDE, blank: "*" }
    start: { board: [2, 3], tiles: ABCDE, blank: "*", toward: goal }
answer: { solver: reachable, board: start }
tests:
  - edge
  - random: 3
  - { random: 1, where: { start: { solvable: true } } }
  - { random: 1, where: { start: { solvable: false } } }
  - { random: 2, where: { answer: 0 } }
