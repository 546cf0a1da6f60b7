//! A problem, and programs whose verdicts on it are known.

use crate::harness::Folder;

/// The secret test of `double`, and its answer.
pub const SECRETS: [&str; 2] = ["7654321", "15308642"];

pub const RIGHT: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }";
pub const WRONG: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";
/// Right on the sample only; it tries to tell the secret input on stderr.
pub const CRASHING: &str = "#include <stdio.h>
int main() { int n; scanf(\"%d\", &n); fprintf(stderr, \"%d\\n\", n); puts(\"2\"); return n > 1; }";
pub const BROKEN: &str = "int main() { return nothing; }";

/// Right, after sleeping on each test.
pub fn sleepy(milliseconds: u32) -> String {
    format!(
        "#include <unistd.h>\n{}",
        RIGHT.replace("int n;", &format!("int n; usleep({milliseconds} * 1000);"))
    )
}

/// `double` has a sample and a secret test. The time limit leaves room to sleep.
pub fn workspace() -> Folder {
    let folder = Folder::empty();
    folder.write("judge.toml", "[limits]\ntime = \"30s\"\n");
    folder
        .write("problems/double/sample/1.in", "1\n")
        .write("problems/double/sample/1.ans", "2\n");
    folder
        .write("problems/double/secret/1.in", SECRETS[0])
        .write("problems/double/secret/1.ans", SECRETS[1]);
    folder
}
