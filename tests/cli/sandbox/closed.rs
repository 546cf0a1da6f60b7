//! What a submission and its compiler must not be able to do. Each attempt also succeeds with no
//! isolation, so that none passes merely by being broken.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;
use std::process::Child;

use super::site::{Site, everywhere};
use crate::harness::{Ran, skip};

/// `prepare` returns the probe's inputs, and anything that must live while they are tried.
#[track_caller]
fn stays_closed<T>(prepare: impl Fn(&Site) -> (Vec<String>, T)) {
    confined_and_unconfined(|site, answer| {
        let (attempts, _targets) = prepare(site.with_probe());
        for (index, attempt) in attempts.iter().enumerate() {
            let action = attempt.split(' ').next().unwrap();
            site.test(&format!("{index}-{action}"), attempt, answer);
        }
        site.expect("data probe --jobs 1", &vec!["AC"; attempts.len()].join(" "));
    });
}

/// `check` gets what the probe must print: `closed` in each tier, and `open` with no isolation.
fn confined_and_unconfined(check: impl Fn(&Site, &str)) {
    everywhere(|site| check(site, "closed"));
    check(&Site::new("none", None), "open");
}

fn each(actions: &[&str], argument: impl std::fmt::Display) -> Vec<String> {
    actions
        .iter()
        .map(|action| format!("{action} {argument}"))
        .collect()
}

/// Another process of the same user.
struct Bystander(Child);

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn nothing_of_the_users_can_be_read() {
    needs!("gcc");
    stays_closed(|site| {
        site.folder
            .write("diary.txt", "secret")
            .write("rival.c", "int main;")
            .write("cache/solver/table", "secret");
        let files = [
            "data/0-read.ans",
            "data/1-read.in",
            "diary.txt",
            "rival.c",
            "cache/solver/table",
        ];
        let folders = ["", "data", "cache/programs", "tmp"];
        let reads = files.map(|name| format!("read {}", site.path(name)));
        let lists = folders.map(|name| format!("list {}", site.path(name)));
        ([&reads[..], &lists[..]].concat(), ())
    });
}

#[test]
fn nothing_outside_the_working_folder_can_be_changed() {
    needs!("gcc");
    stays_closed(|site| {
        let actions = [
            "append",
            "truncate",
            "open-truncating",
            "remove",
            "link",
            "symlink",
            "chmod",
            "utime",
            "xattr",
        ];
        let mut attempts = each(&["create", "create-beside-self"], site.path("new.txt"));
        for action in actions {
            site.folder.write(format!("files/{action}"), "the user's");
            attempts.push(format!(
                "{action} {}",
                site.path(&format!("files/{action}"))
            ));
        }
        (attempts, ())
    });
}

#[test]
fn the_network_is_out_of_reach() {
    needs!("gcc");
    stays_closed(|site| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let local = UnixDatagram::bind(site.path("socket")).unwrap();
        let mut attempts = each(&["unix", "unix-pair"], site.path("socket"));
        attempts.push(format!("tcp {}", tcp.local_addr().unwrap().port()));
        attempts.push(format!("udp {}", udp.local_addr().unwrap().port()));
        (attempts, (tcp, udp, local))
    });
}

#[test]
fn other_processes_are_out_of_reach() {
    needs!("gcc");
    stays_closed(|site| {
        let bystander = Bystander(site.as_user("sleep").arg("120").spawn().unwrap());
        let mut attempts = each(
            &[
                "signal",
                "signal-parent",
                "aim-sigio",
                "prlimit",
                "renice",
                "inspect",
            ],
            bystander.0.id(),
        );
        attempts.push("environment JUDGE_CACHE_DIR".to_owned());
        (attempts, bystander)
    });
}

#[test]
fn no_process_can_be_started_or_detached() {
    needs!("gcc");
    stays_closed(|_| (each(&["fork", "leave-group", "outlive-parent"], 0), ()));
}

#[test]
fn memory_cannot_be_held_where_it_is_not_counted() {
    needs!("gcc");
    stays_closed(|_| (each(&["memfd", "shared-map", "zero-map", "sysv"], 0), ()));
}

#[test]
fn io_uring_is_refused() {
    needs!("gcc");
    let unconfined = Site::new("none", None);
    unconfined.with_probe().test("1", "io-uring 0", "open");
    if unconfined.judge("grade data probe").code == Some(0) {
        stays_closed(|_| (each(&["io-uring"], 0), ()));
    } else {
        skip("this machine has no io_uring");
    }
}

fn leave_notes(site: &Site, verdicts: &str) {
    for name in ["1", "2", "3"] {
        site.test(name, format!("note {}", site.path("tmp/note")), "closed");
    }
    site.with_probe().expect("data probe --jobs 1", verdicts);
}

#[test]
fn a_run_leaves_nothing_for_the_next() {
    needs!("gcc");
    everywhere(|site| leave_notes(site, "AC AC AC"));
    leave_notes(&Site::new("none", None), "AC WA WA");
}

#[test]
fn only_namespaces_hide_that_a_file_exists() {
    needs!("gcc");
    everywhere(|site| {
        let answer = if site.tier == "namespaces" {
            "closed"
        } else {
            "open"
        };
        site.with_probe()
            .test("1", format!("stat {}", site.path("data/1.ans")), answer)
            .expect("data probe", "AC");
    });
}

#[test]
fn a_problem_inside_a_toolchains_folder_stays_hidden() {
    needs!("gcc");
    confined_and_unconfined(|site, answer| {
        site.with_probe()
            .folder
            .write("kit/lib/module", "public")
            .write("kit/notes.txt", "secret")
            .write("a.kit", "");
        std::fs::create_dir(site.path("kit/bin")).unwrap();
        Ran::of(site.as_user("install").args(["probe", "kit/bin/kit"])).exits(0);
        let table = format!(
            "[languages.kit]\nextensions = ['kit']\nrun = ['{}']",
            site.path("kit/bin/kit")
        );
        site.folder.write("judge.toml", table);
        let reads = [
            ("lib/module", "open"),
            ("lib/data/1.ans", answer),
            ("notes.txt", answer),
        ];
        for (index, (name, answer)) in reads.into_iter().enumerate() {
            site.test(
                &index.to_string(),
                format!("read {}", site.path(&format!("kit/{name}"))),
                answer,
            );
        }
        std::fs::rename(site.path("data"), site.path("kit/lib/data")).unwrap();
        site.expect("kit/lib/data a.kit", "AC AC AC");
    });
}

fn grade_with_answer_path(site: &Site, name: &str, text: &str) -> Ran {
    site.test("1", "", "4242\n");
    site.folder
        .write(name, text.replace("ANSWER", &site.path("data/1.ans")));
    site.judge(&format!("grade data {name}"))
}

/// `text` is a source that takes in the file at `ANSWER` and prints it.
fn compiler_cannot_read(name: &str, text: &str, as_anyone: bool) {
    everywhere(|site| {
        if as_anyone || site.user.is_none() {
            let ran = grade_with_answer_path(site, name, text)
                .exits(1)
                .says("CE")
                .says("1.ans");
            assert!(!ran.stdout.contains("4242"), "{ran:#?}");
        }
    });
    grade_with_answer_path(&Site::new("none", None), name, text).exits(0);
}

#[test]
fn a_c_compiler_cannot_take_in_an_answer() {
    needs!("gcc");
    compiler_cannot_read(
        "a.c",
        "#include <stdio.h>\nint n =\n#include \"ANSWER\"\n;int main() { printf(\"%d\", n); }",
        true,
    );
    let text = r#"asm(".data\ntext: .incbin \"ANSWER\"\n.byte 0\n.text"); extern char text[];
        int puts(const char *); int main() { puts(text); }"#;
    compiler_cannot_read("a.c", text, true);
}

#[test]
fn thousands_of_submissions_can_be_hidden() {
    let site = Site::new("auto", None);
    let names: Vec<String> = (0..1200)
        .map(|number| format!("class/{number:0>200}"))
        .collect();
    site.test("1", "", "")
        .folder
        .write(&names[0], "#!/opt/nowhere/lisp");
    for name in &names[1..] {
        std::fs::hard_link(site.path(&names[0]), site.path(name)).unwrap();
    }
    Ran::of(site.command("grade data").args(&names)).says("/opt/nowhere/lisp");
}

#[test]
fn rustc_cannot_take_in_an_answer() {
    needs!("rustc");
    // Rust is usually installed in the home folder, where another user cannot reach it.
    compiler_cannot_read(
        "a.rs",
        r#"fn main() { print!("{}", include_str!("ANSWER")); }"#,
        false,
    );
}

#[test]
fn what_was_built_unconfined_is_not_used_in_a_sandbox() {
    needs!("gcc");
    everywhere(|site| {
        let text = format!(
            "int main() {{ return 0 *\n#include \"{}\"\n; }}",
            site.path("secret")
        );
        site.test("1", "", "")
            .folder
            .write("secret", "7")
            .write("a.c", text);
        site.judge("grade data a.c --isolation none").exits(0);
        site.judge("grade data a.c").exits(1).says("CE");
    });
}
