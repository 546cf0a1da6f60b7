input:
  lines: [a b]
  vars: { a: 0..99, b: 0..99 }
answer: { program: ../../programs/sum.c }
passes: 2
compare: { program: ../../programs/checker.c, protocol: kattis, args: [kattis, 0] }
samples: [{ input: 1 2, answer: an illustration }]
tests: [random: 1]
