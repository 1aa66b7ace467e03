//! Filling in the pages' templates. Each page is one file that loads nothing.

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

use super::overview::Overview;
use super::work::{Outcome, Work};
use crate::base::{Digest, Error, Result, text};
use crate::report::templates;
use crate::tasks::feedback::Feedback;
use crate::tasks::grade::{Class, Student};

/// The rules that [`Pages::outcome`] needs.
pub(crate) const STYLE: &str = include_str!("pages/common.css");

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("pages/", $name)))),*] };
}

const TEMPLATES: [(&str, &str); 7] = embedded![
    "base.html",
    "feedback.html",
    "index.html",
    "outcome.html",
    "parts.html",
    "work.html",
    "index.css"
];

/// The templates, ready to fill in.
pub(crate) struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Self> {
        let mut environment =
            templates::environment(TEMPLATES.into_iter().chain([("common.css", STYLE)]))?;
        environment.add_global("script", include_str!("pages/index.js"));
        environment.add_filter("head", |whole: &str| text::head(whole.as_bytes(), 24, 200));
        Ok(Self(environment))
    }

    /// The teacher's report. A server gives the `nonce` of its own content security policy.
    pub fn index(&self, class: &Class, nonce: Option<&str>) -> Result<String> {
        self.render("index.html", Overview::of(class).map_err(Error::harness)?, nonce)
    }

    /// The page that is handed to a student.
    pub fn feedback(&self, student: &Student, class: &Class) -> Result<String> {
        self.render("feedback.html", Work::of(student, class, class.settings.disclosure()), None)
    }

    /// One result's cases, failures and findings, to go inside a `.card` of another page.
    pub fn outcome(&self, feedback: &Feedback) -> Result<String> {
        self.render("outcome.html", Outcome::of(feedback.clone()), Some(""))
    }

    fn render(&self, template: &str, page: impl Serialize, nonce: Option<&str>) -> Result<String> {
        // Only our own style and script carry the nonce. As a digest of the content it is the same
        // on every run, yet nothing in the content can contain it.
        let nonce = match nonce {
            Some(nonce) => nonce.to_owned(),
            None => {
                format!("{:.32}", Digest::of(serde_json::to_vec(&page).map_err(Error::harness)?))
            }
        };
        let context = context! { page => Serde(page), nonce };
        let filled = self.0.get_template(template).and_then(|template| template.render(context));
        filled.map_err(Error::harness)
    }
}
