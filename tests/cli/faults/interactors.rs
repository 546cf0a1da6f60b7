//! Interactors that keep a right solution waiting.

use serde_json::Value;

use crate::harness::Folder;

const HEADERS: &str = "#include <poll.h>\n#include <stdio.h>\n#include <unistd.h>\n";
const ASKS: &str = "int n; puts(\"?\"); fflush(stdout); scanf(\"%d\", &n);";

fn grade(interactor: &str, solution: &str, tier: &str) -> Value {
    let folder = Folder::empty();
    let problem = "limits: { time: 100ms }\ninteractor: { program: talk.c, protocol: kattis }\n\
                   tests: [files: 1.in]";
    folder
        .write("task/problem.yaml", problem)
        .write("task/1.in", "")
        .write(
            "task/talk.c",
            format!("{HEADERS}int main() {{ {interactor} }}"),
        )
        .write("a.c", format!("{HEADERS}int main() {{ {solution} }}"));
    folder.grade(&format!("task a.c --isolation {tier}"))["tests"][0].take()
}

#[test]
fn an_interactor_that_sleeps_is_the_judges_error() {
    needs!("gcc");
    let slow_replies = "while (getchar() == '?') { getchar(); usleep(200000); puts(\"1\"); \
                        fflush(stdout); } return 42;";
    let many_queries = format!("for (int i = 0; i < 50; i++) {{ {ASKS} }}");
    for (interactor, solution, tier) in [
        ("getchar(); sleep(1000);", ASKS, "auto"),
        (slow_replies, &many_queries, "landlock"),
    ] {
        let test = grade(interactor, solution, tier);
        assert_eq!(test["verdict"], "JE", "{test}");
        assert!(
            test["message"]
                .to_string()
                .contains("interactor was sleeping")
        );
    }
}

#[test]
fn an_interactor_that_waits_for_a_query_is_not_sleeping() {
    needs!("gcc");
    let polling = "struct pollfd input = { 0, POLLIN }; poll(&input, 1, -1); return 43;";
    assert_eq!(grade(polling, "getchar();", "landlock")["verdict"], "TLE");
}

#[test]
fn a_solution_sees_the_end_of_input_when_the_interactor_closes_its_output() {
    needs!("gcc");
    let interactor = "int sum; puts(\"1 2\"); fclose(stdout); \
                      return scanf(\"%d\", &sum) == 1 && sum == 3 ? 42 : 43;";
    let adding = "int n, sum = 0; while (scanf(\"%d\", &n) == 1) sum += n;";
    for tier in ["auto", "landlock"] {
        for (end, verdict) in [
            ("printf(\"%d\", sum);", "AC"),
            ("printf(\"%d\", -sum);", "WA"),
            ("return 1;", "RE"),
        ] {
            let test = grade(interactor, &format!("{adding} {end}"), tier);
            assert_eq!(test["verdict"], verdict, "{test}");
        }
    }
}

#[test]
fn a_copy_of_the_interactors_output_keeps_it_open() {
    needs!("gcc");
    let interactor = "int copy = dup(1); close(1); getchar(); write(copy, \"7\\n\", 2); return 42;";
    let solution = "struct pollfd input = { 0, POLLIN }; if (poll(&input, 1, 100)) return 1; \
                    puts(\"?\"); fflush(stdout); return getchar() != '7';";
    assert_eq!(grade(interactor, solution, "auto")["verdict"], "AC");
}
