input:
  lines: [n, any, ordered, edges]
  vars:
    n: 2..8
    any: { tree: n, write: parents, base: 0 }
    ordered: { tree: n, write: parents, ordered: true }
    edges: { tree: n, write: edges, base: 0 }
tests: [edge, random: 4, { random: 1, where: { any: { ordered: true } } }]
answer: { program: ../../programs/digest.c }
