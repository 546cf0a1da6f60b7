format: 1
title: Integers and expressions
seed: 17
input:
  lines: [k n, "'END' a = b 7", "", c d e]
  vars:
    k: 1..n
    n: 2..2e2
    a: -10^9..1_000
    b: a+1..2*10^9
    c: "min(n, 5)..max(k, 9)"
    d: -(n/3)..abs(a)%7+n
    e: -9223372036854775808..9223372036854775807
  require: [k*n <= 5000, 1 <= k < n or n == 2 and k != 1, c >= 2, n > 1]
tests:
  - edge
  - random: 6
  - { random: 1, where: { n: ..10, k: 2.., c: 6, b: a+1 } }
  - { random: 1, where: { n: max } }
  - { random: 1, where: { a: min } }
  - { random: 2, name: equal, where: { n: 3..9, require: [c == n] } }
answer: { program: ../../programs/digest.c }
