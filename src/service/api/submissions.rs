//! Reading and rejudging submissions.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Serialize;

use super::SharedState;
use super::error::{ApiError, ErrorCode};
use crate::service::state::ServerState;
use crate::service::store::{Filter, Rejudge, SubmissionRecord};

const DEFAULT_PAGE_SIZE: u32 = 100;
const MAX_PAGE_SIZE: u32 = 1000;

#[derive(Serialize)]
pub(super) struct SubmissionPage {
    submissions: Vec<SubmissionRecord>,
    /// The value of `after` for the next page, if there is one.
    next: Option<String>,
}

#[derive(Serialize)]
pub(super) struct AcceptedSubmission {
    pub id: String,
}

pub(super) async fn find(server: &ServerState, id: &str) -> Result<SubmissionRecord, ApiError> {
    let record = server.store.find(id.to_owned()).await?;
    record.ok_or_else(|| ApiError::no_submission(id))
}

pub(super) async fn show(
    State(api): SharedState,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<SubmissionRecord>, ApiError> {
    let Path(id) = id?;
    Ok(Json(find(&api.server, &id).await?))
}

pub(super) async fn list(
    State(api): SharedState,
    filter: Result<Query<Filter>, QueryRejection>,
) -> Result<Json<SubmissionPage>, ApiError> {
    let Query(filter) = filter?;
    let limit = filter.limit.unwrap_or(DEFAULT_PAGE_SIZE);
    if !(1..=MAX_PAGE_SIZE).contains(&limit) {
        let message = format!("`limit` is out of range; use 1 to {MAX_PAGE_SIZE}");
        return Err(ApiError::new(ErrorCode::Malformed, message));
    }
    let after = filter.after.clone().unwrap_or_default();
    // One more row than the page holds shows whether there is a next page.
    let Some(mut submissions) = api.server.store.list(filter, limit + 1).await? else {
        return Err(ApiError::no_submission(&after));
    };
    let mut next = None;
    if submissions.len() > limit as usize {
        submissions.truncate(limit as usize);
        next = submissions.last().map(|last| last.id.clone());
    }
    Ok(Json(SubmissionPage { submissions, next }))
}

pub(super) async fn rejudge(
    State(api): SharedState,
    id: Result<Path<String>, PathRejection>,
) -> Result<(StatusCode, Json<AcceptedSubmission>), ApiError> {
    let Path(id) = id?;
    let SubmissionRecord { id, problem, .. } = find(&api.server, &id).await?;
    let scope = Rejudge::Submission(id.clone());
    api.server.rejudge(&problem, scope).await?;
    Ok((StatusCode::ACCEPTED, Json(AcceptedSubmission { id })))
}
