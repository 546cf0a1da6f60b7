//! Grading through the API and through NATS beside `judge contest`, and memory over many
//! submissions.
//!
//! `JUDGE_BENCH_SUBMISSIONS` (200) sizes the race, `JUDGE_BENCH_ROUNDS` (3) repeats it, and
//! `JUDGE_BENCH_SOAK` (10000) sizes the memory run.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::measure::{Bench, Target, median, report, seconds, setting, status_kib, succeed};

const TESTS: usize = 20;
const TOKEN: &str = "a-token-for-the-benchmark";
const SENDERS: usize = 4;

pub fn run() {
    let count = setting("JUDGE_BENCH_SUBMISSIONS", 200);
    let rounds = setting("JUDGE_BENCH_ROUNDS", 3);
    let rounds: Vec<_> = (0..rounds)
        .map(|_| [contest(count), served(count, false), served(count, true)])
        .collect();
    for (phase, label) in ["each one compiled", "builds cached"]
        .into_iter()
        .enumerate()
    {
        let [contest, api, nats] =
            [0, 1, 2].map(|index| median(rounds.iter().map(|round| round[index][phase]).collect()));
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
        "#include <stdio.h>\nint mark = {number};\n\
         int main() {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }}\n"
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
    for number in 0..count {
        bench.write(format!("class/c{number}/double.c"), source(number));
    }
    ["first", "second"].map(|out| {
        let mut printed = Vec::new();
        let time = seconds(|| {
            printed =
                succeed(&mut bench.judge(&format!("contest class --out {out} --json"))).stdout;
        });
        let printed: Value = serde_json::from_slice(&printed).expect("JSON");
        let results = printed["results"].as_array().expect("results");
        let accepted = results.iter().filter(|result| result["verdict"] == "AC");
        assert_eq!(accepted.count(), count);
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
    let step = count / STEPS;
    let mut resident = Vec::new();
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
    for (index, name) in names.iter().enumerate() {
        // By a quarter of the way, SQLite's page cache has filled.
        let early = resident[STEPS / 4 - 1][index];
        let late = resident[STEPS - 1][index];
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
        status_kib(self.0.id(), "VmRSS").expect("a live process") / 1024.0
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
        let mut broker = None;
        let mut nats_flag = String::new();
        if with_nats {
            let (daemon, url) = Daemon::broker(bench);
            broker = Some(daemon);
            nats_flag = format!("--nats {url}");
        }
        let (server, greeting) =
            Daemon::judge(bench.judge(&format!("serve --json --listen 0 {nats_flag}")));
        let mut judges = vec![server];
        if with_nats {
            let (worker, _) = Daemon::judge(bench.judge(&format!("worker --json {nats_flag}")));
            judges.push(worker);
        }
        Self {
            url: greeting["url"].as_str().expect("a URL").to_owned(),
            judges,
            _broker: broker,
        }
    }

    fn send(&self, agent: &ureq::Agent, number: usize) {
        let form = json!({"problem": "double", "filename": "double.c", "source": source(number)});
        let request = agent
            .post(format!("{}/v1/submissions", self.url))
            .header("authorization", format!("Bearer {TOKEN}"));
        let mut reply = request.send_json(form).expect("an acknowledgement");
        reply.body_mut().read_to_string().expect("an id");
    }

    /// Sends these sources, and waits until the server has `total` results, all of them AC.
    fn grade(&self, sources: &[usize], total: usize) {
        let agent = &ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let bearer = format!("Bearer {TOKEN}");
        std::thread::scope(|scope| {
            for first in 0..SENDERS {
                scope.spawn(move || {
                    for &number in sources.iter().skip(first).step_by(SENDERS) {
                        self.send(agent, number);
                    }
                });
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
