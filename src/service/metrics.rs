//! Counters, and their text for Prometheus.

use std::collections::BTreeMap;
use std::time::Duration;

use super::store::Backlog;
use crate::base::verdict::Verdict;

const BUCKETS: [f64; 9] = [0.1, 0.5, 1.0, 2.5, 5.0, 15.0, 60.0, 300.0, 1800.0];

/// Since this process began.
#[derive(Default)]
pub(super) struct Metrics {
    pub accepted: u64,
    pub discarded: u64,
    /// By the error's code.
    pub refused: BTreeMap<&'static str, u64>,
    /// `None` where the server grades by itself.
    pub broker_up: Option<bool>,
    verdicts: BTreeMap<Verdict, u64>,
    within: [u64; BUCKETS.len()],
    waited: Duration,
}

impl Metrics {
    pub fn count_result(&mut self, verdict: Verdict, waited: Duration) {
        *self.verdicts.entry(verdict).or_default() += 1;
        self.waited += waited;
        for (count, bound) in self.within.iter_mut().zip(BUCKETS) {
            *count += u64::from(waited.as_secs_f64() <= bound);
        }
    }

    pub fn render(&self, backlog: &[Backlog]) -> String {
        let mut text = String::new();
        let mut family = |name: &str, kind: &str, help: &str, samples: Vec<(String, f64)>| {
            text += &format!("# HELP judge_{name} {help}\n# TYPE judge_{name} {kind}\n");
            text.extend(
                samples
                    .iter()
                    .map(|(suffix, value)| format!("judge_{name}{suffix} {value}\n")),
            );
        };
        let plain = |value: u64| vec![(String::new(), value as f64)];
        let by_language = |value: fn(&Backlog) -> f64| {
            backlog
                .iter()
                .map(|row| (label("language", &row.language), value(row)))
                .collect()
        };
        family(
            "jobs_queued",
            "gauge",
            "Jobs that wait for a worker.",
            by_language(|row| row.queued.into()),
        );
        family(
            "jobs_running",
            "gauge",
            "Jobs that are being graded.",
            by_language(|row| row.running.into()),
        );
        family(
            "oldest_job_seconds",
            "gauge",
            "Age of the oldest unfinished job.",
            by_language(|row| row.oldest.as_secs_f64()),
        );
        family(
            "submissions_total",
            "counter",
            "Submissions accepted.",
            plain(self.accepted),
        );
        let refused = self
            .refused
            .iter()
            .map(|(code, count)| (label("code", code), *count as f64));
        family(
            "errors_total",
            "counter",
            "Requests answered with an error.",
            refused.collect(),
        );
        let count_of = |verdict| {
            self.verdicts
                .get(&verdict)
                .map_or(0.0, |count| *count as f64)
        };
        let verdicts = Verdict::DECLARABLE.into_iter().chain([Verdict::Je]);
        let verdicts =
            verdicts.map(|verdict| (label("verdict", verdict.code()), count_of(verdict)));
        family(
            "results_total",
            "counter",
            "Results recorded.",
            verdicts.collect(),
        );
        family(
            "results_discarded_total",
            "counter",
            "Results for jobs already settled.",
            plain(self.discarded),
        );

        let count = self.verdicts.values().sum::<u64>() as f64;
        let bucket = |bound: &str| format!("_bucket{}", label("le", bound));
        let mut samples: Vec<_> = BUCKETS
            .iter()
            .zip(self.within)
            .map(|(bound, count)| (bucket(&bound.to_string()), count as f64))
            .collect();
        samples.extend([
            (bucket("+Inf"), count),
            ("_sum".into(), self.waited.as_secs_f64()),
            ("_count".into(), count),
        ]);
        family(
            "result_seconds",
            "histogram",
            "Time from joining the queue to the result.",
            samples,
        );
        if let Some(up) = self.broker_up {
            family(
                "broker_up",
                "gauge",
                "Whether NATS is connected.",
                plain(up.into()),
            );
        }
        text
    }
}

fn label(name: &str, value: &str) -> String {
    format!(
        "{{{name}=\"{}\"}}",
        value
            .replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('\n', r"\n")
    )
}
