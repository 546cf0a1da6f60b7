//! The workspace's problems, by name.

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::{Code, Refusal, Shared};
use crate::base::diagnostic::Diagnostic;
use crate::problem::Problem;
use crate::service::desk::Desk;
use crate::service::store::Rejudge;
use crate::service::{blocking, source_languages};

/// Only a listed name passes, so that no request can name a path.
pub(super) fn require(desk: &Desk, name: &str) -> Result<(), Refusal> {
    if desk.catalog.has(name)? {
        return Ok(());
    }
    let unknown = Diagnostic::new(format!("there is no problem `{name}`"))
        .suggest(name, &desk.catalog.names()?);
    Err(Refusal::new(Code::UnknownProblem, unknown))
}

pub(super) async fn list(State(api): Shared) -> Result<Json<Value>, Refusal> {
    let listing = blocking(move || {
        let (mut problems, mut unusable) = (Vec::new(), Vec::new());
        for name in api.desk.catalog.names()? {
            let loaded = api.desk.catalog.problem(&name);
            match loaded
                .as_ref()
                .ok()
                .and_then(|loaded| loaded.value.as_ref().ok())
            {
                Some(problem) => problems.push(describe(&name, problem)),
                None => unusable.push(name),
            }
        }
        Ok(
            json!({"problems": problems, "unusable": unusable, "languages": source_languages(&api.desk.context.languages)}),
        )
    });
    Ok(Json(listing.await?))
}

fn describe(name: &str, problem: &Problem) -> Value {
    let groups: Vec<_> = problem
        .groups
        .iter()
        .map(|group| json!({"name": group.name, "max_score": group.points}))
        .collect();
    json!({
        "name": name,
        "title": problem.title,
        "time_limit_ms": problem.limits.time.as_micros() as f64 / 1e3,
        "memory_limit_kib": problem.limits.memory / crate::base::units::KIB,
        "interactive": problem.task.is_interactive(),
        "output_only": problem.task.is_output_only(),
        "max_score": problem.max_score(),
        "groups": groups,
    })
}

pub(super) async fn rejudge(
    State(api): Shared,
    name: Result<Path<String>, PathRejection>,
) -> Result<(StatusCode, Json<Value>), Refusal> {
    let Path(name) = name?;
    require(&api.desk, &name)?;
    let queued = api
        .desk
        .rejudge(&name, Rejudge::Problem(name.clone()))
        .await?;
    Ok((StatusCode::ACCEPTED, Json(json!({"queued": queued}))))
}
