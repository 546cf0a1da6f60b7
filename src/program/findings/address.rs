//! Says in plain words what AddressSanitizer reports.

use super::between;

/// Parts of the conditions that libstdc++ asserts, and what a failure of each means.
const ASSERTIONS: [(&str, &str); 6] = [
    ("< this->size()", "uses an index outside a container"),
    ("<= size()", "uses an index outside a string"),
    ("< _Nm", "uses an index outside an array"),
    ("!this->empty()", "takes an element from an empty container"),
    ("!empty()", "takes an element from an empty container"),
    ("!= end()", "uses the end of a container as an element"),
];

/// `before` is what stderr holds before the report, which ends in the reason for an abort.
pub(super) fn describe(report: &[&str], before: &[&str]) -> String {
    let kind = report[0]
        .rsplit("AddressSanitizer: ")
        .next()
        .unwrap_or_default();
    let verb = access(report).unwrap_or("uses");
    let text = report.join("\n");
    let has = |part: &str| text.contains(part);
    match kind.split([' ', ':']).next().unwrap_or_default() {
        "heap-buffer-overflow"
        | "global-buffer-overflow"
        | "stack-buffer-overflow"
        | "stack-buffer-underflow"
        | "dynamic-stack-buffer-overflow" => {
            let is_before = ["bytes to the left of", "bytes before", "underflows this"];
            let is_after = ["bytes to the right of", "bytes after", "overflows this"];
            let side = if is_before.into_iter().any(has) && !is_after.into_iter().any(has) {
                "before the start"
            } else {
                "past the end"
            };
            format!("{verb} {side} of {}", object(report))
        }
        "heap-use-after-free" => {
            format!("{verb} memory that was freed, or moved as a container grew")
        }
        "stack-use-after-return" | "stack-use-after-scope" => {
            format!("{verb} a local variable that no longer exists")
        }
        "stack-overflow" => {
            "overflows the stack, by deep recursion or a huge local array".to_owned()
        }
        "attempting" if has("double-free") => "frees the same memory twice".to_owned(),
        "SEGV" if has("zero page") => format!("{verb} through a null pointer"),
        "SEGV" => format!("{verb} memory far outside any array"),
        "FPE" => "divides by zero".to_owned(),
        "ABRT" => abort_reason(before),
        _ => kind.split(" on ").next().unwrap_or(kind).to_owned(),
    }
}

pub(super) fn access(report: &[&str]) -> Option<&'static str> {
    for line in report {
        if line.starts_with("READ of") || line.contains("by a READ memory") {
            return Some("reads");
        }
        if line.starts_with("WRITE of") || line.contains("by a WRITE memory") {
            return Some("writes");
        }
    }
    None
}

fn object(report: &[&str]) -> String {
    for line in report {
        let is_local = line.contains("<== Memory access");
        let is_global = line.contains("right of global") || line.contains("after global");
        if (is_local || is_global)
            && let Some(name) = between(line, "'", "'")
        {
            return format!("the array `{name}`");
        }
        if let Some((before, _)) = line.split_once("-byte region") {
            let size = before.rsplit(' ').next().unwrap_or_default();
            return format!("an allocated block of {size} bytes");
        }
    }
    "an array".to_owned()
}

fn abort_reason(before: &[&str]) -> String {
    let last_lines = before[before.len().saturating_sub(2)..].join(" ");
    if let Some(condition) = between(&last_lines, "Assertion '", "' failed") {
        let known = ASSERTIONS.iter().find(|(part, _)| condition.contains(part));
        return match known {
            Some((_, meaning)) => (*meaning).to_owned(),
            None => format!("misuses the standard library, which requires `{condition}`"),
        };
    }
    if let Some(condition) = between(&last_lines, "Assertion `", "' failed") {
        return format!("fails the assertion `{condition}`");
    }
    match between(&last_lines, "throwing an instance of '", "'") {
        Some(exception) => format!("throws {exception}, which nothing catches"),
        None => "aborts".to_owned(),
    }
}
