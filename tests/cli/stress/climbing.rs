//! `judge harden` climbs toward inputs on which a solution is too slow.

use super::AMPLE;
use crate::harness::Folder;

const PROBLEM: &str = "\
limits: { time: 200ms }
input:
  lines: [a, b]
  vars:
    a: { array: 1000, of: 1..10^9 }
    b: { array: 1000, of: 1..10^9 }
answer: { program: right.c }
tests: [random: 2]
solutions: { slow.c: TLE }
";

/// It never ends only if `a` rises and then falls, while `b` has the period 31, and neither is
/// constant. Each of the two alone makes it a little slower. No recipe makes both.
const SLOW: &str = "#include <stdio.h>
#include <time.h>
int a[1000], b[1000];
int main(void) {
  for (int i = 0; i < 1000; i++) scanf(\"%d\", a + i);
  for (int i = 0; i < 1000; i++) scanf(\"%d\", b + i);
  int hill = a[0] < a[499] && a[500] > a[999], periodic = b[0] != b[1] && b[0] != b[2];
  for (int i = 1; i < 1000; i++) hill &= i == 500 || (i < 500 ? a[i - 1] <= a[i] : a[i - 1] >= a[i]);
  for (int i = 31; i < 1000; i++) periodic &= b[i] == b[i - 31];
  while ((hill && periodic) || ((hill || periodic) && clock() < CLOCKS_PER_SEC / 50)) {}
  puts(\"0\");
}";

#[test]
fn two_causes_of_slowness_are_put_together() {
    needs!("gcc");
    let folder = Folder::workspace();
    folder
        .write("problems/p/problem.yaml", PROBLEM)
        .write("problems/p/slow.c", SLOW)
        .write(
            "problems/p/right.c",
            "#include <stdio.h>\nint main(void) { puts(\"0\"); }",
        );
    assert_eq!(folder.grade("p problems/p/slow.c")["verdict"], "AC");
    // Measured times steer the climb. It needs about 200 steps, and has 40,000.
    let words = format!("harden p --no-mutants --save --tries 20000 {AMPLE}");
    folder
        .judge(&words)
        .exits(0)
        .says("from a search for slow inputs");
    assert_eq!(folder.grade("p problems/p/slow.c")["verdict"], "TLE");
}
