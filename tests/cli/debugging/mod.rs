//! From one source to the cause of its failure, with no YAML.

mod causes;
mod inferring;
mod samples;

use crate::harness::Folder;

/// The sum of an array.
const RIGHT: &str = "#include <stdio.h>
int main() {
    long n, x, sum = 0;
    scanf(\"%ld\", &n);
    while (n--) { scanf(\"%ld\", &x); sum += x; }
    printf(\"%ld\\n\", sum);
}
";

/// It has `brute.c` and two samples.
fn desk() -> Folder {
    let folder = Folder::empty();
    folder.write("brute.c", RIGHT);
    folder
        .write("1.in", "3\r\n5 60 7\r\n")
        .write("1.ans", "72\r\n");
    folder.write("2.in", "2\n9 40\n").write("2.ans", "49\n");
    folder
}
