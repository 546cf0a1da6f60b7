title: Guess the Number
limits: { time: 1s, memory: 256MiB }

# Only the interactor reads this. It tells the submission n and keeps x to itself.
input:
  lines: [n x]
  vars:
    n: 1..10^9
    x: 1..n

interactor: { program: interactor.cpp, protocol: kattis, scores: false }

samples:
  - input: 10 7
    interaction: |
      <10
      >5
      <higher
      >8
      <lower
      >7
      <correct

groups:
  - { name: small, points: 30, where: { n: ..30 }, tests: [edge, random: 3] }
  - name: full
    points: 70
    tests:
      - edge
      - tricky: 10
      - { name: largest, random: 5, where: { n: max } }

solutions:
  solutions/binary-search.cpp: AC
  solutions/binary-search.py: AC
  solutions/one-by-one.py: { small: AC, full: WA }
  solutions/off-by-one.cpp: WA
