//! How a server starts, stops and comes back.

use std::time::Duration;

use rustix::process::Signal;

use super::fixtures::*;
use super::processes::{Process, judge, serve};
use crate::harness::{Folder, Ran, Transcript};

fn refusal(folder: &Folder, words: &str) -> Ran {
    Ran::of(&mut judge(folder, words)).exits(2)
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
    let mut transcript = Transcript::default();
    let folder = workspace();
    refusal(&folder, "serve --listen 0 --isolation none").record(&mut transcript);
    refusal(&Folder::empty(), "serve --listen 0").record(&mut transcript);
    folder.write("judge.toml", "isolation = \"none\"");
    refusal(&folder, "serve --listen 0").record(&mut transcript);
    refusal(&folder, "worker --nats ://").record(&mut transcript);
}

fn execute_sql(folder: &Folder, file: &str, sql: &str) {
    let database = rusqlite::Connection::open(folder.path(file)).unwrap();
    database.execute_batch(sql).unwrap();
}

#[test]
fn a_database_that_is_busy_newer_or_foreign_is_left_alone() {
    let mut transcript = Transcript::default();
    let folder = workspace();
    let (server, api) = serve(&folder, "");
    refusal(&folder, "serve --listen 0").record(&mut transcript);
    refusal(
        &folder,
        &format!(
            "serve --database other.db --listen {}",
            &api.url["http://".len()..]
        ),
    )
    .record(&mut transcript);
    drop(server);
    execute_sql(&folder, "judge.db", "PRAGMA user_version = 2");
    execute_sql(&folder, "shop.db", "CREATE TABLE orders (id)");
    folder.write("notes.txt", "not a database");
    for file in ["judge.db", "shop.db", "notes.txt"] {
        let before = std::fs::read(folder.path(file)).unwrap();
        refusal(&folder, &format!("serve --listen 0 --database {file}")).record(&mut transcript);
        assert_eq!(std::fs::read(folder.path(file)).unwrap(), before);
    }
}

#[test]
fn sigterm_finishes_what_runs_and_keeps_what_waits() {
    needs!("gcc");
    let folder = workspace();
    let (mut server, api) = serve(&folder, "--jobs 1");
    let running = api.submit("double", &sleepy(1000));
    let waiting = api.submit("double", WRONG);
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
    let long_job = api.submit("double", &sleepy(20_000));
    let short_job = api.submit("double", &sleepy(500));
    for _ in 0..5 {
        api.wait_for(&long_job, "running");
        server.restart();
        api = server.client();
    }
    let result = api.result(&long_job);
    assert_eq!(result["verdict"], "JE");
    assert!(result["score"].is_null());
    assert!(
        result["message"]
            .as_str()
            .unwrap()
            .contains("begun 5 times")
    );
    assert_eq!(api.result(&short_job)["verdict"], "AC");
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
