//! Filling in the pages' templates. Each page is one file that loads nothing.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, context};
use serde::Serialize;

use super::overview::Overview;
use super::work::{Reader, Work};
use crate::base::{Digest, Error, Result};
use crate::tasks::grade::{Class, Student};

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("pages/", $name)))),*] };
}

const TEMPLATES: [(&str, &str); 7] = embedded![
    "base.html",
    "feedback.html",
    "index.html",
    "work.html",
    "common.css",
    "index.css",
    "index.js"
];

pub(super) struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Self> {
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
        environment.set_syntax(syntax.map_err(Error::harness)?);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_debug(false);
        for (name, text) in TEMPLATES {
            environment.add_template(name, text).map_err(Error::harness)?;
        }
        Ok(Self(environment))
    }

    pub fn index(&self, class: &Class) -> Result<Vec<u8>> {
        self.render("index.html", Overview::of(class).map_err(Error::harness)?)
    }

    pub fn feedback(&self, student: &Student, class: &Class) -> Result<Vec<u8>> {
        self.render("feedback.html", Work::of(student, class, Reader::Student))
    }

    fn render(&self, template: &str, page: impl Serialize) -> Result<Vec<u8>> {
        // Only our own style and script carry the nonce. As a digest of the content it is the same
        // on every run, yet nothing in the content can contain it.
        let digest = Digest::of(serde_json::to_vec(&page).map_err(Error::harness)?);
        let context = context! { page => Serde(page), nonce => format!("{digest:.32}") };
        let filled = self.0.get_template(template).and_then(|template| template.render(context));
        filled.map(String::into_bytes).map_err(Error::harness)
    }
}
