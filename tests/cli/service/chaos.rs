//! A thousand submissions while processes are killed: each ends with exactly one result, and the
//! right one.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use rusqlite::Connection;
use rustix::process::Signal;

use super::client::{Client, form};
use super::fixtures::*;
use super::processes::{Broker, Process, serve};
use crate::harness::{Folder, eventually, wait_until};

const SUBMISSIONS: usize = 1000;
const SENDERS: usize = 4;
/// The senders stay this far ahead of the results, so that every fault hits both sending and
/// grading.
const AHEAD: usize = 60;

/// The source and its verdict. A compile error is rare, since it may not be cached.
fn case(number: usize) -> (&'static str, &'static str) {
    match number % 100 {
        0 => (BROKEN, "CE"),
        rest => [(RIGHT, "AC"), (WRONG, "WA"), (CRASHING, "RE")][rest % 3],
    }
}

struct Senders {
    /// `None` while the server is down.
    api: Mutex<Option<Client>>,
    allowed: AtomicUsize,
}

impl Senders {
    fn api(&self) -> Option<Client> {
        self.api.lock().unwrap().clone()
    }

    /// Retries under one key until it is acknowledged.
    fn send(&self, number: usize) -> String {
        let form = form("double", case(number).0);
        eventually("an acknowledgement", || {
            if number >= self.allowed.load(SeqCst) {
                return None;
            }
            let key = number.to_string();
            let reply =
                self.api()?
                    .try_call("POST", "/v1/submissions", Some(&key), &form.to_string());
            Some(reply.ok()?.id())
        })
    }

    /// Sends one thread's share of the submissions, and gives the id and the number of each.
    fn send_share(&self, first: usize) -> Vec<(String, usize)> {
        let numbers = (first..SUBMISSIONS).step_by(SENDERS);
        numbers.map(|number| (self.send(number), number)).collect()
    }

    /// Lets the senders go on until the database holds `wanted` results.
    fn wait_for_results(&self, database: &Connection, wanted: usize) {
        eventually(&format!("{wanted} results"), || {
            let results = count_rows(database, "results")?;
            self.allowed.store(results + AHEAD, SeqCst);
            (results >= wanted).then_some(())
        });
    }

    fn kill(&self, server: &mut Process) {
        *self.api.lock().unwrap() = None;
        server.restart();
        *self.api.lock().unwrap() = Some(server.client());
    }
}

/// `None` while the database is locked.
fn count_rows(database: &Connection, table: &str) -> Option<usize> {
    let query = format!("SELECT count(*) FROM {table}");
    let count: u32 = database.query_row(&query, [], |row| row.get(0)).ok()?;
    Some(count as usize)
}

/// Injects `faults` at even steps of the grading, and then checks every submission through the API
/// and in the database.
fn check_under_faults(
    folder: &Folder,
    api: Client,
    faults: usize,
    mut inject: impl FnMut(usize, &Senders),
) {
    let senders = &Senders {
        api: Mutex::new(Some(api)),
        allowed: AtomicUsize::new(0),
    };
    let database = Connection::open(folder.path("judge.db")).unwrap();
    let ids: BTreeMap<String, usize> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..SENDERS)
            .map(|first| scope.spawn(move || senders.send_share(first)))
            .collect();
        for fault in 0..faults {
            senders.wait_for_results(&database, (fault + 1) * SUBMISSIONS / (faults + 2));
            senders.allowed.fetch_add(AHEAD, SeqCst);
            wait_until("queued jobs", || {
                count_rows(&database, "queue").is_some_and(|jobs| jobs > 10)
            });
            inject(fault, senders);
        }
        senders.wait_for_results(&database, SUBMISSIONS);
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .collect()
    });
    let page = senders
        .api()
        .unwrap()
        .get("/v1/submissions?limit=1000")
        .is(200);
    assert_eq!(ids.len(), SUBMISSIONS);
    assert_eq!(page["submissions"].as_array().unwrap().len(), SUBMISSIONS);
    assert!(page["next"].is_null());
    for record in page["submissions"].as_array().unwrap() {
        assert_eq!(
            record["verdict"],
            case(ids[record["id"].as_str().unwrap()]).1,
            "{record}"
        );
    }
    assert_eq!(count_rows(&database, "results"), Some(SUBMISSIONS));
    assert_eq!(count_rows(&database, "queue"), Some(0));
}

#[test]
fn a_server_alone_is_killed_again_and_again() {
    needs!("gcc");
    let folder = workspace();
    let (mut server, api) = serve(&folder, "--jobs 3");
    check_under_faults(&folder, api, 8, |_, senders| senders.kill(&mut server));
}

#[test]
fn server_broker_and_workers_are_killed_and_a_worker_is_frozen() {
    needs!("gcc", "nats-server");
    const DEADLINE: Duration = Duration::from_secs(2);
    let folder = workspace();
    let mut broker = Broker::start("");
    let (mut server, api) = serve(
        &folder,
        &format!("{} --deadline {DEADLINE:?}", broker.flag()),
    );
    let mut workers = ["0", "1", "2"].map(|name| broker.worker(name, "--jobs 2 --languages c"));
    check_under_faults(&folder, api, 10, |fault, senders| match fault {
        0 | 3 | 7 => workers[fault % 3].process.restart(),
        1 | 5 | 8 => senders.kill(&mut server),
        2 | 6 | 9 => broker.process.restart(),
        _ => {
            workers[2].process.signal(Signal::STOP);
            std::thread::sleep(DEADLINE + Duration::from_secs(1));
            workers[2].process.signal(Signal::CONT);
        }
    });
    let database = Connection::open(folder.path("judge.db")).unwrap();
    let graders = "SELECT count(DISTINCT worker) FROM results WHERE worker IN ('0', '1', \
                   '2') AND toolchain IS NOT NULL";
    assert_eq!(database.query_row(graders, [], |row| row.get(0)), Ok(3));
}
