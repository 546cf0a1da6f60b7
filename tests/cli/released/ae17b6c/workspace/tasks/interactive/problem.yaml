input:
  lines: [a b]
  vars: { a: 0..99, b: 0..99 }
interactor: { program: interactor.py, protocol: kattis, args: [1] }
samples: [{ input: 1 2, answer: 3 }]
tests: [random: 2]
