input:
  lines: [n m, g, dag]
  vars:
    n: 2..6
    m: 1..9
    g: { graph: n, edges: m, directed: true, from: 1 }
    dag: { graph: n, edges: m, directed: true, acyclic: true, multi: true, connected: true }
tests: [edge, random: 4]
answer: { program: ../../programs/digest.c }
