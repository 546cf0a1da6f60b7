# yaml-language-server: $schema=../problem.schema.json
format: 1
title: TITLE
limits: { time: 1s, memory: 256MiB }

# The input, described once. The validator, the random tests, the edge cases
# and the statement's constraints all come from this.
input:
  lines: [n, a] # n on one line, then a
  vars:
    n: 1..1000
    a: { array: n, of: -10^9..10^9 }

# This program's output is the answer to each test.
answer: { program: solutions/right.EXT }

# Samples are public. Their answers are checked against the program above.
samples:
  - input: |
      3
      4 9 2
    answer: 9

# `where` narrows the input, for a whole group or for one recipe.
groups:
  - name: small
    points: 30
    where: { n: ..10 }
    tests: [edge, random: 5]
  - name: full
    points: 70
    tests:
      - edge
      - random: 5
      - tricky # up to 40 tests that are aimed at common mistakes
      - { name: largest, random: 2, where: { n: max } }

# `judge validate` checks that each solution gets the verdict declared here.
solutions:
  solutions/right.EXT: AC
  solutions/wrong.EXT: WA
