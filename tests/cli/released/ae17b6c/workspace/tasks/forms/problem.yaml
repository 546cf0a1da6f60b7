input:
  lines: [n q, queries]
  vars:
    n: 1..9
    q: 1..8
    queries:
      rows: q
      forms: [set k x, "? l r", undo, [2 k, s]]
      vars: { k: 1..n, x: 0..9, l: 1..n, r: l..n, s: { string: k, of: ab } }
      require: [k != x]
tests:
  - edge
  - random: 4
  - { random: 1, where: { queries: { only: [set], x: 0 } } }
  - { random: 1, where: { queries: { only: ["?", undo] }, l: 1 } }
answer: { program: ../../programs/digest.c }
