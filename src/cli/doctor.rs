//! `judge doctor`.

use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::style::{BAD, BOLD, DIM, GOOD, PLAIN, Table, WARNING, indent, paint};
use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::{parallel, printable, units};
use crate::context::Context;
use crate::program::{self, Build, Language, Runner, Toolchain};
use crate::sandbox::{self, Data, Exit, Limits, Run, Sandbox, Tier};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Only look for each toolchain, without building and running a program with it
    #[arg(long)]
    quick: bool,
}

#[derive(Serialize)]
struct Trial {
    tier: Tier,
    available: bool,
    problem: Option<String>,
    cure: Option<&'static str>,
}

#[derive(Serialize)]
struct Finding {
    language: String,
    status: Health,
    version: Option<String>,
    path: Option<String>,
    time_factor: f64,
    /// With its cure.
    problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Health {
    /// Built and ran a program in the sandbox.
    Works,
    Found,
    Missing,
    Broken,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(&[], &[])?;
    let runner = context.runner().ok();
    let (tier, trials) = (
        runner.map(Runner::tier),
        [Tier::Namespaces, Tier::Landlock].map(try_tier),
    );
    let (protects, leaves_open) = tier.map(sandbox::protection).unwrap_or_default();
    show_isolation(shell, tier, &trials, &protects, &leaves_open);

    let languages: Vec<&Language> = context.languages.iter().collect();
    let tester = runner.filter(|_| !args.quick);
    let findings = parallel::map(&languages, context.jobs, |language| {
        examine(context, tester, language)
    });
    show_toolchains(shell, &findings);

    let (bytes, cap) = (
        crate::cache::survey(&context.cache_dir)
            .iter()
            .map(|part| part.bytes)
            .sum(),
        context.config.cache.size,
    );
    let (place, size) = (
        paint(PLAIN, context.cache_dir.display()),
        units::show_rounded_size(bytes),
    );
    let heading = paint(BOLD, "Cache:");
    shell.say(format_args!(
        "\n{heading} {size} in {place}; built programs are kept under {}",
        units::show_size(cap)
    ));

    let status = match tier {
        None => Status::JudgeFailed,
        Some(_)
            if findings
                .iter()
                .any(|finding| finding.status == Health::Broken) =>
        {
            Status::Failed
        }
        Some(_) => Status::Passed,
    };
    shell.json(json!({
        "ok": status == Status::Passed,
        "isolation": tier,
        "tiers": trials,
        "protects": protects,
        "leaves_open": leaves_open,
        "toolchains": findings,
        "cache": {"path": context.cache_dir.to_string_lossy(), "bytes": bytes, "cap": cap},
    }));
    Ok(status)
}

fn try_tier(tier: Tier) -> Trial {
    let problem = Sandbox::try_tier(tier, &[])
        .err()
        .map(|error| error.to_string());
    Trial {
        tier,
        available: problem.is_none(),
        cure: problem.as_deref().and_then(|why| sandbox::cure(tier, why)),
        problem,
    }
}

fn examine(context: &Context, runner: Option<&Runner>, language: &Language) -> Finding {
    let toolchain = Toolchain::find_afresh(language, &context.cache_dir);
    let (status, problem) = match toolchain.as_ref().map(|_| runner.zip(language.sample())) {
        Err(cure) => (Health::Missing, Some(cure.clone())),
        Ok(None) => (Health::Found, None),
        Ok(Some((runner, sample))) => match run_sample(runner, &sample) {
            Ok(()) => (Health::Works, None),
            Err(why) => (Health::Broken, Some(why)),
        },
    };
    let toolchain = toolchain.ok();
    let path = toolchain
        .as_ref()
        .and_then(Toolchain::path)
        .map(|path| path.display().to_string());
    let version = toolchain.map(|toolchain| toolchain.version);
    Finding {
        language: language.name.clone(),
        status,
        version,
        path,
        time_factor: language.time_factor,
        problem,
    }
}

fn run_sample(runner: &Runner, sample: &program::Source) -> Result<(), String> {
    let program = match runner
        .build(sample)
        .map_err(|failure| failure.to_string())?
    {
        Build::Ready(program) => program,
        Build::Failed(why) | Build::NoToolchain(why) => return Err(why),
    };
    let time = Duration::from_secs(10);
    let limits = Limits {
        cpu: time,
        wall: time,
        memory: 256 * units::MIB,
        output: units::MIB,
    };
    let run = Run {
        args: &[],
        stdin: Data::Bytes(b""),
        files: &[],
        collect: &[],
        limits,
    };
    let facts = runner
        .run(&program, &run)
        .map_err(|error| error.to_string())?;
    if facts.exit == Exit::Code(0)
        && facts
            .stdout
            .to_vec()
            .is_ok_and(|said| said.trim_ascii() == b"ok")
    {
        return Ok(());
    }
    Err(format!(
        "a correct program ended with {} and did not print `ok`; it may need `readable` or `forks` in [languages.{}]\n{}",
        facts.exit,
        program.language(),
        printable::tail(&facts.stderr_tail, 600)
    ))
}

fn show_isolation(
    shell: &Shell,
    tier: Option<Tier>,
    trials: &[Trial],
    protects: &[&str],
    leaves_open: &[&str],
) {
    let name = match tier {
        Some(Tier::None) => paint(WARNING, "none"),
        Some(tier) => paint(GOOD, tier.name()),
        None => paint(BAD, "unavailable, so no program will be run"),
    };
    shell.say(format_args!("{} {name}", paint(BOLD, "Isolation:")));
    for trial in trials {
        let state = trial
            .problem
            .as_ref()
            .map_or(paint(GOOD, "available"), |why| paint(WARNING, why));
        shell.say(format_args!("  {:<10}  {state}", trial.tier.name()));
        trial.cure.inspect(|cure| shell.say(indent(cure, 14)));
    }
    for (heading, lines) in [
        ("A submission cannot", protects),
        ("A submission can still", leaves_open),
    ] {
        if !lines.is_empty() {
            shell.say(format_args!(
                "\n{}\n{}",
                paint(BOLD, heading),
                indent(&lines.join("\n"), 2)
            ));
        }
    }
}

fn show_toolchains(shell: &Shell, findings: &[Finding]) {
    let mut table = Table::new("");
    for finding in findings {
        let status = match finding.status {
            Health::Works => paint(GOOD, "works"),
            Health::Found => paint(GOOD, "found"),
            Health::Missing => paint(WARNING, "missing"),
            Health::Broken => paint(BAD, "broken"),
        };
        let about = finding
            .version
            .as_ref()
            .or(finding.problem.as_ref())
            .map_or("", String::as_str);
        let factor = if finding.time_factor == 1.0 {
            String::new()
        } else {
            format!(" (time x{})", finding.time_factor)
        };
        let path = paint(DIM, finding.path.as_deref().unwrap_or(""));
        table.row([
            paint(PLAIN, &finding.language) + &factor,
            status,
            format!("{}  {path}", paint(PLAIN, about)),
        ]);
    }
    shell.say(format_args!("\n{}\n{table}", paint(BOLD, "Toolchains")));
    for finding in findings
        .iter()
        .filter(|finding| finding.status == Health::Broken)
    {
        let why = indent(finding.problem.as_deref().unwrap_or(""), 2);
        shell.say(format_args!("\n{}\n{why}", paint(BAD, &finding.language)));
    }
}
