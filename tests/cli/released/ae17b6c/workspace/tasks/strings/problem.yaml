input:
  lines: [n k, s, bits, t u]
  vars:
    n: 1..14
    k: 0..n
    s: { string: 1..16, of: a-zA-Z0-9 }
    bits: { string: n, of: "01", exactly: { "1": k } }
    width: 1..5
    t: { string: width, of: a-c }
    u: { string: width, of: ".#" }
  require: [len(s) + n <= 28]
tests:
  - edge
  - random: 4
  - { random: 1, where: { s: { string: ..3, of: x-z } } }
  - { random: 1, where: { s: { string: max } } }
  - { random: 1, where: { t: { exactly: { a: 1 } } } }
  - { random: 1, where: { s: { shape: one-letter } } }
  - { random: 1, where: { s: { shape: alternating } } }
  - { random: 1, where: { s: { shape: palindrome } } }
  - { random: 1, where: { s: { shape: periodic } } }
answer: { program: ../../programs/digest.c }
