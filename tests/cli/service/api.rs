//! What the API answers.

use std::process::Command;

use serde_json::{Value, json};

use super::client::{Client, Reply, TOKEN, form};
use super::fixtures::*;
use super::processes::serve;
use crate::harness::{Folder, Ran, Transcript, items};

fn shows_a_secret(result: &Value) -> bool {
    let tests = result["tests"].to_string();
    SECRETS.iter().any(|secret| tests.contains(secret))
}

#[test]
fn results_are_those_of_grade_without_the_secrets() {
    needs!("gcc");
    let folder = workspace();
    let (_server, api) = serve(&folder, "");
    for (source, verdict) in [
        (RIGHT, "AC"),
        (WRONG, "WA"),
        (CRASHING, "RE"),
        (BROKEN, "CE"),
    ] {
        let record = api.wait_for(&api.submit("double", source), "done");
        let served = &record["result"];
        let graded = folder.write("main.c", source).grade("double main.c");
        assert_eq!(record["verdict"], verdict);
        assert_eq!(served["verdict"], verdict);
        for field in [
            "problem",
            "submission",
            "language",
            "isolation",
            "verdict",
            "score",
            "max_score",
            "groups",
        ] {
            assert_eq!(served[field], graded[field], "{field}");
        }
        assert_eq!(
            served["tests"][0]["message"], graded["tests"][0]["message"],
            "a sample is no secret"
        );
        assert!(record["worker"].is_string(), "{record}");
        assert!(record["toolchain"].is_string(), "{record}");
        assert_eq!(
            shows_a_secret(&graded),
            ["WA", "RE"].contains(&verdict),
            "{served}"
        );
        assert!(!shows_a_secret(served), "{served}");
    }
    assert_eq!(api.metric("judge_results_total{verdict=\"WA\"}"), 1.0);
    assert_eq!(api.metric("judge_result_seconds_count"), 4.0);
}

#[test]
fn all_but_the_health_check_needs_the_token() {
    let folder = workspace();
    let (_server, mut api) = serve(&folder, "");
    let document = api.get("/openapi.json").is(200);
    for token in ["", &TOKEN[1..], &format!("{TOKEN}x"), &TOKEN.to_uppercase()] {
        api.token = token.to_owned();
        for (path, operations) in document["paths"].as_object().unwrap() {
            for method in operations.as_object().unwrap().keys() {
                let reply = api
                    .try_call(
                        &method.to_uppercase(),
                        &path.replace(['{', '}'], ""),
                        None,
                        "",
                    )
                    .unwrap();
                reply.is(if path == "/healthz" { 200 } else { 401 });
            }
        }
        api.get("/elsewhere").is(401);
    }
}

/// Sends a valid submission in which one field is replaced.
fn send_with(api: &Client, field: &str, value: Value) -> Reply {
    let mut form = form("double", RIGHT);
    form[field] = value;
    api.send(&form)
}

#[test]
fn bad_requests_get_a_helpful_error() {
    let mut transcript = Transcript::default();
    let folder = workspace();
    folder
        .write("outside/1.in", "1")
        .write("outside/1.ans", "2");
    let (_server, api) = serve(&folder, "--max-source 1KiB");
    send_with(&api, "problem", json!("duoble")).refuses(404, &mut transcript);
    for path in [
        "outside",
        "../outside",
        "problems/double",
        "./double",
        "double/",
        "",
        folder.path("outside").to_str().unwrap(),
    ] {
        send_with(&api, "problem", json!(path)).refuses(404, &mut transcript);
    }
    send_with(&api, "filename", json!("main.txt")).refuses(422, &mut transcript);
    send_with(&api, "filename", json!("-o.c")).refuses(422, &mut transcript);
    send_with(&api, "language", json!("rsut")).refuses(422, &mut transcript);
    send_with(&api, "language", json!("executable")).refuses(422, &mut transcript);
    send_with(&api, "files", json!({"../a.h": ""})).refuses(422, &mut transcript);
    send_with(&api, "files", json!({"main.c/a.h": ""})).refuses(422, &mut transcript);
    send_with(&api, "files", json!({"a.h": " ".repeat(1000)})).refuses(413, &mut transcript);
    send_with(&api, "source", json!(" ".repeat(1025))).refuses(413, &mut transcript);
    send_with(&api, "source", json!(7)).refuses(400, &mut transcript);
    send_with(&api, "lang", json!("c")).refuses(400, &mut transcript);
    api.post("/v1/submissions", r#"["double", "a.c", "", null, {}]"#)
        .refuses(400, &mut transcript);
    api.get("/v1/submissions/nobody")
        .refuses(404, &mut transcript);
    api.get("/v1/submissions/nobody/events")
        .refuses(404, &mut transcript);
    api.get("/v1/submissions?limit=0")
        .refuses(400, &mut transcript);
    api.get("/v1/submissions?status=lost")
        .refuses(400, &mut transcript);
    api.get("/v2").refuses(404, &mut transcript);
    api.post("/v1/problems", "").refuses(405, &mut transcript);
    assert_eq!(api.get("/v1/submissions").is(200)["submissions"], json!([]));
    send_with(&api, "source", json!("\0".repeat(1024))).is(202);
}

#[test]
fn a_program_may_come_as_people_save_it_and_in_several_files() {
    needs!("gcc");
    let folder = workspace();
    let (_server, api) = serve(&folder, "");
    let windows = format!("\u{feff}{}", RIGHT.replace('\n', "\r\n"));
    for form in [
        json!({"problem": "double", "language": "C", "source": windows,
            "filename": "C:\\My Code\\解答 1.C"}),
        json!({"problem": "double", "filename": "upload", "source": RIGHT, "language": "c"}),
        json!({"problem": "double", "filename": "a.c", "source": "#include \"lib/a.h\"",
            "files": {"lib/a.h": RIGHT}}),
    ] {
        let result = api.result(
            &api.post("/v1/submissions", &format!("\u{feff}{form:#}\r\n"))
                .id(),
        );
        assert_eq!(result["verdict"], "AC", "{result}");
    }
}

#[test]
fn a_full_queue_refuses_new_work_but_not_a_retry() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = workspace();
    let (_server, api) = serve(&folder, "--max-queue 2 --jobs 1");
    let slow = form("double", &sleepy(20_000));
    let first = api.send_with_key(&slow, "first").id();
    api.send(&slow).id();
    let full = api.send_with_key(&slow, "third");
    assert_eq!(full.headers["retry-after"], "5");
    full.refuses(429, &mut transcript);
    assert_eq!(api.send_with_key(&slow, "first").id(), first);
    api.send_with_key(&form("double", RIGHT), "first")
        .refuses(409, &mut transcript);
    api.wait_for(&first, "running");
    assert_eq!(api.metric("judge_jobs_running"), 1.0);
    assert_eq!(api.metric("judge_jobs_queued{language=\"c\"}"), 1.0);
    assert_eq!(
        api.get("/v1/submissions?status=running").is(200)["submissions"][0]["id"],
        *first
    );
}

#[test]
fn pages_hold_each_submission_once_while_more_arrive() {
    needs!("gcc");
    let folder = workspace();
    folder
        .write("problems/other/1.in", "1")
        .write("problems/other/1.ans", "2");
    let (_server, api) = serve(&folder, "");
    let mut sent = Vec::new();
    for _ in 0..6 {
        sent.push(api.submit("double", RIGHT));
        api.submit("other", RIGHT);
    }
    let mut listed = Vec::new();
    let mut after = Some(String::new());
    while let Some(query) = after {
        let page = api
            .get(&format!("/v1/submissions?problem=double&limit=3{query}"))
            .is(200);
        assert_eq!(page["submissions"].as_array().unwrap().len(), 3);
        for record in items(&page["submissions"]) {
            listed.push(record["id"].as_str().unwrap().to_owned());
        }
        after = page["next"].as_str().map(|next| format!("&after={next}"));
        api.submit("double", RIGHT);
    }
    sent.reverse();
    assert_eq!(listed, sent);
}

#[test]
fn events_follow_a_grading_to_its_result() {
    needs!("gcc");
    let folder = workspace();
    let (_server, api) = serve(&folder, "--jobs 1");
    api.submit("double", &sleepy(700));
    let id = api.submit("double", &sleepy(700));
    let events: Vec<_> = api.events(&id).collect();
    let (done, earlier) = events.split_last().unwrap();
    assert_eq!(*done, ("done".to_owned(), api.show(&id)));
    assert!(
        earlier
            .iter()
            .any(|(name, record)| name == "status" && record["status"] == "running"),
        "{events:?}"
    );
    let first_step = json!({"test": "sample/1", "verdict": "AC", "number": 1, "total": 2});
    assert!(
        earlier.contains(&("progress".to_owned(), first_step)),
        "{events:?}"
    );
    assert_eq!(
        api.events(&id).collect::<Vec<_>>(),
        std::slice::from_ref(done)
    );
}

#[test]
fn problems_are_edited_added_broken_and_rejudged_with_no_restart() {
    needs!("gcc");
    let folder = workspace();
    let (server, api) = serve(&folder, "");
    let first = api.submit("double", RIGHT);
    assert_eq!(api.result(&first)["verdict"], "AC");
    folder.write("problems/double/secret/1.ans", "15308643");
    assert_eq!(api.verdict("double", RIGHT), "WA");
    assert_eq!(
        api.post(&format!("/v1/submissions/{first}/rejudge"), "")
            .id(),
        first
    );
    let again = api.wait_for(&first, "done");
    assert_eq!(again["round"], 2);
    assert_eq!(again["verdict"], "WA");

    folder
        .write("problems/double/secret/1.ans", SECRETS[1])
        .write("problems/double/secret/lonely.in", "4");
    let result = api.result(&api.submit("double", RIGHT));
    assert_eq!(result["verdict"], "JE");
    assert_eq!(result["score"], Value::Null);
    assert!(!result.to_string().contains("lonely"));
    assert!(server.log().contains("lonely.in has no answer"));
    folder
        .write("problems/new/1.in", "1")
        .write("problems/new/1.ans", "2");
    let listing = api.get("/v1/problems").is(200);
    assert_eq!(listing["problems"][0]["name"], "new");
    assert_eq!(listing["unusable"], json!(["double"]));
    assert_eq!(listing["problems"][0]["time_limit_ms"], 30_000.0);

    folder.write("problems/double/secret/lonely.ans", "8");
    assert_eq!(
        api.post("/v1/problems/double/rejudge", "").is(202)["queued"],
        3
    );
    for record in api.get("/v1/submissions").is(200)["submissions"]
        .as_array()
        .unwrap()
    {
        assert_eq!(api.result(record["id"].as_str().unwrap())["verdict"], "AC");
    }
}

#[test]
fn a_problem_edited_in_mid_grading_is_graded_as_it_ends_up() {
    needs!("gcc");
    let folder = workspace();
    let (_server, api) = serve(&folder, "");
    let id = api.submit("double", &sleepy(1000));
    api.events(&id)
        .find(|(name, _)| name == "progress")
        .unwrap();
    folder.write("problems/double/sample/1.ans", "3");
    assert_eq!(api.result(&id)["tests"][0]["verdict"], "WA");
}

#[test]
fn schemathesis_finds_the_api_true_to_its_document() {
    needs!("schemathesis", "gcc");
    let folder = workspace();
    let (_server, api) = serve(&folder, "--jobs 1");
    let id = api.submit("double", WRONG);
    api.result(&id);
    // A schema cannot say which file endings are known, so 422 is a fair answer to a well-formed
    // request.
    let config = format!(
        r#"
        [checks.positive_data_acceptance]
        expected-statuses = ["2xx", "404", "409", "422"]
        [dictionaries]
        problems.values = ["double"]
        files.values = ["main.c"]
        ids.values = ["{id}"]
        [parameters]
        "body.problem" = {{ dictionary = "problems", probability = 0.8 }}
        "body.filename" = {{ dictionary = "files", probability = 0.6 }}
        "path.name" = {{ dictionary = "problems", probability = 0.3 }}
        "path.id" = {{ dictionary = "ids", probability = 0.5 }}
        "#
    );
    let scratch = Folder::empty();
    scratch.write("schemathesis.toml", config);
    let mut command = Command::new("schemathesis");
    command.args([
        "run",
        &format!("{}/openapi.json", api.url),
        "--header",
        &format!("Authorization: Bearer {TOKEN}"),
    ]);
    command.args("--checks all --max-examples 15 --seed 1 --no-color".split(' '));
    let ran = Ran::of(command.current_dir(scratch.root()).env("NO_PROXY", "*")).exits(0);
    println!("{}", ran.stdout);
    assert!(
        api.metric("judge_submissions_total") > 1.0,
        "it handed nothing in:\n{}",
        ran.stdout
    );
}
