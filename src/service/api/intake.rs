//! `POST /v1/submissions`: checks what is handed in, and stores it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::json;

use super::{Code, Refusal, Shared, problems};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::{self, KIB};
use crate::service::desk::Desk;
use crate::service::job::{Entry, OUTPUTS};
use crate::service::store::Admission;
use crate::service::{blocking, is_file_name, locked, source_languages};

const LONGEST_KEY: usize = 255;
const MOST_FILES: usize = 500;
const LONGEST_UPLOAD: Duration = Duration::from_secs(60);
/// JSON may write one byte as `\u0000`.
const ESCAPED: u64 = 6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Form {
    problem: String,
    filename: String,
    source: String,
    language: Option<String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
}

pub(super) async fn submit(
    State(api): Shared,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, Refusal> {
    let body = tokio::time::timeout(LONGEST_UPLOAD, read(body, api.largest_source)).await;
    let too_slow = |_| {
        Refusal::new(
            Code::TooSlow,
            format!(
                "the body took more than {}",
                units::show_time(LONGEST_UPLOAD)
            ),
        )
    };
    let form = parse(&body.map_err(too_slow)??)?;
    let key = idempotency_key(&headers)?;
    if form
        .files
        .values()
        .chain([&form.source])
        .map(|text| text.len() as u64)
        .sum::<u64>()
        > api.largest_source
    {
        return Err(too_large(api.largest_source));
    }
    let desk = api.desk.clone();
    let entry = blocking(move || Ok(check(&desk, form))).await??;
    let id = match api.desk.store.admit(entry, key, api.longest_queue).await? {
        Admission::Stored(id) => {
            locked(&api.desk.metrics).accepted += 1;
            api.desk.queued.notify_one();
            id
        }
        Admission::Repeated(id) => id,
        Admission::Conflict => {
            return Err(Refusal::new(
                Code::KeyReused,
                "this Idempotency-Key came with another submission; use a new key",
            ));
        }
        Admission::QueueFull => {
            let full = format!(
                "the queue is at its limit of {}; try again later",
                api.longest_queue
            );
            return Err(Refusal::new(Code::QueueFull, full));
        }
    };
    Ok((
        StatusCode::ACCEPTED,
        [(header::LOCATION, format!("/v1/submissions/{id}"))],
        Json(json!({"id": id})),
    ))
}

async fn read(body: Body, largest_source: u64) -> Result<Vec<u8>, Refusal> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        bytes.extend_from_slice(&chunk.map_err(|error| Refusal::new(Code::Malformed, error))?);
        if bytes.len() as u64 > ESCAPED * largest_source + 256 * KIB {
            return Err(too_large(largest_source));
        }
    }
    Ok(bytes)
}

fn too_large(limit: u64) -> Refusal {
    Refusal::new(
        Code::TooLarge,
        format!("a submission may hold at most {}", units::show_size(limit)),
    )
}

fn parse(body: &[u8]) -> Result<Form, Refusal> {
    let malformed = |why: &dyn std::fmt::Display| {
        Refusal::new(
            Code::Malformed,
            format!(r#"send JSON with "problem", "filename" and "source": {why}"#),
        )
    };
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    // Serde would also take the fields from a list, by their places.
    if !body.trim_ascii_start().starts_with(b"{") {
        return Err(malformed(&"the body is not an object"));
    }
    serde_json::from_slice(body).map_err(|error| malformed(&error))
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>, Refusal> {
    let Some(value) = headers.get("idempotency-key") else {
        return Ok(None);
    };
    let key = value
        .to_str()
        .ok()
        .filter(|key| (1..=LONGEST_KEY).contains(&key.len()));
    let malformed = || {
        Refusal::new(
            Code::Malformed,
            format!("an Idempotency-Key is 1 to {LONGEST_KEY} ASCII characters"),
        )
    };
    key.map(|key| Some(key.to_owned())).ok_or_else(malformed)
}

fn check(desk: &Desk, form: Form) -> Result<Entry, Refusal> {
    let Form {
        problem,
        filename,
        source,
        language,
        mut files,
    } = form;
    problems::require(desk, &problem)?;
    let unusable = |why: String| Refusal::new(Code::Unusable, why);
    // Browsers and scripts send the path that the file had.
    let filename = filename
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .trim()
        .to_owned();
    if files.len() > MOST_FILES {
        return Err(Refusal::new(
            Code::TooLarge,
            format!("a submission may have at most {MOST_FILES} further files"),
        ));
    }
    if files.insert(filename.clone(), source).is_some() {
        return Err(unusable(format!(
            "`{filename}` is given twice; leave it out of `files`"
        )));
    }
    for name in files.keys() {
        if !is_file_name(name) {
            return Err(unusable(format!(
                "`{name}` cannot be a file's name; use one such as main.cpp"
            )));
        }
        if let Some(folder) = name
            .match_indices('/')
            .map(|(end, _)| &name[..end])
            .find(|folder| files.contains_key(*folder))
        {
            return Err(unusable(format!("`{folder}` is both a file and a folder")));
        }
    }
    let language = language_of(desk, &problem, &filename, language.as_deref())?;
    Ok(Entry {
        problem,
        filename,
        language,
        files,
    })
}

fn language_of(
    desk: &Desk,
    problem: &str,
    filename: &str,
    named: Option<&str>,
) -> Result<String, Refusal> {
    let languages = &desk.context.languages;
    let known = source_languages(languages);
    let found = named.map_or_else(
        || languages.by_path(Path::new(filename)),
        |name| languages.by_name(name.trim()),
    );
    if let Some(language) = found.filter(|language| known.contains(&language.name)) {
        return Ok(language.name.clone());
    }
    if desk
        .catalog
        .problem(problem)?
        .value
        .as_ref()
        .is_ok_and(|problem| problem.task.is_output_only())
    {
        return Ok(OUTPUTS.to_owned());
    }
    let why = match named {
        Some(name) => Diagnostic::new(format!("unknown language `{name}`")).suggest(name, &known),
        None => Diagnostic::new(format!("the ending of `{filename}` tells no language"))
            .help(format!("set `language` to one of {}", known.join(", "))),
    };
    Err(Refusal::new(Code::Unusable, why))
}
