//! Temporary folders are private, and do not outlive the judge that made them.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;

use rustix::process::{Signal, kill_process_group};

use crate::harness::{Folder, JUDGE, Ran, eventually, wait_until};
use crate::service::processes::Process;

fn with_zip() -> Folder {
    let folder = Folder::workspace();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("t.zip")).unwrap());
    for name in ["1.in", "1.ans"] {
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file(name, options).unwrap();
        zip.write_all(b"1\n").unwrap();
    }
    zip.finish().unwrap();
    folder.write("a.c", "#include <unistd.h>\nint main() { sleep(100); }");
    std::fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

fn temporary_entries(folder: &Folder) -> Vec<PathBuf> {
    let listing = std::fs::read_dir(folder.path("tmp")).unwrap();
    listing.map(|entry| entry.unwrap().path()).collect()
}

/// Starts a long grading in a process group of its own, and returns its unpacked answer.
fn start_grading(folder: &Folder) -> (Process, PathBuf) {
    // A shell's background job ignores SIGINT, and so would a test that runs in one.
    let mut command = folder.program("env");
    command.args(["--default-signal=INT", "sh"]);
    let script = "umask 0; exec \"$0\" grade t.zip a.c --time-limit 100s";
    command.args(["-c", script, JUDGE]).process_group(0);
    command.env("TMPDIR", folder.path("tmp"));
    let process = Process::start(command);
    let answer = eventually("the zip to be unpacked", || {
        let files = walkdir::WalkDir::new(folder.path("tmp")).into_iter();
        files.flatten().find(|file| file.file_name() == "1.ans")
    });
    (process, answer.into_path())
}

fn run_another_judge(folder: &Folder) {
    let mut command = folder.command();
    Ran::of(command.arg("list").env("TMPDIR", folder.path("tmp"))).exits(0);
}

#[test]
fn an_unpacked_zip_is_private_and_goes_only_when_its_judge_ends() {
    needs!("gcc");
    for signal in [Signal::INT, Signal::KILL] {
        let folder = with_zip();
        let (mut process, answer) = start_grading(&folder);
        for entry in temporary_entries(&folder) {
            let mode = entry.metadata().unwrap().permissions().mode();
            assert_eq!(mode & 0o777, 0o700, "{}", entry.display());
        }
        run_another_judge(&folder);
        assert!(answer.exists());
        kill_process_group(process.pid(), signal).unwrap();
        assert_eq!(process.exit_code(), None);
        wait_until("TMPDIR to be empty", || {
            temporary_entries(&folder).is_empty()
        });
    }
}

#[test]
fn the_next_run_removes_what_a_power_cut_left_and_nothing_else() {
    let folder = with_zip();
    folder.write("tmp/judge-tmp-abc123/judge.lock", "");
    folder.write("tmp/judge-tmp-abc123/zip/1.ans", "1\n");
    folder.write("tmp/judge-tmp-notes/mine.txt", "");
    folder.write("elsewhere/judge.lock", "");
    let link = folder.path("tmp/judge-tmp-link");
    std::os::unix::fs::symlink(folder.path("elsewhere"), link).unwrap();
    run_another_judge(&folder);
    assert!(!folder.path("tmp/judge-tmp-abc123").exists());
    assert!(folder.path("tmp/judge-tmp-notes/mine.txt").exists());
    assert!(folder.path("tmp/judge-tmp-link/judge.lock").exists());
}
