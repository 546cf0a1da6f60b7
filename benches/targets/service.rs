//! Grading through the API and through NATS beside `judge contest`, and memory over many submissions.
//!
//! `JUDGE_BENCH_SUBMISSIONS` (200) sizes the race, `JUDGE_BENCH_ROUNDS` (3) repeats it, and `JUDGE_BENCH_SOAK` (10000)
//! sizes the memory run.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::measure::{Bench, Target, report, seconds, succeed};

const TESTS: usize = 20;
const TOKEN: &str = "a-token-for-the-benchmark";
const SENDERS: usize = 4;

pub fn run() {
    let setting = |name, usual| {
        std::env::var(name).map_or(usual, |text| text.parse().expect("a whole number"))
    };
    let (count, rounds) = (
        setting("JUDGE_BENCH_SUBMISSIONS", 200),
        setting("JUDGE_BENCH_ROUNDS", 3),
    );
    let rounds: Vec<_> = (0..rounds)
        .map(|_| [contest(count), served(count, false), served(count, true)])
        .collect();
    for (phase, label) in ["each one compiled", "builds cached"]
        .into_iter()
        .enumerate()
    {
        let [contest, api, nats] = [0, 1, 2].map(|rival| {
            let mut times: Vec<f64> = rounds.iter().map(|round| round[rival][phase]).collect();
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        });
        report(
            &format!("judge contest, {count} in C on {TESTS} tests, {label}"),
            count as f64 / contest,
            "/s",
            Target::None,
        );
        report(
            "  throughput through the API",
            100.0 * contest / api,
            "%",
            Target::AtLeast(80.0),
        );
        report(
            "  throughput through NATS",
            100.0 * contest / nats,
            "%",
            Target::AtLeast(70.0),
        );
    }
    for with_nats in [false, true] {
        soak(setting("JUDGE_BENCH_SOAK", 10_000), with_nats);
    }
}

fn source(number: usize) -> String {
    format!(
        "#include <stdio.h>\nint mark = {number};\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }}\n"
    )
}

fn workspace(tests: usize) -> Bench {
    let bench = Bench::new();
    bench.write("judge.toml", "");
    for test in 0..tests {
        bench.write(format!("problems/double/{test}.in"), format!("{test}\n"));
        bench.write(
            format!("problems/double/{test}.ans"),
            format!("{}\n", 2 * test),
        );
    }
    bench
}

/// Between the two phases every test changes, so that builds are reused and results cannot be.
fn change_tests(bench: &Bench) {
    for test in 0..TESTS {
        bench.write(
            format!("problems/double/{test}.in"),
            format!("-{}\n", test + 1),
        );
        bench.write(
            format!("problems/double/{test}.ans"),
            format!("-{}\n", 2 * test + 2),
        );
    }
}

/// The seconds of the two phases.
fn contest(count: usize) -> [f64; 2] {
    let bench = workspace(TESTS);
    (0..count).for_each(|number| bench.write(format!("class/c{number}/double.c"), source(number)));
    ["first", "second"].map(|out| {
        let mut printed = Vec::new();
        let time = seconds(|| {
            printed = succeed(&mut bench.judge(&format!("contest class --out {out} --json"))).stdout
        });
        let printed: Value = serde_json::from_slice(&printed).expect("JSON");
        assert_eq!(
            printed["results"]
                .as_array()
                .expect("results")
                .iter()
                .filter(|result| result["verdict"] == "AC")
                .count(),
            count
        );
        change_tests(&bench);
        time
    })
}

fn served(count: usize, with_nats: bool) -> [f64; 2] {
    let bench = workspace(TESTS);
    let service = Service::start(&bench, with_nats);
    [1, 2].map(|phase| {
        let time = seconds(|| service.grade(&(0..count).collect::<Vec<_>>(), phase * count));
        change_tests(&bench);
        time
    })
}

fn soak(count: usize, with_nats: bool) {
    const STEPS: usize = 20;
    let bench = workspace(2);
    let service = Service::start(&bench, with_nats);
    let (step, mut resident) = (count / STEPS, Vec::new());
    for done in (1..=STEPS).map(|steps| steps * step) {
        // One source in ten is new, so that whatever is kept for each program would show.
        service.grade(
            &(done - step..done)
                .map(|number| number / 10)
                .collect::<Vec<_>>(),
            done,
        );
        resident.push(
            service
                .judges
                .iter()
                .map(Daemon::resident_mib)
                .collect::<Vec<_>>(),
        );
    }
    let names: &[&str] = if with_nats {
        &["server with NATS", "worker"]
    } else {
        &["server"]
    };
    for (place, name) in names.iter().enumerate() {
        // By a quarter of the way, SQLite's page cache has filled.
        let (early, late) = (resident[STEPS / 4 - 1][place], resident[STEPS - 1][place]);
        report(
            &format!("{name}, resident after {count} submissions"),
            late,
            " MiB",
            Target::None,
        );
        report(
            &format!("  beside that after {}", count / 4),
            late / early,
            "x",
            Target::AtMost(1.1),
        );
    }
}

struct Daemon(Child);

impl Daemon {
    /// With the first line that it prints.
    fn judge(mut command: Command) -> (Self, Value) {
        command
            .env("JUDGE_TOKEN", TOKEN)
            .env_remove("JUDGE_NATS")
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut daemon = Self(command.spawn().expect("judge starts"));
        let line = BufReader::new(daemon.0.stdout.as_mut().expect("a pipe"))
            .lines()
            .next();
        let greeting: Value =
            serde_json::from_str(&line.expect("a greeting").expect("text")).expect("JSON");
        assert!(greeting["error"].is_null(), "{greeting}");
        (daemon, greeting)
    }

    /// With its URL.
    fn broker(bench: &Bench) -> (Self, String) {
        let mut command = bench.command(
            "nats-server",
            "--jetstream --store_dir store --addr 127.0.0.1 --port -1",
        );
        let mut daemon = Self(
            command
                .stderr(Stdio::piped())
                .spawn()
                .expect("nats-server is installed"),
        );
        let mut log = BufReader::new(daemon.0.stderr.take().expect("a pipe"));
        let mut lines = log.by_ref().lines().map_while(Result::ok);
        let url = lines.find_map(|line| {
            Some(format!(
                "nats://{}",
                line.split_once("client connections on ")?.1
            ))
        });
        std::thread::spawn(move || std::io::copy(&mut log, &mut std::io::sink()));
        (daemon, url.expect("nats-server starts"))
    }

    fn resident_mib(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id()))
            .expect("a live process");
        let kib = status.lines().find_map(|line| {
            line.strip_prefix("VmRSS:")?
                .split_whitespace()
                .next()?
                .parse::<f64>()
                .ok()
        });
        kib.expect("a resident size") / 1024.0
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

struct Service {
    url: String,
    /// The server, and then the worker if there is one.
    judges: Vec<Daemon>,
    _broker: Option<Daemon>,
}

impl Service {
    fn start(bench: &Bench, with_nats: bool) -> Self {
        let (broker, url) = with_nats.then(|| Daemon::broker(bench)).unzip();
        let nats = url.map(|url| format!("--nats {url}"));
        let (server, greeting) = Daemon::judge(bench.judge(&format!(
            "serve --json --listen 0 {}",
            nats.as_deref().unwrap_or("")
        )));
        let worker =
            nats.map(|nats| Daemon::judge(bench.judge(&format!("worker --json {nats}"))).0);
        let url = greeting["url"].as_str().expect("a URL").to_owned();
        Self {
            url,
            judges: [server].into_iter().chain(worker).collect(),
            _broker: broker,
        }
    }

    /// Sends these sources, and waits until the server has `total` results, all of them AC.
    fn grade(&self, sources: &[usize], total: usize) {
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let bearer = format!("Bearer {TOKEN}");
        let send = |number: &usize| {
            let form =
                json!({"problem": "double", "filename": "double.c", "source": source(*number)});
            let reply = agent
                .post(format!("{}/v1/submissions", self.url))
                .header("authorization", &bearer)
                .send_json(form);
            reply
                .expect("an acknowledgement")
                .body_mut()
                .read_to_string()
                .expect("an id");
        };
        std::thread::scope(|scope| {
            for first in 0..SENDERS {
                scope.spawn(move || sources.iter().skip(first).step_by(SENDERS).for_each(send));
            }
        });
        loop {
            let reply = agent
                .get(format!("{}/metrics", self.url))
                .header("authorization", &bearer)
                .call();
            let metrics = reply
                .expect("metrics")
                .body_mut()
                .read_to_string()
                .expect("text");
            if metrics.contains(&format!("judge_result_seconds_count {total}\n")) {
                return assert!(
                    metrics.contains(&format!("{{verdict=\"AC\"}} {total}\n")),
                    "{metrics}"
                );
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}
