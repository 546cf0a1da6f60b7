//! The HTTP API. `openapi.json` describes it.

mod events;
mod intake;
mod problems;
mod refusal;
mod submissions;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use subtle::ConstantTimeEq;

use super::desk::Desk;
use super::locked;
use refusal::{Code, Refusal};

const HEALTH: &str = "/healthz";

pub(super) struct Api {
    pub desk: Arc<Desk>,
    /// Comparing hashes hides the token's length too.
    pub token: blake3::Hash,
    pub largest_source: u64,
    pub longest_queue: u32,
}

type Shared = State<Arc<Api>>;

pub(super) fn router(api: Api) -> Router {
    let api = Arc::new(api);
    let routes = Router::new()
        .route(HEALTH, get(health))
        .route("/metrics", get(metrics))
        .route("/openapi.json", get(document))
        .route("/v1/problems", get(problems::list))
        .route("/v1/problems/{name}/rejudge", post(problems::rejudge))
        .route(
            "/v1/submissions",
            get(submissions::list).post(intake::submit),
        )
        .route("/v1/submissions/{id}", get(submissions::show))
        .route("/v1/submissions/{id}/events", get(events::follow))
        .route("/v1/submissions/{id}/rejudge", post(submissions::rejudge))
        .fallback(async || {
            Refusal::new(
                Code::NotFound,
                "there is no such path; /openapi.json lists them",
            )
        })
        .method_not_allowed_fallback(async || {
            Refusal::new(
                Code::WrongMethod,
                "the Allow header lists this path's methods",
            )
        });
    routes
        .layer(middleware::from_fn_with_state(api.clone(), guard))
        .with_state(api)
}

/// Checks the token before anything else is read, and keeps count of errors.
async fn guard(State(api): Shared, request: Request, next: Next) -> Response {
    let allowed = request.uri().path() == HEALTH
        || bearer(request.headers()).is_some_and(|token| {
            blake3::hash(token)
                .as_bytes()
                .ct_eq(api.token.as_bytes())
                .into()
        });
    let response = match allowed {
        true => next.run(request).await,
        false => Refusal::new(
            Code::Unauthorized,
            "send the server's token as `Authorization: Bearer TOKEN`",
        )
        .into_response(),
    };
    if let Some(refusal) = response.extensions().get::<Refusal>() {
        *locked(&api.desk.metrics)
            .refused
            .entry(refusal.code.parts().1)
            .or_default() += 1;
        refusal.cause.as_ref().inspect(|cause| api.desk.warn(cause));
    }
    response
}

fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, token) = headers
        .get(header::AUTHORIZATION)?
        .as_bytes()
        .split_at_checked("bearer ".len())?;
    scheme
        .eq_ignore_ascii_case(b"bearer ")
        .then(|| token.trim_ascii())
}

async fn health(State(api): Shared) -> Result<Json<Value>, Refusal> {
    api.desk.store.check().await?;
    Ok(Json(json!({"status": "ok"})))
}

async fn metrics(State(api): Shared) -> Result<impl IntoResponse, Refusal> {
    let backlog = api.desk.store.backlog().await?;
    let text = locked(&api.desk.metrics).render(&backlog);
    Ok((
        [(
            header::CONTENT_TYPE,
            "text/plain; version=0.0.4; charset=utf-8",
        )],
        text,
    ))
}

async fn document() -> impl IntoResponse {
    (
        [(header::CONTENT_TYPE, "application/json")],
        include_str!("openapi.json"),
    )
}
