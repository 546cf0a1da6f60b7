output_only: true
groups:
  - name: lines
    points: 100/3
    scoring: sum
    tests:
      - { name: one, input: 1, answer: "1\n2\n3\n" }
      - { name: two, input: 2, answer: "第一\n第二\n" }
  - name: float
    points: 40
    compare: float:1e-3
    limits: { time: 1500ms, output: 1KiB }
    tests: [{ name: three, input: 3, answer: 0.5 }]
  - { name: tokens, points: 12.5, needs: lines, compare: tokens, tests: [{ name: four, input: 4, answer: a b }] }
  - { name: exact, points: 5, compare: exact, tests: [{ name: five, input: 5, answer: x }] }
  - { name: kattis, points: 5, compare: "kattis:case_sensitive", tests: [{ name: six, input: 6, answer: Yes }] }
