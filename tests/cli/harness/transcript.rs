//! A test's snapshot, which is the file in `tests/cli/snapshots` that has the test's name.
//!
//! After an intended change of output, run the test with `INSTA_UPDATE=always` and review the diff.

use super::masks;

/// Collects a test's output. It is compared with the snapshot when it is dropped, so that no test
/// can forget the comparison.
#[derive(Default)]
pub struct Transcript(String);

impl Transcript {
    pub fn add(&mut self, text: &str) {
        self.0 += text.trim_end();
        self.0 += "\n\n";
    }

    /// Says what the next run is about, where its command does not show that.
    pub fn heading(&mut self, text: &str) {
        self.0 += &format!("# {text}\n");
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        if std::thread::panicking() {
            return;
        }
        let thread = std::thread::current();
        let test = thread.name().expect("a test's thread has the test's name");
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path("../snapshots");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.set_filters(masks::PATTERNS.to_vec());
        let text = masks::hide_shared_cache(&self.0);
        settings.bind(|| insta::assert_snapshot!(test.replace("::", "__"), text));
    }
}
