//! Grading through NATS.

use rustix::process::Signal;

use super::fixtures::*;
use super::processes::{Broker, serve, start_worker};
use crate::harness::{eventually, wait_until};

#[test]
fn a_job_stays_queued_until_a_worker_with_its_language_comes() {
    needs!("nats-server", "gcc");
    let folder = workspace();
    let broker = Broker::start("");
    let _idle = broker.worker("idle", "--languages outputs");
    let (_server, api) = serve(&folder, &format!("{} --deadline 1s", broker.flag()));
    let waiting = api.submit("double", &sleepy(500));
    // Longer than all the deliveries that a job is allowed.
    wait_until("the job to age", || {
        api.metric("judge_oldest_job_seconds{language=\"c\"}") > 6.5
    });
    assert_eq!(api.show(&waiting)["status"].take(), "queued");
    assert_eq!(api.metric("judge_jobs_queued"), 1.0);

    let events = api.events(&waiting);
    let mut able = broker.worker("able", "--languages C");
    let events: Vec<_> = events.collect();
    assert!(
        events
            .iter()
            .any(|(_, data)| data["status"] == "running" && data["worker"] == "able"),
        "{events:?}"
    );
    assert!(
        events.iter().any(|(name, _)| name == "progress"),
        "{events:?}"
    );
    let done = &events.last().unwrap().1;
    assert_eq!(done["verdict"], "AC");
    assert_eq!(done["worker"], "able");
    assert!(done["toolchain"].is_string());

    let last = api.submit("double", &sleepy(500));
    api.wait_for(&last, "running");
    able.process.signal(Signal::TERM);
    assert_eq!(able.process.exit_code(), Some(0));
    assert_eq!(api.result(&last)["verdict"], "AC");
}

#[test]
fn a_worker_presumed_dead_comes_back_and_changes_nothing() {
    needs!("nats-server", "gcc");
    let folder = workspace();
    let broker = Broker::start("");
    let (_server, api) = serve(&folder, &format!("{} --deadline 2s", broker.flag()));
    let frozen = broker.worker("frozen", "--languages c");
    // This takes longer than the deadline, which is no reason to lose a job.
    let id = api.submit("double", &sleepy(1200));
    api.wait_for(&id, "running");
    frozen.process.signal(Signal::STOP);
    api.wait_for(&id, "queued");
    let _relief = broker.worker("relief", "--languages c");
    let done = api.wait_for(&id, "done");
    assert_eq!(done["verdict"], "AC");
    assert_eq!(done["worker"], "relief");
    frozen.process.signal(Signal::CONT);
    wait_until("the late result", || {
        api.metric("judge_results_discarded_total") > 0.0
    });
    assert_eq!(api.show(&id), done);
    assert_eq!(api.metric("judge_results_total"), 1.0);
}

#[test]
fn a_job_that_every_worker_dies_on_ends_as_je() {
    needs!("nats-server", "gcc");
    let folder = workspace();
    let broker = Broker::start("");
    let (_server, api) = serve(&folder, &format!("{} --deadline 1s", broker.flag()));
    let id = api.submit("double", &sleepy(20_000));
    let mut killed = 0;
    let (done, _survivor) = loop {
        let name = format!("w{killed}");
        let worker = broker.worker(&name, "--languages c --jobs 1");
        let record = eventually("a delivery", || {
            Some(api.show(&id))
                .filter(|record| record["worker"] == *name || record["status"] == "done")
        });
        if record["status"] == "done" {
            break (record, worker);
        }
        killed += 1;
        assert!(killed <= 5, "the job is delivered without end");
    };
    assert!(killed > 1, "{killed} {done}");
    assert_eq!(done["verdict"], "JE", "{killed} {done}");
    assert!(done["score"].is_null(), "{killed} {done}");
    assert_eq!(api.verdict("double", RIGHT), "AC");
}

#[test]
fn a_worker_s_cache_is_checked_bounded_and_follows_edits() {
    needs!("nats-server", "gcc");
    let folder = workspace();
    let broker = Broker::start("");
    let (_server, api) = serve(&folder, &broker.flag());
    let worker = broker.worker("w", "--languages c --cache-size 1KiB");
    assert_eq!(api.verdict("double", RIGHT), "AC");
    let [first] = <[_; 1]>::try_from(worker.problems()).unwrap();
    let answer = first.join(blake3::hash(SECRETS[1].as_bytes()).to_string());
    assert_eq!(std::fs::read_to_string(&answer).unwrap(), SECRETS[1]);
    std::fs::write(&answer, "15308643").unwrap();
    assert_eq!(api.verdict("double", RIGHT), "AC");
    std::fs::remove_dir_all(&first).unwrap();
    assert_eq!(api.verdict("double", RIGHT), "AC");

    folder.write("problems/double/secret/1.ans", "15308643");
    assert_eq!(api.verdict("double", RIGHT), "WA");
    assert_eq!(worker.problems().len(), 1);
    assert!(!first.exists());
    folder.write("problems/double/secret/1.ans", SECRETS[1]);
    assert_eq!(api.verdict("double", RIGHT), "AC");
    assert_eq!(
        worker.problems(),
        [first],
        "the same problem has the same hash"
    );
}

/// A job is waiting when the broker dies and loses the folder `lost`.
fn survives_the_loss_of(lost: &str) {
    let folder = workspace();
    let mut broker = Broker::start("");
    let (_server, api) = serve(&folder, &format!("{} --deadline 1s", broker.flag()));
    let first = broker.worker("first", "--languages c");
    for _ in 0..10 {
        assert_eq!(api.verdict("double", RIGHT), "AC");
    }
    drop(first);
    let forgotten = api.submit("double", WRONG);
    wait_until("the job to be sent", || {
        api.metric("judge_oldest_job_seconds") > 0.5
    });
    broker.process.kill();
    wait_until("the loss to show", || api.metric("judge_broker_up") == 0.0);
    let meanwhile = api.submit("double", RIGHT);
    std::fs::remove_dir_all(broker.home.path(lost)).unwrap();
    broker.process.restart();
    let _second = broker.worker("second", "--languages c");
    assert_eq!(
        [forgotten, meanwhile].map(|id| api.result(&id)["verdict"].take()),
        ["WA", "AC"],
        "{lost}"
    );
}

#[test]
fn what_a_broker_loses_is_sent_again() {
    needs!("nats-server", "gcc");
    std::thread::scope(|scope| {
        for part in ["", "OBJ_JUDGE", "JUDGE_JOBS/msgs", "JUDGE_REPORTS/msgs"] {
            scope
                .spawn(move || survives_the_loss_of(&format!("store/jetstream/$G/streams/{part}")));
        }
    });
}

#[test]
fn sources_and_results_may_be_larger_than_a_message() {
    needs!("nats-server", "gcc");
    let folder = workspace();
    let broker = Broker::start("max_payload: 8KB");
    for test in 2..100 {
        folder
            .write(format!("problems/double/secret/{test}.in"), "1")
            .write(format!("problems/double/secret/{test}.ans"), "2");
    }
    let (_server, api) = serve(&folder, &broker.flag());
    let _worker = broker.worker("w", "--languages c");
    let result = api.result(&api.submit("double", &format!("{WRONG}{}", " ".repeat(200_000))));
    assert_eq!(result["verdict"], "WA", "{result}");
    assert!(result.to_string().len() > 8192, "{result}");
}

#[test]
fn workers_follow_the_server_s_settings_when_they_change() {
    needs!("nats-server", "gcc");
    let folder = workspace();
    let broker = Broker::start("");
    let _worker = broker.worker("w", "--languages c");
    for factor in [2.0, 3.0] {
        folder.write(
            "judge.toml",
            format!("[languages.c]\ntime_factor = {factor:?}"),
        );
        let (_server, api) = serve(&folder, &format!("{} --deadline {factor}s", broker.flag()));
        assert_eq!(
            api.result(&api.submit("double", RIGHT))["time_factor"],
            factor
        );
    }
}

fn tls_flags(broker: &Broker, password: &str) -> String {
    let Broker {
        host, port, home, ..
    } = broker;
    let certificate = home.path("cert.pem");
    format!(
        "--nats tls://judge:{password}@{host}:{port} --nats-ca {}",
        certificate.display()
    )
}

#[test]
fn the_broker_s_own_password_and_tls_are_used() {
    needs!("nats-server", "gcc", "openssl");
    let folder = workspace();
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker \
                   -keyout key.pem -out cert.pem \
        -addext basicConstraints=critical,CA:FALSE -addext";
    let plain = Broker::start("");
    let mut openssl = std::process::Command::new("openssl");
    openssl
        .args(request.split_whitespace())
        .arg(format!("subjectAltName=IP:{}", plain.host))
        .current_dir(plain.home.root());
    assert!(openssl.output().unwrap().status.success());
    let mut broker = plain;
    let secured = "authorization { user: judge, password: \"p@ss/word\" }\n\
                   tls { cert_file: cert.pem, key_file: key.pem }";
    broker.home.write(
        "nats.conf",
        format!("{}\n{secured}", broker.home.read("nats.conf")),
    );
    broker.process.restart();
    let mut stranger = start_worker(&tls_flags(&broker, "a-guess"));
    assert_eq!(stranger.process.exit_code(), Some(2));
    assert!(stranger.process.log().contains("authorization"));
    assert!(!stranger.process.log().contains("a-guess"));
    let (_server, api) = serve(&folder, &tls_flags(&broker, "p%40ss%2Fword"));
    let _worker = start_worker(&format!(
        "{} --languages c",
        tls_flags(&broker, "p%40ss%2Fword")
    ));
    assert_eq!(api.verdict("double", RIGHT), "AC");
}
