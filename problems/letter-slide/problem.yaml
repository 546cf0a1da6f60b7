title: Letter Slide
limits: { time: 1s, memory: 256MiB }

input:
  lines: [n, queries]
  vars:
    n: 1..1000
    queries:
      rows: n
      lines: [state]
      vars:
        state: { board: [2, 3], tiles: ABCDE, blank: "*" }

answer: { solver: reachable, board: state }

constraints:
  names:
    state: { en: each board, zh: 每个局面 }

samples:
  - input: |
      3
      ABCDE*
      AB*DEC
      CAED*B
    answer: |
      1
      1
      0

tests:
  - edge
  - exhaustive
  - random: 5

solutions:
  solutions/parity.rs: AC
  solutions/bfs.py: AC
  solutions/flood-fill.cpp: AC
  solutions/blank-never-returns.cpp: WA
