//! Every error that the API gives, as JSON.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::base::error::Error;
use crate::base::printable;

const RETRY_AFTER_SECONDS: u32 = 5;
/// A message may quote the request, which may be large.
const LONGEST_MESSAGE: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Code {
    Malformed,
    Unauthorized,
    NotFound,
    UnknownProblem,
    WrongMethod,
    TooSlow,
    KeyReused,
    TooLarge,
    Unusable,
    QueueFull,
    Internal,
}

impl Code {
    pub fn parts(self) -> (StatusCode, &'static str) {
        match self {
            Self::Malformed => (StatusCode::BAD_REQUEST, "malformed"),
            Self::Unauthorized => (StatusCode::UNAUTHORIZED, "unauthorized"),
            Self::NotFound => (StatusCode::NOT_FOUND, "not_found"),
            Self::UnknownProblem => (StatusCode::NOT_FOUND, "unknown_problem"),
            Self::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, "wrong_method"),
            Self::TooSlow => (StatusCode::REQUEST_TIMEOUT, "too_slow"),
            Self::KeyReused => (StatusCode::CONFLICT, "key_reused"),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Self::Unusable => (StatusCode::UNPROCESSABLE_ENTITY, "unusable"),
            Self::QueueFull => (StatusCode::TOO_MANY_REQUESTS, "queue_full"),
            Self::Internal => (StatusCode::INTERNAL_SERVER_ERROR, "internal"),
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Refusal {
    pub code: Code,
    message: String,
    /// For the log alone.
    pub cause: Option<Error>,
}

impl Refusal {
    pub fn new(code: Code, message: impl ToString) -> Self {
        Self {
            code,
            message: printable::head(message.to_string().as_bytes(), LONGEST_MESSAGE),
            cause: None,
        }
    }

    pub fn no_submission(id: &str) -> Self {
        Self::new(Code::NotFound, format!("there is no submission `{id}`"))
    }
}

impl From<Error> for Refusal {
    fn from(cause: Error) -> Self {
        Self {
            cause: Some(cause),
            ..Self::new(Code::Internal, "the server failed; its log says why")
        }
    }
}

impl From<PathRejection> for Refusal {
    fn from(rejection: PathRejection) -> Self {
        Self::new(Code::NotFound, rejection.body_text())
    }
}

impl From<QueryRejection> for Refusal {
    fn from(rejection: QueryRejection) -> Self {
        Self::new(Code::Malformed, rejection.body_text())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, code) = self.code.parts();
        let mut response =
            (status, Json(json!({"error": self.message, "code": code}))).into_response();
        response.headers_mut().extend(match self.code {
            Code::Unauthorized => {
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            Code::QueueFull => Some((header::RETRY_AFTER, RETRY_AFTER_SECONDS.into())),
            _ => None,
        });
        response.extensions_mut().insert(self);
        response
    }
}
