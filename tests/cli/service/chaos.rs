//! A thousand submissions while processes are killed: each ends with exactly one result, and the right one.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use rustix::process::Signal;

use super::client::{Client, form};
use super::fixtures::*;
use super::processes::{Broker, Process, eventually, serve};
use crate::harness::Folder;

const SUBMISSIONS: usize = 1000;
const SENDERS: usize = 4;
/// The senders stay this far ahead of the results, so that every blow falls on both sending and grading.
const AHEAD: usize = 60;

/// The source and its verdict. A compile error is rare, since it may not be cached.
fn case(number: usize) -> (&'static str, &'static str) {
    match number % 100 {
        0 => (BROKEN, "CE"),
        rest => [(RIGHT, "AC"), (WRONG, "WA"), (CRASHING, "RE")][rest % 3],
    }
}

struct Site {
    /// `None` while the server is down.
    api: Mutex<Option<Client>>,
    allowed: AtomicUsize,
}

impl Site {
    fn api(&self) -> Option<Client> {
        self.api.lock().unwrap().clone()
    }

    /// Retries under one key until it is acknowledged.
    fn send(&self, number: usize) -> String {
        let form = form("double", case(number).0);
        eventually("an acknowledgement", || {
            let api = self.api().filter(|_| number < self.allowed.load(SeqCst))?;
            Some(
                api.try_call(
                    "POST",
                    "/v1/submissions",
                    Some(&number.to_string()),
                    &form.to_string(),
                )
                .ok()?
                .id(),
            )
        })
    }

    fn kill(&self, server: &mut Process) {
        *self.api.lock().unwrap() = None;
        server.restart();
        *self.api.lock().unwrap() = Some(server.client());
    }
}

/// Deals `blows` at even steps of the grading, and then checks every submission through the API and in the database.
fn prove(folder: &Folder, api: Client, blows: usize, mut deal: impl FnMut(usize, &Site)) {
    let site = Site {
        api: Mutex::new(Some(api)),
        allowed: AtomicUsize::new(0),
    };
    let database = rusqlite::Connection::open(folder.path("judge.db")).unwrap();
    let count = |rows: &str| {
        database.query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| {
            row.get::<_, u32>(0)
        })
    };
    let wait_for_results = |wanted: usize| {
        eventually(&format!("{wanted} results"), || {
            let results = count("results").ok()? as usize;
            site.allowed.store(results + AHEAD, SeqCst);
            (results >= wanted).then_some(())
        });
    };
    let ids: BTreeMap<String, usize> = std::thread::scope(|scope| {
        let site = &site;
        let sender = |first| {
            move || {
                (first..SUBMISSIONS)
                    .step_by(SENDERS)
                    .map(|number| (site.send(number), number))
                    .collect::<Vec<_>>()
            }
        };
        let senders: Vec<_> = (0..SENDERS)
            .map(|first| scope.spawn(sender(first)))
            .collect();
        for blow in 0..blows {
            wait_for_results((blow + 1) * SUBMISSIONS / (blows + 2));
            site.allowed.fetch_add(AHEAD, SeqCst);
            eventually("work in hand", || (count("queue").ok()? > 10).then_some(()));
            deal(blow, site);
        }
        wait_for_results(SUBMISSIONS);
        senders
            .into_iter()
            .flat_map(|sender| sender.join().unwrap())
            .collect()
    });
    let page = site
        .api()
        .unwrap()
        .get("/v1/submissions?limit=1000")
        .is(200);
    assert_eq!(
        (
            ids.len(),
            page["submissions"].as_array().unwrap().len(),
            page["next"].is_null()
        ),
        (SUBMISSIONS, SUBMISSIONS, true)
    );
    for record in page["submissions"].as_array().unwrap() {
        assert_eq!(
            record["verdict"],
            case(ids[record["id"].as_str().unwrap()]).1,
            "{record}"
        );
    }
    assert_eq!(
        ["results", "queue"].map(|table| count(table).unwrap() as usize),
        [SUBMISSIONS, 0]
    );
}

#[test]
fn a_server_alone_is_killed_again_and_again() {
    needs!("gcc");
    let folder = workspace();
    let (mut server, api) = serve(&folder, "--jobs 3");
    prove(&folder, api, 8, |_, site| site.kill(&mut server));
}

#[test]
fn server_broker_and_workers_are_killed_and_a_worker_is_frozen() {
    needs!("gcc", "nats-server");
    const DEADLINE: Duration = Duration::from_secs(2);
    let (folder, mut broker) = (workspace(), Broker::start(""));
    let (mut server, api) = serve(
        &folder,
        &format!("{} --deadline {DEADLINE:?}", broker.flag()),
    );
    let mut workers = ["0", "1", "2"].map(|name| broker.worker(name, "--jobs 2 --languages c"));
    prove(&folder, api, 10, |blow, site| match blow {
        0 | 3 | 7 => workers[blow % 3].process.restart(),
        1 | 5 | 8 => site.kill(&mut server),
        2 | 6 | 9 => broker.process.restart(),
        _ => {
            workers[2].process.signal(Signal::STOP);
            std::thread::sleep(DEADLINE + Duration::from_secs(1));
            workers[2].process.signal(Signal::CONT);
        }
    });
    let database = rusqlite::Connection::open(folder.path("judge.db")).unwrap();
    let graders = "SELECT count(DISTINCT worker) FROM results WHERE worker IN ('0', '1', '2') AND toolchain IS NOT NULL";
    assert_eq!(database.query_row(graders, [], |row| row.get(0)), Ok(3));
}
