//! Headless Chromium, through a chromedriver of the test's own.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal};
use serde_json::{Value, json};

use crate::harness;

pub const ENTER: &str = "\u{E007}";
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
                     --disable-background-networking \
    --disable-component-update --disable-sync";

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    address: String,
    /// Holds the profile, and whatever else the browser writes.
    home: tempfile::TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new("chromedriver");
        command
            .arg("--port=0")
            .env("HOME", home.path())
            .env("TMPDIR", home.path())
            .process_group(0);
        let driver = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let settings = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false);
        let agent = settings
            .timeout_global(Some(Duration::from_secs(180)))
            .build()
            .into();
        let mut browser = Self {
            driver,
            agent,
            address: String::new(),
            home,
        };

        let mut lines = BufReader::new(browser.driver.stdout.as_mut().unwrap())
            .lines()
            .map_while(Result::ok);
        let port = lines.find_map(|line| {
            let (_, port) = line.split_once("successfully on port ")?;
            Some(port.trim_end_matches('.').to_owned())
        });
        browser.address = format!(
            "http://127.0.0.1:{}/session",
            port.expect("chromedriver names its port")
        );
        let mut flags: Vec<_> = FLAGS.split(' ').map(String::from).collect();
        flags.push(format!(
            "--user-data-dir={}",
            browser.home.path().join("profile").display()
        ));
        // Chromium will not start as root with its own sandbox.
        if rustix::process::geteuid().is_root() {
            flags.push("--no-sandbox".to_owned());
        }
        let options = json!({"binary": harness::find("chromium"), "args": flags});
        let session = browser.post(
            "",
            json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}}),
        );
        browser.address += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let mut response = self
            .agent
            .post(format!("{}{path}", self.address))
            .send_json(&body)
            .unwrap();
        let value = response.body_mut().read_json::<Value>().unwrap()["value"].take();
        assert!(
            response.status().is_success(),
            "{path} {body}: {}",
            value["message"]
        );
        value
    }

    pub fn open(&self, page: &Path) {
        self.post("/url", json!({"url": format!("file://{}", page.display())}));
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.post(
            "/element",
            json!({"using": "css selector", "value": selector}),
        );
        let id = found.as_object().unwrap().values().next().unwrap();
        let element = id.as_str().unwrap();
        self.post(&format!("/element/{element}/click"), json!({}));
    }

    /// Presses keys wherever the focus is.
    pub fn press(&self, keys: &str) {
        let mut strokes = Vec::new();
        for key in keys.chars() {
            strokes.push(json!({"type": "keyDown", "value": key}));
            strokes.push(json!({"type": "keyUp", "value": key}));
        }
        let keyboard = json!({"type": "key", "id": "keys", "actions": strokes});
        self.post("/actions", json!({"actions": [keyboard]}));
    }

    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.post(
            "/execute/sync",
            json!({"script": format!("return {expression}"), "args": []}),
        )
    }

    /// The text of each visible match.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let visible = format!(
            "[...document.querySelectorAll({selector:?})].filter(found => found.checkVisibility())"
        );
        serde_json::from_value(self.evaluate(&format!("{visible}.map(found => found.textContent)")))
            .unwrap()
    }

    fn devtools(&self, command: &str, params: Value) {
        self.post(
            "/goog/cdp/execute",
            json!({"cmd": command, "params": params}),
        );
    }

    /// The printable width of A4 paper, with the styles for print.
    pub fn emulate_paper(&self) {
        self.emulate(700, "light");
        self.devtools("Emulation.setEmulatedMedia", json!({"media": "print"}));
        self.evaluate("dispatchEvent(new Event('beforeprint'))");
    }

    pub fn emulate(&self, width: u32, theme: &str) {
        self.devtools(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false}),
        );
        self.devtools(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": theme}]}),
        );
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // The driver leads a process group of its own, which holds the browser too.
        let _ = rustix::process::kill_process_group(Pid::from_child(&self.driver), Signal::KILL);
        let _ = self.driver.wait();
    }
}
