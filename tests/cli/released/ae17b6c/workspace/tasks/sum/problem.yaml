input:
  lines: [a b]
  vars: { a: 0..99, b: 0..99 }
samples: [{ input: 1 2, answer: 3 }]
groups:
  - { name: small, points: 30, tests: [{ input: 2 2, answer: 4 }] }
  - { name: large, points: 70, scoring: sum, tests: [{ input: 9 8, answer: 17 }, { input: 99 98, answer: 197 }] }
