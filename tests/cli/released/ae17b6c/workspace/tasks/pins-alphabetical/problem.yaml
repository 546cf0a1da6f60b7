# Pins apply in the order written, which here is alphabetical.
input:
  lines: [a b c]
  vars: { a: 1..20, b: 1..20, c: 1..b }
  require: [a + b <= 25]
groups:
  - { name: group, where: { a: max, b: max }, tests: [random: 2] }
  - name: recipes
    tests:
      - { random: 2, where: { a: max, b: max } }
      - { random: 1, name: three, where: { a: max, b: max, c: max } }
      - { random: 1, where: { b: min, c: max } }
      - { edge: true, where: { a: max, c: max } }
answer: { program: ../../programs/digest.c }
