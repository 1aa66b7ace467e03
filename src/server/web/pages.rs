//! The templates, the style and the scripts. Nothing is loaded from anywhere else.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, IntoResponse};

use minijinja::value::Serde;
use minijinja::{Environment, context};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::refusal::{Answer, Refusal};
use crate::base::{Digest, Error, Result};
use crate::report;
use crate::report::templates;

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("pages/", $name)))),*] };
}

const TEMPLATES: &[(&str, &str)] = embedded![
    "base.html",
    "class.html",
    "home.html",
    "parts.html",
    "problem.html",
    "queue.html",
    "refusal.html",
    "rejudge.html",
    "signin.html",
    "student.html",
    "submission.html"
];
const ASSETS: &[(&str, &str)] = embedded![
    "common.js",
    "editor.js",
    "icon.svg",
    "live.js",
    "progress.js",
    "signin.js",
    "site.css"
];

/// Part of each asset's address, so that browsers may keep them until the server is upgraded.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let texts = ASSETS.iter().map(|&(_, text)| text).chain([report::grade::STYLE]);
    format!("{:.12}", Digest::keyed("assets").with_each(texts).finish())
});

pub(super) struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Self> {
        let mut environment = templates::environment(TEMPLATES.iter().copied())?;
        environment.add_filter("url", |text: &str| in_url(text));
        environment.add_function("asset", |name: &str| format!("/assets/{}/{name}", *VERSION));
        Ok(Self(environment))
    }

    /// Whatever `page` holds is escaped, unless the template says that it is HTML already.
    pub fn render(&self, template: &str, page: serde_json::Value) -> Result<Html<String>> {
        let context = context! { page => Serde(page) };
        let filled = self.0.get_template(template).and_then(|template| template.render(context));
        filled.map(Html).map_err(Error::harness)
    }
}

/// Text as one part of a path, or one value of a query.
pub(super) fn in_url(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// A JSON document as `--json` would print it.
pub(super) fn json(document: &impl Serialize) -> Answer {
    let text = report::json(document).map_err(Error::harness)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], text).into_response())
}

pub(super) async fn asset(Path((version, name)): Path<(String, String)>) -> Answer {
    let &(_, text) =
        ASSETS.iter().find(|(known, _)| *known == name).ok_or(Refusal::missing("file"))?;
    let (media_type, text) = match name.rsplit('.').next() {
        Some("css") => ("text/css; charset=utf-8", format!("{}\n{text}", report::grade::STYLE)),
        Some("js") => ("text/javascript; charset=utf-8", text.to_owned()),
        _ => ("image/svg+xml", text.to_owned()),
    };
    let life = if version == *VERSION { "max-age=31536000, immutable" } else { "no-store" };
    Ok(([(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, life)], text).into_response())
}
