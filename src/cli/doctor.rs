//! `judge doctor`, which checks the sandbox, the limits and the toolchains of this machine.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::style::{BAD, BOLD, DIM, GOOD, PLAIN, Table, WARNING, indent, paint};
use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::{parallel, printable, units};
use crate::context::Context;
use crate::program::{self, Build, Language, Runner, Toolchain};
use crate::sandbox::{
    self, Exit, HardLimits, Limits, LowLimit, Profile, Protection, Sandbox, Tier,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Only look for each toolchain, without building and running a program with it
    #[arg(long)]
    quick: bool,
}

#[derive(Serialize)]
struct TierCheck {
    tier: Tier,
    available: bool,
    problem: Option<String>,
    cure: Option<&'static str>,
}

#[derive(Serialize)]
struct ToolchainCheck {
    language: String,
    status: ToolchainStatus,
    version: Option<String>,
    path: Option<String>,
    time_factor: f64,
    /// What is wrong, with a suggested fix.
    problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum ToolchainStatus {
    /// It built and ran a program in the sandbox.
    Works,
    Found,
    Missing,
    Broken,
}

impl ToolchainCheck {
    fn is_broken(&self) -> bool {
        self.status == ToolchainStatus::Broken
    }
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(&[], &[])?;
    let runner = context.runner().ok();
    let tier = runner.map(Runner::tier);
    let tier_checks = [Tier::Namespaces, Tier::Landlock].map(check_tier);
    let protection = tier.map(Protection::of).unwrap_or_default();
    show_isolation(shell, tier, &tier_checks, &protection);

    let low_limits = low_limits(context);
    show_low_limits(shell, &low_limits);

    let languages: Vec<&Language> = context.languages.iter().collect();
    let sample_runner = if args.quick { None } else { runner };
    let toolchains = parallel::map(&languages, context.jobs, |language| {
        check_toolchain(context, sample_runner, language)
    });
    show_toolchains(shell, &toolchains);

    let cache_parts = crate::cache::survey(&context.cache_dir);
    let bytes = cache_parts.iter().map(|part| part.bytes).sum();
    let cap = context.config.cache.size;
    show_cache(shell, &context.cache_dir, bytes, cap);

    let status = if tier.is_none() {
        Status::JudgeFailed
    } else if toolchains.iter().any(ToolchainCheck::is_broken) {
        Status::Failed
    } else {
        Status::Passed
    };
    shell.json(json!({
        "ok": status == Status::Passed,
        "isolation": tier,
        "tiers": tier_checks,
        "protects": protection.prevented,
        "leaves_open": protection.possible,
        "low_limits": low_limits,
        "toolchains": toolchains,
        "cache": {"path": context.cache_dir.to_string_lossy(), "bytes": bytes, "cap": cap},
    }));
    Ok(status)
}

/// The inherited hard limits that are too low for a solution with the default limits, or else for
/// a compiler.
fn low_limits(context: &Context) -> Vec<LowLimit> {
    let defaults = &context.config.limits;
    let solution = Limits {
        cpu: defaults.time.mul_f64(defaults.margin),
        wall: Duration::MAX,
        memory: defaults.memory,
        output: defaults.output,
    };
    let hard_limits = HardLimits::read();
    let mut low = hard_limits.too_low_for(solution, Profile::Single);
    let compilers = context.languages.iter().map(Language::compile_limits);
    if let Some(compiler) = compilers.max_by_key(|limits| limits.cpu) {
        for limit in hard_limits.too_low_for(compiler, Profile::Compiler) {
            if !low.iter().any(|known| known.has_same_resource(&limit)) {
                low.push(limit);
            }
        }
    }
    low
}

fn show_low_limits(shell: &Shell, low_limits: &[LowLimit]) {
    if low_limits.is_empty() {
        return;
    }
    let heading = paint(BOLD, "Inherited limits:");
    shell.say(format_args!(
        "\n{heading} a run that these may have stopped gets JE"
    ));
    for limit in low_limits {
        shell.say(format_args!("  {}", paint(WARNING, limit)));
    }
}

fn check_tier(tier: Tier) -> TierCheck {
    let problem = Sandbox::try_tier(tier, &[])
        .err()
        .map(|error| error.to_string());
    let cure = problem
        .as_deref()
        .and_then(|why| sandbox::suggested_fix(tier, why));
    TierCheck {
        tier,
        available: problem.is_none(),
        problem,
        cure,
    }
}

/// With a `runner`, it also builds and runs the language's sample program.
fn check_toolchain(
    context: &Context,
    runner: Option<&Runner>,
    language: &Language,
) -> ToolchainCheck {
    let mut check = ToolchainCheck {
        language: language.name.clone(),
        status: ToolchainStatus::Found,
        version: None,
        path: None,
        time_factor: language.time_factor,
        problem: None,
    };
    let toolchain = match Toolchain::find_afresh(language, &context.cache_dir) {
        Ok(toolchain) => toolchain,
        Err(why) => {
            check.status = ToolchainStatus::Missing;
            check.problem = Some(why);
            return check;
        }
    };
    check.path = toolchain.path().map(|path| path.display().to_string());
    check.version = Some(toolchain.version);
    if let Some(runner) = runner
        && let Some(sample) = language.sample()
    {
        check.problem = run_sample(runner, &sample).err();
        check.status = match check.problem {
            None => ToolchainStatus::Works,
            Some(_) => ToolchainStatus::Broken,
        };
    }
    check
}

fn run_sample(runner: &Runner, sample: &program::Source) -> Result<(), String> {
    let build = runner
        .build(sample)
        .map_err(|failure| failure.to_string())?;
    let program = match build {
        Build::Ready(program) => program,
        Build::Failed(why) | Build::NoToolchain(why) => return Err(why),
    };
    let facts = runner
        .run_sample(&program, 256 * units::MIB)
        .map_err(|error| error.to_string())?;
    let stdout = facts.stdout.to_vec().unwrap_or_default();
    if facts.exit == Exit::Code(0) && stdout.trim_ascii() == b"ok" {
        return Ok(());
    }
    Err(format!(
        "a correct program ended with {} and did not print `ok`; \
         it may need `readable` or `forks` in [languages.{}]\n{}",
        facts.exit,
        program.language(),
        printable::tail(&facts.stderr_tail, 600)
    ))
}

fn show_isolation(
    shell: &Shell,
    tier: Option<Tier>,
    tier_checks: &[TierCheck],
    protection: &Protection,
) {
    let name = match tier {
        Some(Tier::None) => paint(WARNING, "none"),
        Some(tier) => paint(GOOD, tier.name()),
        None => paint(BAD, "unavailable, so no program will be run"),
    };
    shell.say(format_args!("{} {name}", paint(BOLD, "Isolation:")));
    for check in tier_checks {
        let state = match &check.problem {
            None => paint(GOOD, "available"),
            Some(why) => paint(WARNING, why),
        };
        shell.say(format_args!("  {:<10}  {state}", check.tier.name()));
        if let Some(cure) = check.cure {
            shell.say(indent(cure, 14));
        }
    }
    for (heading, lines) in [
        ("A submission cannot", &protection.prevented),
        ("A submission can still", &protection.possible),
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

fn show_toolchains(shell: &Shell, toolchains: &[ToolchainCheck]) {
    let mut table = Table::new("");
    for toolchain in toolchains {
        let status = match toolchain.status {
            ToolchainStatus::Works => paint(GOOD, "works"),
            ToolchainStatus::Found => paint(GOOD, "found"),
            ToolchainStatus::Missing => paint(WARNING, "missing"),
            ToolchainStatus::Broken => paint(BAD, "broken"),
        };
        let detail = toolchain.version.as_ref().or(toolchain.problem.as_ref());
        let detail = detail.map_or("", String::as_str);
        let factor = if toolchain.time_factor == 1.0 {
            String::new()
        } else {
            format!(" (time x{})", toolchain.time_factor)
        };
        let path = paint(DIM, toolchain.path.as_deref().unwrap_or(""));
        table.row([
            paint(PLAIN, &toolchain.language) + &factor,
            status,
            format!("{}  {path}", paint(PLAIN, detail)),
        ]);
    }
    shell.say(format_args!("\n{}\n{table}", paint(BOLD, "Toolchains")));
    for toolchain in toolchains.iter().filter(|toolchain| toolchain.is_broken()) {
        let why = indent(toolchain.problem.as_deref().unwrap_or(""), 2);
        shell.say(format_args!("\n{}\n{why}", paint(BAD, &toolchain.language)));
    }
}

fn show_cache(shell: &Shell, folder: &Path, bytes: u64, cap: u64) {
    let heading = paint(BOLD, "Cache:");
    let size = units::show_rounded_size(bytes);
    let folder = paint(PLAIN, folder.display());
    let cap = units::show_size(cap);
    shell.say(format_args!(
        "\n{heading} {size} in {folder}; the size limit for built programs is {cap}"
    ));
}
