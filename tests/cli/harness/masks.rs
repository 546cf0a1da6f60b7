//! Everything that is masked in snapshots, because it differs between runs or machines.

use super::shared_cache;

/// Regular expressions and their replacements, which are applied in order.
pub const PATTERNS: &[(&str, &str)] = &[
    // Scratch folders, of the tests and of the judge.
    (r#"/[^\s`'"]*(\.tmp|judge-zip-)[[:alnum:]]{6}"#, "[folder]"),
    (r"(\[cache\]/data)/[0-9a-f]{32}", "$1/[hash of the path]"),
    // Measured times and memory. Limits are written with fewer digits, so they stay visible.
    (r"\b\d+\.\d{3}s", "[time]"),
    (r"(inputs? in) \d+\.\ds", "$1 [time]"),
    (r"\[time\] +[\d.]+ (B|KiB|MiB|GiB)", "[time]  [memory]"),
    (
        r#""(cpu_ms|wall_ms|memory_kib|seconds|suggested_time_limit_ms)": [\d.e-]+"#,
        r#""$1": [measured]"#,
    ),
    (r"(suggested time limit:) .*", "$1 [measured]"),
    (r"(states no time limit;) \d+s", "$1 [measured]"),
    // The sizes of zips and of the cache.
    (
        r"(an archive of|Cache:|Would remove|Removed) [\d.]+ (B|KiB|MiB|GiB)",
        "$1 [size]",
    ),
    (r"(?m)^ +[\d.]+ (B|KiB|MiB|GiB)  ", "  [size]  "),
    // The sandbox tiers that the machine has.
    (r#"(isolation"?: "?)(namespaces|landlock)"#, "$1[tier]"),
    (
        r"(?m)^  (namespaces|landlock  )  .*\n( {14}.*\n)*",
        "  $1  [availability]\n",
    ),
    // The C compiler's messages.
    (
        r"(?m)^  \S+\.c:( In function|\d+:\d+:).*\n(  .*\n)*",
        "  [compiler output]\n",
    ),
    // The program behind `/bin/sh`.
    (r"(works +/bin/sh) .*", "$1  [shell]"),
    // Ports that the system chose.
    (r"\b127(\.\d+){3}:\d{5}", "[address]"),
];

pub fn hide_shared_cache(text: &str) -> String {
    text.replace(shared_cache().to_str().unwrap(), "[cache]")
}
