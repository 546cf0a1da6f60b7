//! The server carries on from the database that the release left.

use serde_json::Value;

use super::{assert_keeps, fixture, fixture_json, items, workspace};
use crate::harness::Folder;
use crate::service::processes::serve;

fn site() -> Folder {
    let folder = workspace();
    folder.write(
        "judge.db",
        std::fs::read(fixture("service/database.sqlite")).unwrap(),
    );
    folder
}

/// Each has the `key` and `form` that were sent, and the `record` that the release showed. Oldest
/// first.
fn submissions(status: &str) -> Vec<Value> {
    let mut submissions = items(&fixture_json("service/submissions.json")).to_vec();
    submissions.retain(|submission| submission["record"]["status"] == status);
    assert!(!submissions.is_empty(), "none is {status}");
    submissions
}

fn id_of(submission: &Value) -> &str {
    submission["record"]["id"].as_str().unwrap()
}

#[test]
fn finished_submissions_are_shown_and_listed_as_before() {
    let folder = site();
    let (_server, client) = serve(&folder, "");
    for submission in submissions("done") {
        assert_keeps(
            &client.show(id_of(&submission)),
            &submission["record"],
            submission["key"].as_str().unwrap(),
        );
    }
    let queued = &submissions("queued")[0];
    let older = client
        .get(&format!("/v1/submissions?after={}", id_of(queued)))
        .is(200);
    assert_keeps(&older, &fixture_json("service/list.json"), "list");
}

#[test]
fn the_queued_submission_is_graded() {
    needs!("gcc");
    let folder = site();
    let (_server, client) = serve(&folder, "");
    let queued = &submissions("queued")[0];
    let today = client.wait_for(id_of(queued), "done");
    assert_eq!(today["verdict"], "AC", "{today}");
    assert_eq!(today["score"], 100.0);
    for key in ["problem", "filename", "language", "round", "created_ms"] {
        assert_eq!(today[key], queued["record"][key], "{key}");
    }
}

#[test]
fn idempotency_keys_still_give_their_submissions() {
    let folder = site();
    let (_server, client) = serve(&folder, "");
    for submission in submissions("done") {
        let reply = client.send_with_key(&submission["form"], submission["key"].as_str().unwrap());
        assert_eq!(reply.id(), id_of(&submission));
    }
}

#[test]
fn stored_sources_get_the_same_verdicts_when_rejudged() {
    needs!("gcc", "python3");
    let folder = site();
    let (_server, client) = serve(&folder, "");
    for submission in submissions("done") {
        let released = &submission["record"];
        client
            .post(
                &format!("/v1/submissions/{}/rejudge", id_of(&submission)),
                "",
            )
            .is(202);
        let today = client.wait_for(id_of(&submission), "done");
        assert_eq!(today["round"], released["round"].as_u64().unwrap() + 1);
        assert_eq!(today["verdict"], released["verdict"], "{today}");
        assert_eq!(today["score"], released["score"], "{today}");
    }
}
