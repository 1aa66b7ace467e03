//! A `[[cases]]` entry: how one case is made.

use std::fmt;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::document::Document;
use super::{CaseName, Stamp};
use crate::base::{Digest, Result};

/// How one case is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub name: CaseName,
    pub input: InputRecipe,
    /// An answer that stands in place of the reference's.
    pub answer: Option<Literal>,
}

/// Where a case's input comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum InputRecipe {
    Given(Literal),
    Generated { seed: u64, args: Vec<String> },
    Drawn { seed: u64, size: DrawSize },
}

/// Content that the setter wrote out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Literal {
    Text(String),
    /// A path from the problem's folder.
    File(String),
}

/// How large an input to draw from the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DrawSize {
    Small,
    Medium,
    Large,
}

impl Recipe {
    /// Changes when the entry's meaning does, and not with its layout or its place in the file.
    pub fn stamp(&self) -> Stamp {
        let input = match &self.input {
            InputRecipe::Given(literal) => literal.parts().map(String::from).to_vec(),
            InputRecipe::Generated { seed, args } => {
                [&["args".into(), seed.to_string()], &args[..]].concat()
            }
            InputRecipe::Drawn { seed, size } => {
                vec!["draw".into(), seed.to_string(), size.to_string()]
            }
        };
        let answer = self.answer.iter().flat_map(Literal::parts);
        Digest::keyed("recipe").with_each(input).with_each(answer).finish().into()
    }
}

impl Literal {
    fn parts(&self) -> [&str; 2] {
        match self {
            Self::Text(text) => ["text", text],
            Self::File(path) => ["file", path],
        }
    }

    /// Text in `problem.toml` ends with a line break, whether or not one was typed.
    fn text(mut text: String) -> Self {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        Self::Text(text)
    }

    fn file(path: String) -> Self {
        Self::File(path.replace('\\', "/"))
    }
}

impl fmt::Display for DrawSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The entry as it is written.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[cases]] table")]
pub(super) struct CaseTable {
    pub name: Spanned<CaseName>,
    input: Option<String>,
    args: Option<Vec<Argument>>,
    draw: Option<DrawSize>,
    file: Option<String>,
    seed: Option<Spanned<u64>>,
    answer: Option<String>,
    answer_file: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "an argument must be text or a whole number; put it in quotes")]
enum Argument {
    Text(String),
    Number(i64),
}

impl From<Argument> for String {
    fn from(argument: Argument) -> Self {
        match argument {
            Argument::Text(text) => text,
            Argument::Number(number) => number.to_string(),
        }
    }
}

impl CaseTable {
    pub fn into_recipe(self, document: &Document) -> Result<Recipe> {
        let name = self.name.get_ref();
        let refuse = |cause: &str| document.error_at(&self.name, format!("`{name}` {cause}"));
        let seed = self.seed.as_ref().map_or_else(|| seed_of(name), |seed| *seed.get_ref());
        let mut inputs = [
            self.input.map(Literal::text).map(InputRecipe::Given),
            self.file.map(Literal::file).map(InputRecipe::Given),
            self.args.map(|args| InputRecipe::Generated {
                seed,
                args: args.into_iter().map(String::from).collect(),
            }),
            self.draw.map(|size| InputRecipe::Drawn { seed, size }),
        ]
        .into_iter()
        .flatten();
        let input = match (inputs.next(), inputs.next()) {
            (Some(input), None) => Ok(input),
            (Some(_), Some(_)) => Err(refuse("has more than one input")),
            (None, _) => Err(refuse("has no input")),
        }
        .map_err(|error| error.fix("give it exactly one of `input`, `args`, `draw` and `file`"))?;
        if let (InputRecipe::Given(_), Some(seed)) = (&input, &self.seed) {
            return Err(document
                .error_at(seed, "a seed has no effect on an input that is written out")
                .fix("remove `seed`, or use `args` or `draw`"));
        }
        if self.answer.is_some() && self.answer_file.is_some() {
            return Err(refuse("has two answers").fix("remove `answer` or `answer_file`"));
        }
        let answer = self.answer.map(Literal::text).or(self.answer_file.map(Literal::file));
        Ok(Recipe { name: self.name.into_inner(), input, answer })
    }
}

/// Depends on the name alone. It has 63 bits, so that Java's `long` and C's `atoll` can read it.
fn seed_of(name: &CaseName) -> u64 {
    Stamp::from(Digest::keyed("case seed").with(name.as_str()).finish()).bits() >> 1
}
