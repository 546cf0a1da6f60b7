//! The API as a web site would call it.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use crate::harness::{TIMEOUT, Transcript, eventually};

pub const TOKEN: &str = "a-token-for-tests";

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub token: String,
    agent: ureq::Agent,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/json");
        serde_json::from_str(&self.text).unwrap()
    }

    /// Adds the error message to the test's snapshot.
    #[track_caller]
    pub fn refuses(self, status: u16, transcript: &mut Transcript) {
        let body = self.is(status);
        transcript.add(&format!("{status} {}", body["error"].as_str().unwrap()));
    }

    #[track_caller]
    pub fn id(self) -> String {
        self.is(202)["id"].as_str().unwrap().to_owned()
    }
}

pub fn form(problem: &str, source: &str) -> Value {
    json!({"problem": problem, "filename": "main.c", "source": source})
}

impl Client {
    pub fn new(url: &str) -> Self {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .timeout_global(Some(TIMEOUT));
        Self {
            url: url.to_owned(),
            token: TOKEN.to_owned(),
            agent: config.build().into(),
        }
    }

    fn open(
        &self,
        method: &str,
        path: &str,
        key: Option<&str>,
        body: &str,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url));
        request = request.header("authorization", format!("Bearer {}", self.token));
        if let Some(key) = key {
            request = request.header("idempotency-key", key);
        }
        match method {
            "POST" => self.agent.run(request.body(body)?),
            _ => self.agent.run(request.body(())?),
        }
    }

    pub fn try_call(
        &self,
        method: &str,
        path: &str,
        key: Option<&str>,
        body: &str,
    ) -> Result<Reply, ureq::Error> {
        let (head, mut body) = self.open(method, path, key, body)?.into_parts();
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            text: body.read_to_string()?,
        })
    }

    pub fn get(&self, path: &str) -> Reply {
        self.try_call("GET", path, None, "").unwrap()
    }

    pub fn post(&self, path: &str, body: &str) -> Reply {
        self.try_call("POST", path, None, body).unwrap()
    }

    pub fn send(&self, form: &Value) -> Reply {
        self.post("/v1/submissions", &form.to_string())
    }

    pub fn send_with_key(&self, form: &Value, key: &str) -> Reply {
        self.try_call("POST", "/v1/submissions", Some(key), &form.to_string())
            .unwrap()
    }

    #[track_caller]
    pub fn submit(&self, problem: &str, source: &str) -> String {
        self.send(&form(problem, source)).id()
    }

    pub fn show(&self, id: &str) -> Value {
        self.get(&format!("/v1/submissions/{id}")).is(200)
    }

    #[track_caller]
    pub fn wait_for(&self, id: &str, status: &str) -> Value {
        eventually(&format!("{id} to be {status}"), || {
            Some(self.show(id)).filter(|record| record["status"] == status)
        })
    }

    #[track_caller]
    pub fn result(&self, id: &str) -> Value {
        self.wait_for(id, "done")["result"].take()
    }

    #[track_caller]
    pub fn verdict(&self, problem: &str, source: &str) -> Value {
        self.result(&self.submit(problem, source))["verdict"].take()
    }

    /// The events' names and data, as they come.
    pub fn events(&self, id: &str) -> impl Iterator<Item = (String, Value)> + use<> {
        let (head, body) = self
            .open("GET", &format!("/v1/submissions/{id}/events"), None, "")
            .unwrap()
            .into_parts();
        assert_eq!(head.headers["content-type"], "text/event-stream");
        let mut lines = BufReader::new(body.into_reader())
            .lines()
            .map(Result::unwrap);
        std::iter::from_fn(move || {
            let name = lines.find_map(|line| line.strip_prefix("event: ").map(str::to_owned))?;
            Some((
                name,
                serde_json::from_str(lines.next()?.strip_prefix("data: ")?).unwrap(),
            ))
        })
    }

    /// The sum of the samples whose name and labels start with `name`.
    pub fn metric(&self, name: &str) -> f64 {
        let text = self.get("/metrics").text;
        text.lines()
            .filter(|line| line.starts_with(name))
            .map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap())
            .sum()
    }
}
