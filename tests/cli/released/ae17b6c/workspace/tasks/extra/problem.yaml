input:
  lines: [a b]
  vars: { a: 0..99, b: 0..99 }
answer: { program: reference.c }
extra: [grader.c, add.h]
tests: [random: 1]
