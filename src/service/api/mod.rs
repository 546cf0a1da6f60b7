//! The HTTP API. `openapi.json` describes it.

mod error;
mod events;
mod problems;
mod submissions;
mod submit;

use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Serialize;
use subtle::ConstantTimeEq;

use super::connections::Connection;
use super::runtime::lock;
use super::state::ServerState;
use error::{ApiError, ErrorCode};

const HEALTH_PATH: &str = "/healthz";
const BEARER_PREFIX: &[u8] = b"bearer ";

pub(super) struct ApiState {
    pub server: Arc<ServerState>,
    /// Comparing hashes in constant time hides the token's length as well as its bytes.
    pub token_hash: blake3::Hash,
    pub max_source: u64,
    pub max_queue: u32,
}

type SharedState = State<Arc<ApiState>>;

#[derive(Serialize)]
struct Health {
    status: &'static str,
}

pub(super) fn router(api: ApiState) -> Router {
    let api = Arc::new(api);
    Router::new()
        .route(HEALTH_PATH, get(health))
        .route("/metrics", get(metrics))
        .route("/openapi.json", get(openapi))
        .route("/v1/problems", get(problems::list))
        .route("/v1/problems/{name}/rejudge", post(problems::rejudge))
        .route(
            "/v1/submissions",
            get(submissions::list).post(submit::submit),
        )
        .route("/v1/submissions/{id}", get(submissions::show))
        .route("/v1/submissions/{id}/events", get(events::follow))
        .route("/v1/submissions/{id}/rejudge", post(submissions::rejudge))
        .fallback(unknown_path)
        .method_not_allowed_fallback(wrong_method)
        .layer(middleware::from_fn_with_state(api.clone(), guard))
        .with_state(api)
}

/// Checks the token before anything else is read, and counts and logs errors.
async fn guard(
    State(api): SharedState,
    ConnectInfo(connection): ConnectInfo<Connection>,
    request: Request,
    next: Next,
) -> Response {
    let _busy = connection.busy();
    let is_public = request.uri().path() == HEALTH_PATH;
    let response = if is_public || has_token(request.headers(), &api.token_hash) {
        next.run(request).await
    } else {
        let message = "send the server's token as `Authorization: Bearer TOKEN`";
        ApiError::new(ErrorCode::Unauthorized, message).into_response()
    };
    if let Some(error) = response.extensions().get::<ApiError>() {
        record_error(&api.server, error);
    }
    response
}

fn has_token(headers: &HeaderMap, expected: &blake3::Hash) -> bool {
    let Some(token) = bearer_token(headers) else {
        return false;
    };
    let actual = blake3::hash(token);
    actual.as_bytes().ct_eq(expected.as_bytes()).into()
}

fn bearer_token(headers: &HeaderMap) -> Option<&[u8]> {
    let value = headers.get(header::AUTHORIZATION)?.as_bytes();
    let (scheme, token) = value.split_at_checked(BEARER_PREFIX.len())?;
    if !scheme.eq_ignore_ascii_case(BEARER_PREFIX) {
        return None;
    }
    Some(token.trim_ascii())
}

fn record_error(server: &ServerState, error: &ApiError) {
    if let Some(cause) = &error.cause {
        server.warn(cause);
    }
    let mut metrics = lock(&server.metrics);
    *metrics.errors_by_code.entry(error.code.name()).or_default() += 1;
}

async fn health(State(api): SharedState) -> Result<Json<Health>, ApiError> {
    api.server.store.check().await?;
    Ok(Json(Health { status: "ok" }))
}

async fn metrics(State(api): SharedState) -> Result<impl IntoResponse, ApiError> {
    let backlog = api.server.store.backlog().await?;
    let text = lock(&api.server.metrics).render(&backlog);
    let content_type = "text/plain; version=0.0.4; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, content_type)], text))
}

async fn openapi() -> impl IntoResponse {
    let headers = [(header::CONTENT_TYPE, "application/json")];
    (headers, include_str!("openapi.json"))
}

async fn unknown_path() -> ApiError {
    let message = "there is no such path; /openapi.json lists them";
    ApiError::new(ErrorCode::NotFound, message)
}

async fn wrong_method() -> ApiError {
    let message = "this method is not allowed here; the Allow header lists the allowed methods";
    ApiError::new(ErrorCode::WrongMethod, message)
}
