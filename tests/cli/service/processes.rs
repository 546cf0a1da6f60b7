//! Servers, workers and brokers that end with the test that started them.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::client::{Client, TOKEN};
use crate::harness::{Folder, eventually};

pub struct Process {
    command: Command,
    child: Child,
    logs: Folder,
}

impl Process {
    pub fn start(mut command: Command) -> Self {
        let logs = Folder::empty();
        Self {
            child: Self::spawn(&mut command, &logs),
            command,
            logs,
        }
    }

    fn spawn(command: &mut Command, logs: &Folder) -> Child {
        let log = File::options()
            .append(true)
            .create(true)
            .open(logs.path("stderr"))
            .unwrap();
        command
            .stdin(Stdio::null())
            .stdout(File::create(logs.path("stdout")).unwrap())
            .stderr(log)
            .spawn()
            .unwrap()
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    pub fn restart(&mut self) {
        self.kill();
        self.child = Self::spawn(&mut self.command, &self.logs);
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        eventually("the process to end", || self.child.try_wait().unwrap()).code()
    }

    pub fn log(&self) -> String {
        self.logs.read("stderr")
    }

    pub fn output(&self) -> String {
        self.logs.read("stdout")
    }

    /// The first line that `judge` prints, which says that it is ready.
    pub fn first_line(&mut self) -> String {
        eventually("a line of output", || {
            assert_eq!(self.child.try_wait().unwrap(), None, "it ended early");
            let output = self.logs.read("stdout");
            let (line, _) = output.split_once('\n')?;
            Some(line.to_owned())
        })
    }

    /// What `judge --json` prints when it is ready.
    pub fn greeting(&mut self) -> Value {
        eventually("a greeting", || {
            assert_eq!(self.child.try_wait().unwrap(), None, "it ended early");
            serde_json::from_str(&self.logs.read("stdout")).ok()
        })
    }

    pub fn client(&mut self) -> Client {
        Client::new(self.greeting()["url"].as_str().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.log();
            let complaints: Vec<_> = log
                .lines()
                .filter(|line| !line.contains("[INF]"))
                .take(30)
                .collect();
            eprintln!(
                "--- {:?}\n{}",
                self.command.get_args(),
                complaints.join("\n")
            );
        }
    }
}

pub fn judge(folder: &Folder, words: &str) -> Command {
    let mut command = folder.command();
    command
        .args(words.split_whitespace())
        .env("JUDGE_TOKEN", TOKEN);
    command
}

pub fn serve(workspace: &Folder, words: &str) -> (Process, Client) {
    let mut server = Process::start(judge(
        workspace,
        &format!("serve --json --listen 0 {words}"),
    ));
    let client = server.client();
    (server, client)
}

/// A worker in an empty folder, with a cache of its own.
pub struct Worker {
    pub process: Process,
    home: Folder,
}

impl Worker {
    pub fn problems(&self) -> Vec<PathBuf> {
        std::fs::read_dir(self.home.path("cache/problems"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect()
    }
}

pub struct Broker {
    pub process: Process,
    pub host: String,
    pub port: String,
    pub home: Folder,
}

fn write_broker_config(home: &Folder, host: &str, port: &str, extra: &str) {
    let text = format!("host: \"{host}\"\nport: {port}\njetstream {{ store_dir: store }}\n{extra}");
    home.write("nats.conf", text);
}

impl Broker {
    /// `config` adds to the configuration file.
    pub fn start(config: &str) -> Self {
        // On an address of its own, no client's socket can take the port while the broker is down.
        static STARTED: AtomicU8 = AtomicU8::new(1);
        let host = format!(
            "127.42.{}.{}",
            std::process::id() % 256,
            STARTED.fetch_add(1, Relaxed)
        );
        let home = Folder::empty();
        write_broker_config(&home, &host, "-1", config);
        let mut command = Command::new("nats-server");
        command
            .args(["--config", "nats.conf"])
            .current_dir(home.root());
        let process = Process::start(command);
        let port = eventually("the broker", || {
            let log = process.log();
            let (_, rest) = log.split_once(&format!("client connections on {host}:"))?;
            let (port, _) = rest.split_once('\n')?;
            Some(port.to_owned())
        });
        write_broker_config(&home, &host, &port, config);
        Self {
            process,
            host,
            port,
            home,
        }
    }

    pub fn flag(&self) -> String {
        format!("--nats nats://{}:{}", self.host, self.port)
    }

    pub fn worker(&self, name: &str, words: &str) -> Worker {
        start_worker(&format!("{} --name {name} {words}", self.flag()))
    }
}

pub fn start_worker(words: &str) -> Worker {
    let home = Folder::empty();
    let mut command = judge(&home, &format!("worker --json {words}"));
    command.env("JUDGE_CACHE_DIR", home.path("cache"));
    Worker {
        process: Process::start(command),
        home,
    }
}
