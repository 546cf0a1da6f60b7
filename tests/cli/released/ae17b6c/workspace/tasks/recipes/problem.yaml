seed: 5
input:
  lines: [a b]
  vars: { a: 0..99, b: 0..99 }
  validator:
    - ../../programs/validator.c
    - { program: ../../programs/validator.c, protocol: testlib, args: [0, "{group}"] }
answer: { program: ../../programs/sum.c }
samples:
  - { input: "1 2", answer: 3 }
  - { files: stored/sample.in }
groups:
  - name: typed
    tests:
      - input: "  3   4\r\n\r\n"
      - { input: "5 6", answer: "11", name: given }
  - name: stored
    validator: { program: ../../programs/validator.c, protocol: kattis, args: 42 }
    tests:
      - files: stored/[0-9]*.in
      - { files: [stored/2.in, stored/10.in], name: again }
  - name: programs
    tests:
      - { program: pair.py, args: ["{seed}", 50], count: 2 }
      - { program: step.c99 }
      - { program: step.c99, args: "{seed}", name: large, where: { a: 1.., answer: 60..198 } }
  - name: picked
    where: { a: ..3, b: ..3 }
    tests:
      - { random: 1, where: { answer: 4 } }
      - { random: 1, where: { answer: 5..6 } }
      - { edge: true, name: zero, where: { answer: 0 } }
      - { exhaustive: true, where: { a: ..1, b: ..1, answer: 1 } }
      - { random: 1, name: twice }
      - { random: 1, name: twice }
