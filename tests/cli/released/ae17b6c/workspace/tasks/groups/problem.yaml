title: Groups and checkers
limits: { time: 2s, memory: 128MiB, output: 1MiB }
input:
  lines: [a b]
  vars: { a: 0..99, b: 0..99 }
answer: { program: ../../programs/sum.c }
compare: { program: ../../programs/checker.c, protocol: testlib, args: [testlib, 1] }
# Each given answer differs from the reference's, so that the comparison has to rule.
groups:
  - { name: testlib, points: 12.5, scoring: all, tests: [{ input: 1 2, answer: 4 }] }
  - name: kattis
    points: 100/3
    scoring: min
    needs: testlib
    limits: { time: 500ms, memory: 64MiB, output: 64KiB }
    compare: { program: ../../programs/checker.c, protocol: kattis, args: [kattis, 2] }
    tests: [{ input: 1 2, answer: 5 }]
  - name: lemon
    points: 10
    scoring: max
    needs: [testlib, kattis]
    compare: { program: ../../programs/checker.c, protocol: lemon, args: [lemon, 3] }
    tests: [{ input: 1 2, answer: 6 }]
  - { name: lines, points: 1, scoring: sum, compare: lines, tests: [{ input: 1 2, answer: "3 " }] }
  - { name: tokens, points: 2, compare: tokens, tests: [{ input: 1 2, answer: " 3" }] }
  - { name: float, points: 3, compare: "float:1e-3", tests: [{ input: 1 2, answer: 3.0001 }] }
  - { name: default, points: 4, compare: kattis, tests: [{ input: 1 2, answer: " 3" }] }
  - { name: flags, points: 5, compare: "kattis:case_sensitive float_tolerance 0.1", tests: [{ input: 1 2, answer: 3.01 }] }
solutions:
  ../../programs/sum.c: AC
  ../../programs/digest.c: [WA, TLE]
  ../../programs/validator.c: { testlib: WA, lines: WA }
