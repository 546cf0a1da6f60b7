//! Every error that the API returns, as JSON.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::base::error::Error;
use crate::base::printable;

const RETRY_AFTER_SECONDS: u32 = 5;
/// A message may quote the request, which may be large.
const MAX_MESSAGE_BYTES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ErrorCode {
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

impl ErrorCode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::Unauthorized => "unauthorized",
            Self::NotFound => "not_found",
            Self::UnknownProblem => "unknown_problem",
            Self::WrongMethod => "wrong_method",
            Self::TooSlow => "too_slow",
            Self::KeyReused => "key_reused",
            Self::TooLarge => "too_large",
            Self::Unusable => "unusable",
            Self::QueueFull => "queue_full",
            Self::Internal => "internal",
        }
    }

    fn status(self) -> StatusCode {
        match self {
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::NotFound | Self::UnknownProblem => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::KeyReused => StatusCode::CONFLICT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Unusable => StatusCode::UNPROCESSABLE_ENTITY,
            Self::QueueFull => StatusCode::TOO_MANY_REQUESTS,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct ApiError {
    pub code: ErrorCode,
    message: String,
    /// This goes to the log, and never to the client.
    pub cause: Option<Error>,
}

#[derive(Serialize)]
struct ErrorBody<'a> {
    error: &'a str,
    code: &'static str,
}

impl ApiError {
    pub fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self {
            code,
            message: printable::head(message.to_string().as_bytes(), MAX_MESSAGE_BYTES),
            cause: None,
        }
    }

    pub fn no_submission(id: &str) -> Self {
        let message = format!("there is no submission `{id}`");
        Self::new(ErrorCode::NotFound, message)
    }
}

impl From<Error> for ApiError {
    fn from(cause: Error) -> Self {
        Self {
            cause: Some(cause),
            ..Self::new(ErrorCode::Internal, "the server failed; its log says why")
        }
    }
}

impl From<PathRejection> for ApiError {
    fn from(rejection: PathRejection) -> Self {
        Self::new(ErrorCode::NotFound, rejection.body_text())
    }
}

impl From<QueryRejection> for ApiError {
    fn from(rejection: QueryRejection) -> Self {
        Self::new(ErrorCode::Malformed, rejection.body_text())
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let body = ErrorBody {
            error: &self.message,
            code: self.code.name(),
        };
        let mut response = (self.code.status(), Json(body)).into_response();
        let headers = response.headers_mut();
        if self.code == ErrorCode::Unauthorized {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        } else if self.code == ErrorCode::QueueFull {
            headers.insert(header::RETRY_AFTER, RETRY_AFTER_SECONDS.into());
        }
        // The middleware finds the error here, to count it and to log its cause.
        response.extensions_mut().insert(self);
        response
    }
}
