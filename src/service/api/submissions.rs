//! Reading and rejudging submissions.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::{Code, Refusal, Shared};
use crate::service::desk::Desk;
use crate::service::store::{Filter, Record, Rejudge};

const USUAL_PAGE: u32 = 100;
const LARGEST_PAGE: u32 = 1000;

pub(super) async fn find(desk: &Desk, id: &str) -> Result<Record, Refusal> {
    desk.store
        .find(id.to_owned())
        .await?
        .ok_or_else(|| Refusal::no_submission(id))
}

pub(super) async fn show(
    State(api): Shared,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Record>, Refusal> {
    find(&api.desk, &id?).await.map(Json)
}

pub(super) async fn list(
    State(api): Shared,
    filter: Result<Query<Filter>, QueryRejection>,
) -> Result<Json<Value>, Refusal> {
    let Query(filter) = filter?;
    let (limit, after) = (
        filter.limit.unwrap_or(USUAL_PAGE),
        filter.after.clone().unwrap_or_default(),
    );
    if !(1..=LARGEST_PAGE).contains(&limit) {
        return Err(Refusal::new(
            Code::Malformed,
            format!("`limit` is out of range; use 1 to {LARGEST_PAGE}"),
        ));
    }
    let mut page = api
        .desk
        .store
        .list(filter, limit + 1)
        .await?
        .ok_or_else(|| Refusal::no_submission(&after))?;
    let has_more = page.len() > limit as usize;
    page.truncate(limit as usize);
    let next = page.last().filter(|_| has_more).map(|last| &last.id);
    Ok(Json(json!({"submissions": page, "next": next})))
}

pub(super) async fn rejudge(
    State(api): Shared,
    id: Result<Path<String>, PathRejection>,
) -> Result<(StatusCode, Json<Value>), Refusal> {
    let Record { id, problem, .. } = find(&api.desk, &id?).await?;
    api.desk
        .rejudge(&problem, Rejudge::Submission(id.clone()))
        .await?;
    Ok((StatusCode::ACCEPTED, Json(json!({"id": id}))))
}
