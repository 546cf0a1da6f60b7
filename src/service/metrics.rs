//! The server's counters, and their text format for Prometheus.

use std::collections::BTreeMap;
use std::time::Duration;

use super::store::Backlog;
use crate::base::verdict::Verdict;

/// The upper bounds of the latency histogram's buckets, in seconds.
const BUCKETS: [f64; 9] = [0.1, 0.5, 1.0, 2.5, 5.0, 15.0, 60.0, 300.0, 1800.0];

/// All counts start at zero when the process starts.
#[derive(Default)]
pub(super) struct Metrics {
    pub accepted: u64,
    pub discarded: u64,
    pub errors_by_code: BTreeMap<&'static str, u64>,
    /// This is `None` if the server uses no broker.
    pub broker_up: Option<bool>,
    verdicts: BTreeMap<Verdict, u64>,
    bucket_counts: [u64; BUCKETS.len()],
    total_latency: Duration,
}

impl Metrics {
    pub fn count_result(&mut self, verdict: Verdict, latency: Duration) {
        *self.verdicts.entry(verdict).or_default() += 1;
        self.total_latency += latency;
        for (count, bound) in self.bucket_counts.iter_mut().zip(BUCKETS) {
            if latency.as_secs_f64() <= bound {
                *count += 1;
            }
        }
    }

    pub fn render(&self, backlog: &[Backlog]) -> String {
        let mut page = MetricsPage::default();
        write_backlog(backlog, &mut page);
        self.write_counters(&mut page);
        self.write_latency(&mut page);
        if let Some(is_up) = self.broker_up {
            page.family("broker_up", "gauge", "Whether NATS is connected.");
            page.sample("", u8::from(is_up).into());
        }
        page.text
    }

    fn write_counters(&self, page: &mut MetricsPage) {
        page.family("submissions_total", "counter", "Submissions accepted.");
        page.sample("", self.accepted as f64);

        page.family(
            "errors_total",
            "counter",
            "Requests answered with an error.",
        );
        for (code, count) in &self.errors_by_code {
            page.sample(&label("code", code), *count as f64);
        }

        page.family("results_total", "counter", "Results recorded.");
        for verdict in Verdict::DECLARABLE.into_iter().chain([Verdict::Je]) {
            let count = self.verdicts.get(&verdict).copied().unwrap_or(0);
            page.sample(&label("verdict", verdict.code()), count as f64);
        }

        let help = "Results for jobs already settled.";
        page.family("results_discarded_total", "counter", help);
        page.sample("", self.discarded as f64);
    }

    fn write_latency(&self, page: &mut MetricsPage) {
        let help = "Time from joining the queue to the result.";
        page.family("result_seconds", "histogram", help);
        for (bound, count) in BUCKETS.iter().zip(self.bucket_counts) {
            page.sample(&bucket_suffix(&bound.to_string()), count as f64);
        }
        let total: u64 = self.verdicts.values().sum();
        page.sample(&bucket_suffix("+Inf"), total as f64);
        page.sample("_sum", self.total_latency.as_secs_f64());
        page.sample("_count", total as f64);
    }
}

fn write_backlog(backlog: &[Backlog], page: &mut MetricsPage) {
    page.family("jobs_queued", "gauge", "Jobs that wait for a worker.");
    for row in backlog {
        page.sample(&label("language", &row.language), row.queued.into());
    }

    page.family("jobs_running", "gauge", "Jobs that are being graded.");
    for row in backlog {
        page.sample(&label("language", &row.language), row.running.into());
    }

    let help = "Age of the oldest unfinished job.";
    page.family("oldest_job_seconds", "gauge", help);
    for row in backlog {
        page.sample(&label("language", &row.language), row.oldest.as_secs_f64());
    }
}

#[derive(Default)]
struct MetricsPage {
    text: String,
    current_family: &'static str,
}

impl MetricsPage {
    /// Starts the metric family to which the next samples belong.
    fn family(&mut self, name: &'static str, kind: &str, help: &str) {
        self.current_family = name;
        self.text += &format!("# HELP judge_{name} {help}\n# TYPE judge_{name} {kind}\n");
    }

    /// `suffix` follows the family's name, and includes any labels.
    fn sample(&mut self, suffix: &str, value: f64) {
        self.text += &format!("judge_{}{suffix} {value}\n", self.current_family);
    }
}

fn bucket_suffix(bound: &str) -> String {
    format!("_bucket{}", label("le", bound))
}

fn label(name: &str, value: &str) -> String {
    let escaped = value
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('\n', r"\n");
    format!("{{{name}=\"{escaped}\"}}")
}
