//! Damaged entries of the build cache, and compilers that fail for no fault of the source.

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::fault::files_under;
use crate::harness::Ran;
use crate::sandbox::site::Site;

const RIGHT: &str = "int puts(const char *); int main() { puts(\"42\"); }";

fn site() -> Site {
    let site = Site::new("auto", None);
    site.test("1", "", "42").folder.write("a.c", RIGHT);
    site
}

fn cached(site: &Site, name: &str) -> Vec<PathBuf> {
    let mut paths = files_under(site.folder.path("cache/programs"));
    paths.retain(|path| path.ends_with(name));
    paths
}

/// Keeps the file's length.
fn zero_second_quarter(path: &Path) {
    let file = File::options().write(true).open(path).unwrap();
    let quarter = file.metadata().unwrap().len() / 4;
    file.write_all_at(&vec![0; quarter as usize], quarter)
        .unwrap();
}

#[test]
fn a_damaged_program_is_built_again() {
    needs!("gcc");
    let site = site();
    site.judge("grade data a.c").exits(0);
    let program = &cached(&site, "program")[0];
    let whole = fs::read(program).unwrap();
    zero_second_quarter(program);
    assert!(fs::read(program).unwrap() != whole);
    site.judge("grade data a.c").exits(0);
    assert!(fs::read(program).unwrap() == whole);
}

#[test]
fn a_compile_error_from_the_older_cache_is_not_believed() {
    needs!("gcc");
    let site = site();
    site.judge("grade data a.c").exits(0);
    fs::remove_file(&cached(&site, "program")[0]).unwrap();
    let record = json!({"is_built": false, "messages": "internal compiler error", "class": ""});
    let entry = json!({"format": 1, "record": record, "length": 0});
    fs::write(&cached(&site, "record.json")[0], entry.to_string()).unwrap();
    site.judge("grade data a.c").exits(0);
}

#[test]
fn a_damaged_header_is_not_used() {
    needs!("g++");
    let site = site();
    site.folder
        .write("judge.toml", "[languages.cpp]\nflags = '-O0 -std=c++98'");
    for name in ["a", "b", "c", "d", "e"] {
        let source =
            format!("#include <bits/stdc++.h>\nint main() {{ std::cout << 42; }} // {name}");
        site.folder.write(format!("{name}.cpp"), source);
    }
    site.judge("grade data a.cpp b.cpp c.cpp d.cpp").exits(0);
    zero_second_quarter(&cached(&site, "shared-preamble.h.gch")[0]);
    site.judge("grade data e.cpp").exits(0);
    assert!(cached(&site, "shared-preamble.h.gch").is_empty());
}

/// The compiler first runs the file `hook`, which is not part of any key.
fn with_hook(site: &Site, hook: &str) -> Ran {
    let path = site.path("hook");
    let table = format!(
        "[languages.c]\nreadable = ['{path}']\n\
         compile = ['sh', '-c', '. {path}; gcc $0 -o $1', '{{main}}', '{{program}}']"
    );
    site.folder.write("judge.toml", table).write("hook", hook);
    site.judge("grade data a.c")
}

#[test]
fn a_compiler_that_crashes_or_is_broken_gives_je_and_nothing_is_cached() {
    needs!("gcc");
    let site = site();
    // The compiler has worked before, and it still gives a true compile error.
    site.folder.write("a.c", "oops");
    with_hook(&site, "").exits(1).says("CE compile error");
    site.folder.write("a.c", RIGHT);
    let only_for_a = "grep -q 42 $0 &&";
    let late = "yes warning | head -2000 >&2; echo 'internal compiler error' >&2; exit 1";
    for (hook, cause) in [
        (format!("{only_for_a} kill -SEGV $$"), "compiler crashed"),
        (
            format!("{only_for_a} kill -KILL $$"),
            "stopped from outside",
        ),
        (
            format!("{only_for_a} {{ {late}; }}"),
            "internal compiler error",
        ),
        (
            format!("{only_for_a} echo 'Input/output error' && exit 1"),
            "input/output error",
        ),
        (
            "echo 'cannot find -lc'; exit 1".to_owned(),
            "cannot build a correct program",
        ),
    ] {
        with_hook(&site, &hook).says("JE").says(cause);
    }
    with_hook(&site, "").exits(0);
}

#[test]
fn a_failure_that_names_no_line_is_believed_only_if_it_recurs() {
    needs!("gcc");
    // Without a sandbox, the compiler can remember that it has failed.
    let site = Site::new("none", None);
    site.test("1", "", "42").folder.write("a.c", RIGHT);
    let mark = site.path("failed");
    with_hook(
        &site,
        &format!("mkdir {mark} && echo 'unheard of' && exit 1"),
    )
    .exits(0);
    assert!(Path::new(&mark).exists());
}

#[test]
fn a_source_that_quotes_a_fault_still_gets_ce() {
    needs!("gcc");
    let site = site();
    site.folder.write(
        "a.c",
        "#error Internal compiler error: No space left on device",
    );
    site.judge("grade data a.c")
        .exits(1)
        .says("CE compile error");
}

fn grade_with_cache(site: &Site, cache: impl AsRef<Path>, file: &str) -> Ran {
    let mut command = site.command(&format!("grade data {file}"));
    Ran::of(command.env("JUDGE_CACHE_DIR", site.folder.path(cache)))
}

#[test]
fn an_odd_character_in_the_caches_path_works_or_is_named() {
    needs!("gcc", "python3", "javac", "node");

    let site = site();
    let java = "class A { public static void main(String[] a) { System.out.print(42); } }";
    site.folder
        .write("a.py", "print(42)")
        .write("a.mjs", "console.log(42)")
        .write("A.java", java);
    let odd = "a b'\"%20#?*;,=${main}é张\n";
    grade_with_cache(&site, odd, "a.c a.py a.mjs A.java").exits(0);
    grade_with_cache(&site, "a:b\\c", "a.c a.py").exits(0);
    let not_utf8 = std::ffi::OsStr::from_bytes(b"\xff");
    for (cache, file) in [
        ("a:b".as_ref(), "A.java"),
        ("a\\b".as_ref(), "a.mjs"),
        (not_utf8, "a.c"),
    ] {
        grade_with_cache(&site, cache, file)
            .exits(3)
            .says("set JUDGE_CACHE_DIR");
    }
}
