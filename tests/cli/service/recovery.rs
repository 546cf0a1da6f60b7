//! Faults of the machine that pass, and damage to the database.

use rustix::process::{Resource, Rlimit, Signal, getrlimit, prlimit};
use serde_json::json;

use super::client::Client;
use super::fixtures::{RIGHT, WRONG, sleepy, workspace};
use super::processes::{Broker, Process, judge, serve};
use crate::harness::{Folder, wait_until};

const WAITING: &str = "a job waits for a fault of this machine to pass";

/// A workspace whose problem `outputs` needs a temporary folder for each job.
fn with_outputs() -> Folder {
    let folder = workspace();
    let settings = "output_only: true\ntests: [files: 1.in]";
    folder.write("problems/outputs/1.in", "1");
    folder.write("problems/outputs/1.ans", "2");
    folder.write("problems/outputs/problem.yaml", settings);
    folder
}

fn submit_output(api: &Client) -> String {
    let form = json!({"problem": "outputs", "filename": "1.out", "source": "2"});
    api.send(&form).id()
}

/// Starts `judge`, and then takes its TMPDIR away.
fn start_and_hide_tmpdir(folder: &Folder, words: &str) -> Process {
    std::fs::create_dir(folder.path("tmp")).unwrap();
    let mut command = judge(folder, words);
    command.env("TMPDIR", folder.path("tmp"));
    let mut process = Process::start(command);
    process.greeting();
    std::fs::rename(folder.path("tmp"), folder.path("hidden")).unwrap();
    process
}

fn wait_for_fault(process: &Process) {
    wait_until("the fault to be noticed", || {
        process.log().contains(WAITING)
    });
}

fn restore_tmpdir(folder: &Folder) {
    std::fs::rename(folder.path("hidden"), folder.path("tmp")).unwrap();
}

#[test]
fn a_job_outlasts_a_lack_of_open_files() {
    needs!("gcc");
    let folder = workspace();
    let (server, api) = serve(&folder, "--jobs 1");
    let ids = [sleepy(500), RIGHT.to_owned(), WRONG.to_owned()];
    let ids = ids.map(|source| api.submit("double", &source));
    let maximum = getrlimit(Resource::Nofile).maximum;
    let set_limit = |current| {
        let limit = Rlimit { current, maximum };
        prlimit(Some(server.pid()), Resource::Nofile, limit).unwrap();
    };
    set_limit(Some(8));
    wait_for_fault(&server);
    set_limit(maximum);
    let verdicts = ids.map(|id| api.result(&id)["verdict"].take());
    assert_eq!(verdicts, ["AC", "AC", "WA"]);
}

#[test]
fn a_server_that_stops_during_a_fault_keeps_the_job() {
    let folder = with_outputs();
    let mut server = start_and_hide_tmpdir(&folder, "serve --json --listen 0");
    let id = submit_output(&server.client());
    wait_for_fault(&server);
    server.signal(Signal::TERM);
    assert_eq!(server.exit_code(), Some(0));
    restore_tmpdir(&folder);
    server.restart();
    assert_eq!(server.client().result(&id)["verdict"], "AC");
}

#[test]
fn a_worker_outlasts_a_fault_and_so_does_the_server_that_packs_for_it() {
    needs!("nats-server");
    let folder = with_outputs();
    let broker = Broker::start("");
    let nats = broker.flag();
    let mut server = start_and_hide_tmpdir(&folder, &format!("serve --json --listen 0 {nats}"));
    let home = Folder::empty();
    let worker = start_and_hide_tmpdir(&home, &format!("worker --json --languages outputs {nats}"));
    let api = server.client();
    let id = submit_output(&api);
    wait_for_fault(&server);
    restore_tmpdir(&folder);
    wait_for_fault(&worker);
    restore_tmpdir(&home);
    assert_eq!(api.result(&id)["verdict"], "AC");
}

fn wait_for_health(api: &Client, status: u16) {
    wait_until("the health to change", || {
        api.get("/healthz").status == status
    });
}

#[test]
fn the_health_check_fails_while_nothing_can_be_stored() {
    let folder = workspace();
    let (server, api) = serve(&folder, "");
    api.get("/healthz").is(200);
    let database = rusqlite::Connection::open(folder.path("judge.db")).unwrap();
    let refuse = "CREATE TRIGGER refuse BEFORE INSERT ON submissions
        BEGIN SELECT RAISE(ABORT, 'no room'); END";
    database.execute_batch(refuse).unwrap();
    wait_for_health(&api, 500);
    database.execute_batch("DROP TRIGGER refuse").unwrap();
    wait_for_health(&api, 200);
    assert_eq!(api.get("/v1/submissions").is(200)["submissions"], json!([]));

    std::fs::remove_file(folder.path("judge.db")).unwrap();
    wait_for_health(&api, 500);
    assert!(server.log().contains("was removed or replaced"));
}

#[test]
fn a_stored_share_outside_0_to_1_is_je_until_it_is_rejudged() {
    let folder = with_outputs();
    let (_server, api) = serve(&folder, "");
    let id = submit_output(&api);
    let database = rusqlite::Connection::open(folder.path("judge.db")).unwrap();
    for share in ["3/2", "-1", "1/0"] {
        assert_eq!(api.result(&id)["score"], 100);
        let damage = r#"UPDATE results SET result = replace(result, '"share":"1"', ?)"#;
        let damaged = format!(r#""share":"{share}""#);
        database.execute(damage, [damaged]).unwrap();
        let record = api.show(&id);
        let listed = &api.get("/v1/submissions").is(200)["submissions"][0];
        for shown in [&record, &record["result"], listed] {
            assert_eq!(shown["verdict"], "JE", "{share}");
            assert!(shown["score"].is_null(), "{share}");
        }
        let message = "the stored result is damaged; rejudge the submission";
        assert_eq!(record["result"]["message"], message);
        api.post(&format!("/v1/submissions/{id}/rejudge"), "")
            .is(202);
    }
}
