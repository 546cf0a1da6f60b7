input:
  lines: [x y]
  vars:
    x: { real: -1.5..2.25, digits: 2 }
    y: { real: 0..1000 }
compare: float:1e-6
tests:
  - edge
  - random: 4
  - { random: 1, where: { x: 0..0.5, y: { real: ..1 } } }
answer: { program: ../../programs/digest.c }
