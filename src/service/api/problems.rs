//! Listing and rejudging the workspace's problems.

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Serialize;

use super::SharedState;
use super::error::{ApiError, ErrorCode};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::score::Score;
use crate::base::units::KIB;
use crate::problem::Problem;
use crate::service::languages::source_languages;
use crate::service::runtime::blocking;
use crate::service::state::ServerState;
use crate::service::store::Rejudge;

#[derive(Serialize)]
pub(super) struct ProblemList {
    problems: Vec<ProblemSummary>,
    /// The names of the problems that do not load.
    unusable: Vec<String>,
    languages: Vec<String>,
}

#[derive(Serialize)]
struct ProblemSummary {
    name: String,
    title: String,
    time_limit_ms: f64,
    memory_limit_kib: u64,
    interactive: bool,
    output_only: bool,
    max_score: Score,
    groups: Vec<GroupSummary>,
}

#[derive(Serialize)]
struct GroupSummary {
    name: String,
    max_score: Score,
}

#[derive(Serialize)]
pub(super) struct RejudgeCount {
    queued: usize,
}

/// Accepts only a listed name, so that no request can name a path.
pub(super) fn require_known(server: &ServerState, name: &str) -> Result<(), ApiError> {
    if server.catalog.has(name)? {
        return Ok(());
    }
    let names = server.catalog.names()?;
    let unknown = Diagnostic::new(format!("there is no problem `{name}`")).suggest(name, &names);
    Err(ApiError::new(ErrorCode::UnknownProblem, unknown))
}

pub(super) async fn list(State(api): SharedState) -> Result<Json<ProblemList>, ApiError> {
    let list = blocking(move || load_list(&api.server)).await?;
    Ok(Json(list))
}

fn load_list(server: &ServerState) -> Result<ProblemList, Error> {
    let mut problems = Vec::new();
    let mut unusable = Vec::new();
    for name in server.catalog.names()? {
        if let Ok(loaded) = server.catalog.problem(&name)
            && let Ok(problem) = &loaded.value
        {
            problems.push(summarise(name, problem));
        } else {
            unusable.push(name);
        }
    }
    Ok(ProblemList {
        problems,
        unusable,
        languages: source_languages(&server.context.languages),
    })
}

fn summarise(name: String, problem: &Problem) -> ProblemSummary {
    let groups = problem.groups.iter().map(|group| GroupSummary {
        name: group.name.clone(),
        max_score: group.points.clone(),
    });
    ProblemSummary {
        name,
        title: problem.title.clone(),
        time_limit_ms: problem.limits.time.as_micros() as f64 / 1e3,
        memory_limit_kib: problem.limits.memory / KIB,
        interactive: problem.task.is_interactive(),
        output_only: problem.task.is_output_only(),
        max_score: problem.max_score(),
        groups: groups.collect(),
    }
}

pub(super) async fn rejudge(
    State(api): SharedState,
    name: Result<Path<String>, PathRejection>,
) -> Result<(StatusCode, Json<RejudgeCount>), ApiError> {
    let Path(name) = name?;
    require_known(&api.server, &name)?;
    let scope = Rejudge::Problem(name.clone());
    let queued = api.server.rejudge(&name, scope).await?;
    Ok((StatusCode::ACCEPTED, Json(RejudgeCount { queued })))
}
