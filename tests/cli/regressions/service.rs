//! The service notices an edit to any file of a problem.

use crate::harness::Folder;
use crate::service::processes::serve;

const ECHO: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";
const ACCEPTS_EVERY_INPUT: &str = "int main() { return 0; }";
const REJECTS_EVERY_INPUT: &str = "int main() { return 1; }";

const PROBLEM_VALIDATOR: &str = "
input: { lines: [n], vars: { n: 1..9 }, validator: ../../shared/validator.c }
answer: { program: echo.c }
tests: [input: 5]
";

const GROUP_VALIDATOR: &str = "
input: { lines: [n], vars: { n: 1..9 } }
answer: { program: echo.c }
groups:
  - { name: main, points: 100, validator: ../../shared/validator.c, tests: [input: 5] }
";

#[track_caller]
fn assert_edits_to_the_validator_are_noticed(problem_yaml: &str) {
    let folder = Folder::workspace();
    folder.write("problems/echo/problem.yaml", problem_yaml);
    folder.write("problems/echo/echo.c", ECHO);
    folder.write("shared/validator.c", ACCEPTS_EVERY_INPUT);
    let (server, client) = serve(&folder, "");
    assert_eq!(client.verdict("echo", ECHO), "AC");

    folder.write("shared/validator.c", REJECTS_EVERY_INPUT);
    assert_eq!(client.verdict("echo", ECHO), "JE");
    let log = server.log();
    assert!(log.contains("validator.c rejects"), "{log}");

    folder.write("shared/validator.c", ACCEPTS_EVERY_INPUT);
    assert_eq!(client.verdict("echo", ECHO), "AC");
}

#[test]
fn an_edit_to_a_shared_validator_applies_to_the_next_submission() {
    needs!("gcc");
    assert_edits_to_the_validator_are_noticed(PROBLEM_VALIDATOR);
}

#[test]
fn an_edit_to_a_shared_validator_of_a_group_applies_to_the_next_submission() {
    needs!("gcc");
    assert_edits_to_the_validator_are_noticed(GROUP_VALIDATOR);
}
