# Pins apply in the order written, which here is not alphabetical.
input:
  lines: [a b c]
  vars: { a: 1..20, b: 1..20, c: 1..b }
  require: [a + b <= 25]
groups:
  - { name: group, where: { b: max, a: max }, tests: [random: 2] }
  - name: recipes
    tests:
      - { random: 2, where: { b: max, a: max } }
      - { random: 1, name: three, where: { c: max, b: max, a: max } }
      - { random: 1, where: { c: max, b: min } }
      - { edge: true, where: { c: max, a: max } }
answer: { program: ../../programs/digest.c }
