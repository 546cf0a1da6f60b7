title: Maximum Subarray
limits: { time: 1s, memory: 256MiB }

input:
  cases: { t: 1..10^4, total: { n: 2*10^5 } }
  lines: [n, a]
  vars:
    n: 1..2*10^5
    a: { array: n, of: -10^9..10^9 }

answer: { program: solutions/kadane.rs }

samples:
  - input: |
      2
      6
      2 -5 4 -1 3 -2
      1
      7
    answer: |
      6
      7

groups:
  - { name: small, points: 30, where: { n: ..100 }, tests: [edge, random: 5] }
  - name: full
    points: 70
    tests:
      - edge
      - random: 5
      - tricky: 15
      - { name: all-negative, random: 1, where: { t: 1, n: max, a: { of: ..-1 } } }

solutions:
  solutions/kadane.rs: AC
  solutions/prefix-sums.py: AC
  solutions/int-overflow.cpp: WA
  solutions/empty-subarray.py: WA
  solutions/quadratic.cpp: { small: AC, full: TLE }
