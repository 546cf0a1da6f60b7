input:
  lines: [a b]
  vars: { a: 0..99, b: 0..99 }
answer: { program: reference.py }
files: { input: sum.in, output: sum.out }
tests: [random: 1]
