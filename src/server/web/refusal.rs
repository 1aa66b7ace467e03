//! Saying no: a status, with an error in the shape that `--json` gives it.

use std::fmt::Display;
use std::time::Duration;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::base::{Error, Fault};

pub(super) type Answer<T = Response> = Result<T, Refusal>;

#[derive(Clone)]
pub(super) struct Refusal {
    pub status: StatusCode,
    pub error: Error,
    pub retry_after: Option<Duration>,
    /// What the operator is told in place of the user, since it may name files.
    pub logged: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        let error =
            if status.is_server_error() { Error::harness(cause) } else { Error::usage(cause) };
        Self { status, error, retry_after: None, logged: None }
    }

    pub fn malformed(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    /// For an error that is about the user's own request, and may be shown whole.
    pub fn shown(error: Error) -> Self {
        Self { error, ..Self::malformed("") }
    }

    pub fn forbidden(cause: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, cause)
    }

    /// Also the answer for what exists and may not be seen, so that the two cannot be told apart.
    pub fn missing(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    pub fn too_large(what: &str, limit: impl Display) -> Self {
        Self::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("{what} is larger than the limit of {limit}"),
        )
        .fix("leave out what is not needed, such as built programs and data")
    }

    pub fn too_many(cause: impl Display, wait: Duration) -> Self {
        let seconds = wait.as_secs() + 1;
        let retry_after = Some(Duration::from_secs(seconds));
        Self { retry_after, ..Self::new(StatusCode::TOO_MANY_REQUESTS, cause) }
            .fix(format!("try again in {seconds} s"))
    }

    pub fn unavailable(cause: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, cause)
            .fix("try again later, and tell your teacher if it goes on")
    }

    pub fn fix(self, fix: impl Display) -> Self {
        Self { error: self.error.fix(fix), ..self }
    }
}

/// An error that no handler expected is the server's own.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let cause = match error.fault() {
            Fault::Interrupted => "the server is shutting down",
            _ if error.headline().ends_with(crate::server::store::DISK_FULL) => {
                "the server's disk is full, so this was not recorded"
            }
            _ => "the server failed, and nothing was changed",
        };
        Self { logged: Some(error.headline()), ..Self::unavailable(cause) }
    }
}

/// The body is written by the outermost guard, which knows whether a page or JSON is wanted.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}
