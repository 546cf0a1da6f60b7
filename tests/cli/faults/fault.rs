//! The faults that the injection test chooses from, and how each is brought about.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustix::process::{Pid, Signal, kill_process};

use super::descendants::{self, Descendant};
use crate::harness::{Folder, JUDGE};

/// This is longer than the wall limit of a run.
const PAUSE: Duration = Duration::from_millis(1900);
const COMPILER_PARTS: [&str; 5] = ["gcc", "cc1", "as", "collect2", "ld"];
const HARD_LIMITS: [&str; 14] = [
    "--stack=1048576",
    "--stack=8388608",
    "--as=400000000",
    "--as=2000000000",
    "--data=90000000",
    "--fsize=8192",
    "--fsize=200000",
    "--cpu=1",
    "--nofile=12",
    "--nofile=15",
    "--nofile=18",
    "--nofile=21",
    "--nofile=24",
    "--nofile=30",
];

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u64() as usize % bound
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    KilledProgram,
    KilledSpawner,
    CrashedCompiler,
    StoppedProgram,
    PausedMachine,
    DamagedCache,
    HardLimit,
    FullTmpdir,
    FullCache,
    RegeneratedData,
}

impl Fault {
    pub const ALL: [Self; 10] = [
        Self::KilledProgram,
        Self::KilledSpawner,
        Self::CrashedCompiler,
        Self::StoppedProgram,
        Self::PausedMachine,
        Self::DamagedCache,
        Self::HardLimit,
        Self::FullTmpdir,
        Self::FullCache,
        Self::RegeneratedData,
    ];

    /// Whether the fault is there from the start, and is not brought about by [`Self::strike`].
    pub fn is_lasting(self) -> bool {
        matches!(self, Self::HardLimit | Self::FullTmpdir | Self::FullCache)
    }

    pub fn needs_compiling(self) -> bool {
        matches!(self, Self::CrashedCompiler | Self::FullCache)
    }

    /// Returns the command that starts `judge` under a lasting fault.
    pub fn launcher(self, folder: &Folder, random: &mut Random) -> Command {
        let mut command = folder.program("sh");
        let script = match self {
            Self::HardLimit => format!("exec prlimit {} \"$@\"", random.pick(&HARD_LIMITS)),
            Self::FullTmpdir => on_small_disk("TMPDIR", 8 + random.below(500)),
            Self::FullCache => on_small_disk("JUDGE_CACHE_DIR", 4 + random.below(40)),
            _ => "exec \"$@\"".to_owned(),
        };
        command.args(["-c", &script, "sh", JUDGE]);
        command
    }

    /// Waits until a random number of programs have started, and then brings the fault about.
    /// Returns false if the work was done before that.
    pub fn strike(
        self,
        judge: Pid,
        folder: &Folder,
        random: &mut Random,
        mut is_done: impl FnMut() -> bool,
    ) -> bool {
        let programs_to_pass = random.below(3);
        let mut seen = Vec::new();
        while !is_done() {
            let all = descendants::of(judge);
            let Some(program) = all.iter().rfind(|process| self.aims_at(process)) else {
                sleep(Duration::from_millis(1));
                continue;
            };
            if !seen.contains(&program.pid) {
                seen.push(program.pid);
            }
            sleep(Duration::from_micros(random.below(3000) as u64));
            if seen.len() > programs_to_pass && self.happen(judge, program, folder, random) {
                return true;
            }
        }
        false
    }

    fn aims_at(self, process: &Descendant) -> bool {
        match self {
            Self::CrashedCompiler => COMPILER_PARTS.contains(&process.name.as_str()),
            // A stopped compiler or `--version` would be waited for far longer.
            Self::StoppedProgram => process.name == "program",
            _ => process.is_program(),
        }
    }

    fn happen(
        self,
        judge: Pid,
        program: &Descendant,
        folder: &Folder,
        random: &mut Random,
    ) -> bool {
        match self {
            Self::KilledProgram => program.signal(*random.pick(&[Signal::KILL, Signal::TERM])),
            Self::KilledSpawner => {
                let mut spawners = descendants::of(judge);
                spawners.retain(Descendant::is_spawner);
                !spawners.is_empty() && random.pick(&spawners).signal(Signal::KILL)
            }
            Self::CrashedCompiler => program.signal(*random.pick(&[Signal::SEGV, Signal::ABORT])),
            Self::StoppedProgram => {
                let was_running = program.signal(Signal::STOP);
                sleep(PAUSE);
                if descendants::of(judge).contains(program) {
                    program.signal(Signal::CONT);
                }
                was_running
            }
            Self::PausedMachine => pause(judge, PAUSE),
            Self::DamagedCache => damage_cache(folder, random),
            Self::RegeneratedData => regenerate(judge, folder, random),
            Self::HardLimit | Self::FullTmpdir | Self::FullCache => true,
        }
    }
}

/// A script that runs its arguments with the variable `name` set to a disk of `kib` KiB. The mount
/// exists only for that command.
pub fn on_small_disk(name: &str, kib: usize) -> String {
    format!(
        "exec unshare -rm sh -c 'mount -t tmpfs -o size={kib}k none small && \
         export {name}=\"$PWD/small\" && exec \"$@\"' sh \"$@\""
    )
}

/// Stops `judge` and every process under it for a while.
pub fn pause(judge: Pid, time: Duration) -> bool {
    let was_running = kill_process(judge, Signal::STOP).is_ok();
    let stopped = descendants::of(judge);
    for process in &stopped {
        process.signal(Signal::STOP);
    }
    sleep(time);
    for process in descendants::of(judge) {
        process.signal(Signal::CONT);
    }
    let _ = kill_process(judge, Signal::CONT);
    was_running
}

/// `judge` is stopped meanwhile, so that it cannot finish first. The other judge has a cache of its
/// own, where the stopped one holds no lock.
fn regenerate(judge: Pid, folder: &Folder, random: &mut Random) -> bool {
    let was_running = kill_process(judge, Signal::STOP).is_ok();
    let generated = folder.judge(&format!("generate --seed {}", 1 + random.below(1000)));
    let _ = kill_process(judge, Signal::CONT);
    generated.exits(0);
    was_running
}

pub fn files_under(folder: PathBuf) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter();
    let files = entries
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files.map(walkdir::DirEntry::into_path).collect()
}

/// Damages every finished entry in one way. The kernel refuses a write to a running program.
fn damage_cache(folder: &Folder, random: &mut Random) -> bool {
    let way = random.below(3);
    let mut is_damaged = false;
    for path in files_under(folder.path("cache/programs")) {
        let name = path.to_string_lossy();
        if !name.contains("/files/") || name.contains("/.judge-") {
            continue;
        }
        let Ok(file) = File::options().write(true).open(&path) else {
            continue;
        };
        let length = file.metadata().unwrap().len();
        let damaged = match way {
            0 => file.write_all_at(&vec![0; length as usize / 4], length / 4),
            1 => file.set_len(length / 4),
            _ => fs::remove_file(&path),
        };
        is_damaged |= damaged.is_ok();
    }
    is_damaged
}
