title: Nine Grid Moves
limits: { time: 1s, memory: 256MiB }

input:
  lines: [start, goal]
  vars:
    goal: { board: [3, 3], tiles: "12345678", blank: "." }
    start: { board: [3, 3], tiles: "12345678", blank: ".", toward: goal }

# Many sequences are shortest, so the checker replays the moves and takes only their number from the answer.
answer: { program: solutions/bfs.cpp }
compare: { program: checker.cpp, protocol: kattis, scores: false }

constraints:
  names:
    start: { en: the start, zh: 起始局面 }
    goal: { en: the goal, zh: 目标局面 }

samples:
  - input: |
      12345678.
      123.46758
    answer: |
      3
      LUL

tests:
  - edge
  - random: 5
  - { name: farthest, random: 2, where: { start: { distance: max } } }

solutions:
  solutions/bfs.cpp: AC
  solutions/bidirectional.py: AC
  solutions/greedy.py: WA
