//! Rendering results and events for people and for other programs.

pub(crate) mod audit;
pub(crate) mod doctor;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod generate;
pub(crate) mod grade;
pub(crate) mod gradescope;
pub(crate) mod init;
pub(crate) mod judge;
pub(crate) mod junit;
pub(crate) mod list;
mod page;
mod progress;
pub(crate) mod show;
pub(crate) mod snapshot;
pub(crate) mod templates;
pub(crate) mod verify;
pub(crate) mod zip;

use serde::Serialize;

pub(crate) use page::{Page, Span, Tone, WIDTH};
pub(crate) use progress::Progress;

use crate::base::{Error, Fault};

/// The version of the documents that `--json` prints. Keys may be added without a new one.
const SCHEMA: u32 = 1;

/// A JSON document: `schema`, then the keys of `body`.
pub(crate) fn json(body: &impl Serialize) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Document<'a, T> {
        schema: u32,
        #[serde(flatten)]
        body: &'a T,
    }
    serde_json::to_string_pretty(&Document { schema: SCHEMA, body }).map(|text| text + "\n")
}

/// A command as it can be pasted into a shell, whatever its words hold.
pub(crate) fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoted = words.into_iter().map(|word| shlex::try_quote(word).unwrap_or_default());
    quoted.collect::<Vec<_>>().join(" ")
}

pub(crate) fn error_page(error: &Error) -> Page {
    let mut page = Page::default();
    page.item(0, Span::new(Tone::Bad, "error:"), &error.headline());
    if let Some(detail) = error.detail_text() {
        page.block(2, detail);
    }
    if let Some(fix) = error.fix_text() {
        page.item(2, Span::new(Tone::Strong, "fix:"), fix);
    }
    page
}

pub(crate) fn error_document(error: &Error) -> serde_json::Value {
    let fault = match error.fault() {
        Fault::Usage => "usage",
        Fault::Problem => "problem",
        Fault::Harness => "harness",
        Fault::Interrupted => "interrupted",
    };
    serde_json::json!({"error": {
        "fault": fault,
        "message": error.headline(),
        "detail": error.detail_text(),
        "fix": error.fix_text(),
    }})
}
