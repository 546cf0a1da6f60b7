//! The processes under a `judge` that a test started. No test signals any other process.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};

const SPAWNER: &str = "judge-spawner";

#[derive(Clone, PartialEq)]
pub struct Descendant {
    pub pid: Pid,
    pub name: String,
}

impl Descendant {
    pub fn is_spawner(&self) -> bool {
        self.name == SPAWNER
    }

    /// A program, a checker, an interactor or a part of a compiler.
    pub fn is_program(&self) -> bool {
        !self.is_spawner() && !["judge", "exe"].contains(&self.name.as_str())
    }

    /// Returns false if the process has already ended.
    pub fn signal(&self, signal: Signal) -> bool {
        kill_process(self.pid, signal).is_ok()
    }
}

pub fn of(parent: Pid) -> Vec<Descendant> {
    let mut found = Vec::new();
    let tasks = fs::read_dir(format!("/proc/{parent}/task"));
    for task in tasks.into_iter().flatten().flatten() {
        let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
        for child in children.split_whitespace() {
            let pid = Pid::from_raw(child.parse().unwrap()).unwrap();
            if let Ok(name) = fs::read_to_string(format!("/proc/{pid}/comm")) {
                let name = name.trim_end().to_owned();
                found.push(Descendant { pid, name });
                found.extend(of(pid));
            }
        }
    }
    found
}
