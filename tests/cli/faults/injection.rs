//! Right programs are judged under one fault at a time, and then again with none.
//!
//! A trial's number is its seed. It decides the fault, the command, the tier and the moment. Set
//! `JUDGE_FAULT_TRIALS` to make more trials, and `--nocapture` shows the counts.

use std::collections::BTreeMap;
use std::fs::File;
use std::process::Command;

use rustix::process::Pid;
use serde_json::{Value, json};

use super::fault::{Fault, Random};
use super::runs::can_mount;
use super::workspace::{self, PROBLEMS};
use crate::harness::{Folder, JUDGE, eventually};
use crate::service::client::{Client, TOKEN};
use crate::service::processes::{Broker, Process, serve};

const COMMANDS: [&str; 6] = ["grade", "contest", "validate", "stress", "serve", "worker"];
/// Each fault meets each command once.
const TRIALS: usize = Fault::ALL.len() * COMMANDS.len();
/// The trials mostly wait.
const THREADS: usize = 4;
/// The service warns with these words when it leaves a job until a fault has passed.
const PUT_OFF: [&str; 2] = ["waits for a fault", "could not finish submission"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    /// The work was done before the fault could be brought about.
    Missed,
    Accepted,
    /// A verdict was JE, or `judge` reported an error and gave none.
    JudgeError,
    Wrong,
}

struct Trial {
    fault: Fault,
    command: &'static str,
    tier: &'static str,
    problem: &'static str,
    solution: String,
    folder: Folder,
    random: Random,
    /// What `judge` said, for the message of a failed test.
    log: String,
}

impl Trial {
    fn new(number: usize, prepared: &Folder) -> Self {
        let mut random = Random::new(number as u64);
        let mut fault = Fault::ALL[number % Fault::ALL.len()];
        let command = COMMANDS[number / Fault::ALL.len() % COMMANDS.len()];
        let (mut problem, mut extension) = *random.pick(&PROBLEMS);
        let mut tier = *random.pick(&["auto", "landlock"]);
        if fault == Fault::FullTmpdir {
            // Only this tier keeps a run's files in TMPDIR.
            tier = "landlock";
            (problem, extension) = ("files", "c");
        }
        if fault == Fault::CrashedCompiler && extension == "py" {
            (problem, extension) = ("deep", "c");
        }
        if matches!(fault, Fault::FullTmpdir | Fault::FullCache) && !can_mount() {
            fault = Fault::HardLimit;
        }
        let with_cache = !fault.needs_compiling() && random.below(4) > 0;
        Self {
            fault,
            command,
            tier,
            problem,
            solution: format!("class/ann/{problem}.{extension}"),
            folder: workspace::copy(prepared, with_cache),
            random,
            log: String::new(),
        }
    }

    /// Returns the outcome under the fault, and that of the clean run after it.
    fn run(&mut self) -> (Outcome, Outcome) {
        let launcher = self.fault.launcher(&self.folder, &mut self.random);
        self.log = format!("{:?} in {launcher:?} {}\n", self.fault, self.arguments());
        let faulty = self.judge(launcher, Some(self.fault));
        let clean = self.judge(self.folder.program(JUDGE), None);
        (faulty, clean)
    }

    fn arguments(&self) -> String {
        let Self {
            problem, solution, ..
        } = self;
        let words = match self.command {
            "grade" => format!("grade {problem} {solution} --all"),
            "contest" => "contest class --out out --all".to_owned(),
            "validate" => format!("validate {problem}"),
            "stress" => format!("stress {problem} {solution} --tries 4"),
            "serve" => "serve --listen 0".to_owned(),
            _ => "worker".to_owned(),
        };
        format!("{words} --json --jobs 2 --isolation {}", self.tier)
    }

    fn judge(&mut self, mut command: Command, fault: Option<Fault>) -> Outcome {
        command
            .args(self.arguments().split(' '))
            .env("JUDGE_CACHE_DIR", self.folder.path("cache"))
            .env("TMPDIR", self.folder.path("tmp"))
            .env("JUDGE_TOKEN", TOKEN);
        let to_strike = fault.filter(|fault| !fault.is_lasting());
        let (has_struck, outcome) = match self.command {
            "serve" | "worker" => self.through_service(command, to_strike),
            _ => self.run_to_end(command, to_strike),
        };
        if outcome == Outcome::Accepted && to_strike.is_some() && !has_struck {
            return Outcome::Missed;
        }
        outcome
    }

    fn run_to_end(&mut self, mut command: Command, fault: Option<Fault>) -> (bool, Outcome) {
        let mut judge = self.start(&mut command);
        let pid = Pid::from_child(&judge.0);
        let is_done = || judge.has_ended();
        let has_struck =
            fault.is_some_and(|fault| fault.strike(pid, &self.folder, &mut self.random, is_done));
        let code = eventually("judge to end", || judge.0.try_wait().unwrap()).code();
        let stdout = self.folder.read("stdout");
        self.log += &format!("exit code {code:?}\n{stdout}{}", self.folder.read("stderr"));
        let report = serde_json::from_str(&stdout).unwrap_or(Value::Null);
        let outcome = match code {
            Some(0) => Outcome::Accepted,
            // This code says that a program or the problem is at fault.
            Some(1) => Outcome::Wrong,
            _ => Outcome::JudgeError,
        };
        (has_struck, outcome.max(worst_verdict(&report)))
    }

    fn through_service(&mut self, mut command: Command, fault: Option<Fault>) -> (bool, Outcome) {
        let mut others: Option<(Broker, Process)> = None;
        let mut client = None;
        if self.command == "worker" {
            let broker = Broker::start("");
            let (server, its_client) = serve(&self.folder, &broker.flag());
            command.args(broker.flag().split(' '));
            client = Some(its_client);
            others = Some((broker, server));
        }
        let mut judge = self.start(&mut command);
        let greeting: Option<Value> = eventually("a greeting", || {
            let has_ended = judge.has_ended();
            let greeting = serde_json::from_str(&self.folder.read("stdout")).ok();
            (has_ended || greeting.is_some()).then_some(greeting)
        });
        let url = greeting
            .as_ref()
            .and_then(|greeting| greeting["url"].as_str());
        let client = client.or(url.map(Client::new));
        let ended = match client {
            Some(client) if !judge.has_ended() => self.submit(&client, &mut judge, fault),
            _ => (false, Outcome::JudgeError),
        };
        drop(judge);
        drop(others);
        self.log += &self.folder.read("stderr");
        ended
    }

    fn submit(
        &mut self,
        client: &Client,
        judge: &mut Started,
        fault: Option<Fault>,
    ) -> (bool, Outcome) {
        let form = json!({
            "problem": self.problem,
            "filename": self.solution.rsplit('/').next(),
            "source": self.folder.read(&self.solution),
        });
        let reply = client.try_call("POST", "/v1/submissions", None, &form.to_string());
        let path = match reply {
            Ok(reply) if reply.status == 202 => format!("/v1/submissions/{}", reply.id()),
            refusal => {
                self.log += &format!("{refusal:?}\n");
                return (false, Outcome::JudgeError);
            }
        };
        let pid = Pid::from_child(&judge.0);
        let (has_struck, record) = std::thread::scope(|scope| {
            let waiting = scope.spawn(|| wait_for_record(client, &path, judge, &self.folder));
            let is_done = || waiting.is_finished();
            let has_struck = fault
                .is_some_and(|fault| fault.strike(pid, &self.folder, &mut self.random, is_done));
            (has_struck, waiting.join().unwrap())
        });
        self.log += &format!("{record}\n");
        if record["status"] == "done" {
            (has_struck, worst_verdict(&record))
        } else {
            (has_struck, Outcome::JudgeError)
        }
    }

    fn start(&self, command: &mut Command) -> Started {
        let [stdout, stderr] =
            ["stdout", "stderr"].map(|name| File::create(self.folder.path(name)).unwrap());
        Started(command.stdout(stdout).stderr(stderr).spawn().unwrap())
    }
}

/// A `judge` that is killed when the test is done with it.
struct Started(std::process::Child);

impl Started {
    fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Waits until the submission is graded, or until the service has ended or has put it off.
fn wait_for_record(client: &Client, path: &str, judge: &mut Started, folder: &Folder) -> Value {
    eventually("a result", || {
        let reply = client.try_call("GET", path, None, "").ok();
        let record = reply.and_then(|reply| serde_json::from_str(&reply.text).ok());
        let record: Value = record.unwrap_or(Value::Null);
        let warnings = folder.read("stderr");
        let is_put_off = PUT_OFF.iter().any(|words| warnings.contains(words));
        (record["status"] == "done" || is_put_off || judge.has_ended()).then_some(record)
    })
}

/// The worst of all the verdicts anywhere in a report.
fn worst_verdict(report: &Value) -> Outcome {
    let own = match report.get("verdict").and_then(Value::as_str) {
        None | Some("AC" | "SKIP") => Outcome::Accepted,
        Some("JE") => Outcome::JudgeError,
        Some(_) => Outcome::Wrong,
    };
    let parts: Vec<&Value> = match report {
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => Vec::new(),
    };
    parts.into_iter().map(worst_verdict).fold(own, Outcome::max)
}

/// Returns each trial's fault and outcome, with its log if it broke a rule.
fn run_trials(
    numbers: impl Iterator<Item = usize>,
    prepared: &Folder,
) -> Vec<(Fault, Outcome, Option<String>)> {
    let mut ended = Vec::new();
    for number in numbers {
        let mut trial = Trial::new(number, prepared);

        let (faulty, clean) = trial.run();

        let is_broken = faulty == Outcome::Wrong || clean != Outcome::Accepted;
        let log = format!(
            "trial {number} was {faulty:?}, then {clean:?}: {}",
            trial.log
        );
        ended.push((trial.fault, faulty, is_broken.then_some(log)));
    }
    ended
}

#[test]
fn every_verdict_is_ac_or_je_and_a_clean_rerun_is_all_ac() {
    needs!("gcc", "python3", "prlimit", "nats-server");
    let trials = std::env::var("JUDGE_FAULT_TRIALS").map_or(TRIALS, |text| text.parse().unwrap());
    let prepared = &workspace::prepared();
    let mut counts = BTreeMap::new();
    let mut broken = Vec::new();
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS)
            .map(|first| {
                scope.spawn(move || run_trials((first..trials).step_by(THREADS), prepared))
            })
            .collect();
        for thread in threads {
            for (fault, outcome, log) in thread.join().unwrap() {
                *counts.entry((fault, outcome)).or_insert(0) += 1;
                broken.extend(log);
            }
        }
    });
    for ((fault, outcome), count) in &counts {
        println!("{fault:?} {outcome:?} {count}");
    }
    assert!(broken.is_empty(), "{}", broken.join("\n\n"));
    for fault in Fault::ALL {
        let outcomes = [Outcome::Accepted, Outcome::JudgeError];
        let has_struck = outcomes
            .iter()
            .any(|outcome| counts.contains_key(&(fault, *outcome)));
        let is_left_out = fault.is_lasting() && !can_mount();
        assert!(has_struck || is_left_out, "{fault:?} never struck");
    }
}
