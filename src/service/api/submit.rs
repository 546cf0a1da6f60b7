//! `POST /v1/submissions`: checks a submission, and stores it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use futures_util::StreamExt;
use serde::Deserialize;

use super::error::{ApiError, ErrorCode};
use super::submissions::AcceptedSubmission;
use super::{ApiState, SharedState, problems};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::{self, KIB};
use crate::service::job::{JobInput, is_safe_file_name};
use crate::service::languages::{OUTPUTS, source_languages};
use crate::service::runtime::{blocking, lock};
use crate::service::state::ServerState;
use crate::service::store::Admission;

const MAX_KEY_LENGTH: usize = 255;
const MAX_FILES: usize = 500;
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(60);
/// JSON may write one byte as `\u0000`.
const MAX_BYTES_PER_ESCAPE: u64 = 6;
/// The room in a body for everything but the text of the files.
const BODY_OVERHEAD: u64 = 256 * KIB;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SubmissionForm {
    problem: String,
    filename: String,
    source: String,
    language: Option<String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
}

impl SubmissionForm {
    fn size(&self) -> u64 {
        let other_files: usize = self.files.values().map(String::len).sum();
        (self.source.len() + other_files) as u64
    }
}

pub(super) async fn submit(
    State(api): SharedState,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, ApiError> {
    let upload = tokio::time::timeout(UPLOAD_TIMEOUT, read_body(body, api.max_source));
    let Ok(body) = upload.await else {
        return Err(too_slow());
    };
    let form = parse_form(&body?)?;
    let key = idempotency_key(&headers)?;
    if form.size() > api.max_source {
        return Err(too_large(api.max_source));
    }
    let server = api.server.clone();
    let checked = blocking(move || Ok(check_form(&server, form))).await?;
    let id = enqueue(&api, checked?, key).await?;
    let headers = [(header::LOCATION, format!("/v1/submissions/{id}"))];
    let body = Json(AcceptedSubmission { id });
    Ok((StatusCode::ACCEPTED, headers, body))
}

/// Returns the submission's id.
async fn enqueue(api: &ApiState, input: JobInput, key: Option<String>) -> Result<String, ApiError> {
    let server = &api.server;
    match server.store.admit(input, key, api.max_queue).await? {
        Admission::Stored(id) => {
            lock(&server.metrics).accepted += 1;
            server.job_queued.notify_one();
            Ok(id)
        }
        Admission::Repeated(id) => Ok(id),
        Admission::Conflict => {
            let message = "this Idempotency-Key was used for a different submission; use a new key";
            Err(ApiError::new(ErrorCode::KeyReused, message))
        }
        Admission::QueueFull => {
            let limit = api.max_queue;
            let message = format!("the queue is at its limit of {limit}; try again later");
            Err(ApiError::new(ErrorCode::QueueFull, message))
        }
    }
}

async fn read_body(body: Body, max_source: u64) -> Result<Vec<u8>, ApiError> {
    let max_body = MAX_BYTES_PER_ESCAPE * max_source + BODY_OVERHEAD;
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|error| ApiError::new(ErrorCode::Malformed, error))?;
        bytes.extend_from_slice(&chunk);
        if bytes.len() as u64 > max_body {
            return Err(too_large(max_source));
        }
    }
    Ok(bytes)
}

fn parse_form(body: &[u8]) -> Result<SubmissionForm, ApiError> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    // Serde would also accept an array, and take the fields by position.
    if !body.trim_ascii_start().starts_with(b"{") {
        return Err(malformed_form("the body is not an object"));
    }
    serde_json::from_slice(body).map_err(malformed_form)
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>, ApiError> {
    let Some(value) = headers.get("idempotency-key") else {
        return Ok(None);
    };
    if let Ok(key) = value.to_str()
        && (1..=MAX_KEY_LENGTH).contains(&key.len())
    {
        return Ok(Some(key.to_owned()));
    }
    let message = format!("an Idempotency-Key is 1 to {MAX_KEY_LENGTH} ASCII characters");
    Err(ApiError::new(ErrorCode::Malformed, message))
}

fn check_form(server: &ServerState, form: SubmissionForm) -> Result<JobInput, ApiError> {
    let SubmissionForm {
        problem,
        filename,
        source,
        language,
        mut files,
    } = form;
    problems::require_known(server, &problem)?;
    if files.len() > MAX_FILES {
        let message = format!("a submission may have at most {MAX_FILES} other files");
        return Err(ApiError::new(ErrorCode::TooLarge, message));
    }
    let filename = base_name(&filename).to_owned();
    if files.contains_key(&filename) {
        let message = format!("`{filename}` is given twice; leave it out of `files`");
        return Err(unusable(message));
    }
    files.insert(filename.clone(), source);
    check_file_names(&files)?;
    let language = language_of(server, &problem, &filename, language.as_deref())?;
    Ok(JobInput {
        problem,
        filename,
        language,
        files,
    })
}

/// Browsers and scripts may send the whole path of the file.
fn base_name(path: &str) -> &str {
    let last_part = path.rsplit(['/', '\\']).next();
    last_part.unwrap_or_default().trim()
}

fn check_file_names(files: &BTreeMap<String, String>) -> Result<(), ApiError> {
    for name in files.keys() {
        if !is_safe_file_name(name) {
            let message = format!("`{name}` is not a valid file name; use a name such as main.cpp");
            return Err(unusable(message));
        }
        for (slash, _) in name.match_indices('/') {
            let folder = &name[..slash];
            if files.contains_key(folder) {
                return Err(unusable(format!("`{folder}` is both a file and a folder")));
            }
        }
    }
    Ok(())
}

fn language_of(
    server: &ServerState,
    problem: &str,
    filename: &str,
    requested: Option<&str>,
) -> Result<String, ApiError> {
    let languages = &server.context.languages;
    let known = source_languages(languages);
    let found = match requested {
        Some(name) => languages.by_name(name.trim()),
        None => languages.by_path(Path::new(filename)),
    };
    if let Some(language) = found
        && known.contains(&language.name)
    {
        return Ok(language.name.clone());
    }
    let loaded = server.catalog.problem(problem)?;
    if let Ok(problem) = &loaded.value
        && problem.task.is_output_only()
    {
        return Ok(OUTPUTS.to_owned());
    }
    let diagnostic = match requested {
        Some(name) => Diagnostic::new(format!("unknown language `{name}`")).suggest(name, &known),
        None => Diagnostic::new(format!("the extension of `{filename}` matches no language"))
            .help(format!("set `language` to one of {}", known.join(", "))),
    };
    Err(unusable(diagnostic))
}

fn too_slow() -> ApiError {
    let limit = units::show_time(UPLOAD_TIMEOUT);
    let message = format!("the upload took more than {limit}");
    ApiError::new(ErrorCode::TooSlow, message)
}

fn too_large(limit: u64) -> ApiError {
    let message = format!(
        "the size of a submission may be at most {}",
        units::show_size(limit)
    );
    ApiError::new(ErrorCode::TooLarge, message)
}

fn malformed_form(reason: impl Display) -> ApiError {
    let message = format!(r#"send JSON with "problem", "filename" and "source": {reason}"#);
    ApiError::new(ErrorCode::Malformed, message)
}

fn unusable(message: impl ToString) -> ApiError {
    ApiError::new(ErrorCode::Unusable, message)
}
