//! How a server starts, stops and comes back.

use std::time::Duration;

use rustix::process::Signal;

use super::fixtures::*;
use super::processes::{Process, judge, serve};
use crate::harness::{Folder, Ran};

fn refusal(folder: &Folder, words: &str) -> Ran {
    Ran::from(judge(folder, words).output().unwrap()).exits(2)
}

#[test]
fn with_no_token_set_it_makes_one_and_keeps_to_loopback() {
    let folder = workspace();
    let mut command = judge(&folder, "serve --json --listen 0");
    command.env_remove("JUDGE_TOKEN");
    let mut server = Process::start(command);
    let mut api = server.client();
    assert!(api.url.starts_with("http://127.0.0.1:"));
    api.get("/v1/problems").is(401);
    api.token = server.greeting()["token"].as_str().unwrap().to_owned();
    api.get("/v1/problems").is(200);
    server.restart();
    assert_ne!(server.greeting()["token"], *api.token);
}

#[test]
fn it_refuses_to_run_unconfined_or_outside_a_workspace() {
    let folder = workspace();
    refusal(&folder, "serve --listen 0 --isolation none").says("refuses the isolation `none`");
    refusal(&Folder::empty(), "serve --listen 0").says("judge init");
    folder.write("judge.toml", "isolation = \"none\"");
    refusal(&folder, "serve --listen 0").says("refuses the isolation `none`");
    refusal(&folder, "worker --nats ://").says("refuses the isolation `none`");
}

#[test]
fn a_database_that_is_busy_newer_or_foreign_is_left_alone() {
    let folder = workspace();
    let (server, api) = serve(&folder, "");
    refusal(&folder, "serve --listen 0").says("another `judge serve` is using");
    refusal(
        &folder,
        &format!(
            "serve --database other.db --listen {}",
            &api.url["http://".len()..]
        ),
    )
    .says("cannot listen");
    drop(server);
    let change = |file: &str, sql: &str| {
        rusqlite::Connection::open(folder.path(file))
            .unwrap()
            .execute_batch(sql)
            .unwrap()
    };
    change("judge.db", "PRAGMA user_version = 2");
    change("shop.db", "CREATE TABLE orders (id)");
    folder.write("notes.txt", "not a database");
    for (file, why) in [
        ("judge.db", "upgrade"),
        ("shop.db", "not a database of `judge serve`"),
        ("notes.txt", "not a database"),
    ] {
        let before = std::fs::read(folder.path(file)).unwrap();
        refusal(&folder, &format!("serve --listen 0 --database {file}"))
            .says(file)
            .says(why);
        assert_eq!(std::fs::read(folder.path(file)).unwrap(), before);
    }
}

#[test]
fn sigterm_finishes_what_runs_and_keeps_what_waits() {
    needs!("gcc");
    let folder = workspace();
    let (mut server, api) = serve(&folder, "--jobs 1");
    let (running, waiting) = (
        api.submit("double", &sleepy(1000)),
        api.submit("double", WRONG),
    );
    let listener = api.events(&waiting);
    api.wait_for(&running, "running");
    server.signal(Signal::TERM);
    assert_eq!(server.exit_code(), Some(0));
    assert!(listener.into_iter().all(|(name, _)| name == "status"));
    server.restart();
    let api = server.client();
    assert_eq!(api.show(&running)["verdict"], "AC");
    assert_eq!(api.result(&waiting)["verdict"], "WA");
    assert_eq!(
        api.metric("judge_results_total"),
        1.0,
        "only the waiting one was left to grade"
    );
}

#[test]
fn a_job_that_every_server_dies_on_ends_as_je_and_takes_no_other_with_it() {
    needs!("gcc");
    let folder = workspace();
    let (mut server, mut api) = serve(&folder, "--jobs 2");
    let (deadly, innocent) = (
        api.submit("double", &sleepy(20_000)),
        api.submit("double", &sleepy(500)),
    );
    for _ in 0..5 {
        api.wait_for(&deadly, "running");
        server.restart();
        api = server.client();
    }
    let result = api.result(&deadly);
    assert_eq!(
        (&result["verdict"], result["score"].is_null()),
        (&"JE".into(), true)
    );
    assert!(
        result["message"]
            .as_str()
            .unwrap()
            .contains("begun 5 times")
    );
    assert_eq!(api.result(&innocent)["verdict"], "AC");
}

#[test]
fn a_pause_of_the_server_is_not_the_contestant_s_time() {
    needs!("gcc");
    let folder = workspace();
    folder.write("judge.toml", "[limits]\ntime = \"500ms\"\n");
    let (server, api) = serve(&folder, "");
    let id = api.submit("double", &sleepy(400));
    api.events(&id)
        .find(|(name, _)| name == "progress")
        .unwrap();
    server.signal(Signal::STOP);
    std::thread::sleep(Duration::from_millis(2500));
    server.signal(Signal::CONT);
    assert_eq!(api.result(&id)["verdict"], "AC");
}
