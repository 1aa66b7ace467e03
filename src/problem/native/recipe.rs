//! A `[[cases]]` entry: how one case is made.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::setup::{self, Content, Literal, Setup, Writes};
use super::{CaseName, Stamp};
use crate::base::{Digest, Result};
use crate::problem::grammar::Size;

/// How one case is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub name: CaseName,
    pub input: InputRecipe,
    /// An answer that stands in place of the reference's.
    pub answer: Option<Literal>,
    pub setup: Setup,
}

/// Where a case's input comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum InputRecipe {
    Given(Literal),
    Generated { seed: u64, args: Vec<String> },
    Drawn { seed: u64, size: Size },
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
        let plain = Digest::keyed("recipe").with_each(input).with_each(answer);
        // Locks that were written before cases had a setup must stay current.
        let is_plain = self.setup == Setup::default();
        if is_plain { plain } else { plain.with_value(&self.setup) }.finish().into()
    }
}

/// The entry as it is written.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[cases]] table")]
pub(super) struct CaseTable {
    pub name: Spanned<CaseName>,
    input: Option<String>,
    args: Option<Vec<Argument>>,
    draw: Option<Size>,
    file: Option<String>,
    seed: Option<Spanned<u64>>,
    answer: Option<String>,
    answer_file: Option<String>,
    call: Option<Spanned<String>>,
    arguments: Option<Spanned<Vec<Argument>>>,
    files: Option<Spanned<BTreeMap<String, Content>>>,
    writes: Option<Spanned<Writes>>,
    #[serde(default)]
    exit_status: u8,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "an argument must be text or a whole number; put it in quotes")]
pub(super) enum Argument {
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
    /// Its call, to point at.
    pub fn call(&self) -> Option<&Spanned<String>> {
        self.call.as_ref()
    }

    /// Takes out the keys that make its setup. With a call, `input` is what the call reads.
    fn take_setup(&mut self, document: &Document) -> Result<Setup> {
        if let Some(call) = self.call.as_ref().filter(|call| call.get_ref().trim().is_empty()) {
            let error = document.error_at(call, "this call is empty");
            return Err(error.fix("write one like `call = \"fib(10)\"`"));
        }
        if let (Some(_), Some(arguments)) = (&self.call, &self.arguments) {
            let error = document.error_at(arguments, "a call has no command line");
            return Err(error.fix("put the arguments in the call itself"));
        }
        let call_stdin = self
            .call
            .as_ref()
            .map(|_| Literal::text(self.input.take().unwrap_or_default()).parts()[1].to_owned());
        let arguments = self.arguments.take().map(Spanned::into_inner).unwrap_or_default();
        Ok(Setup {
            arguments: arguments.into_iter().map(String::from).collect(),
            files: setup::files(self.files.take(), document)?,
            writes: setup::writes(self.writes.take(), document)?,
            exit_status: self.exit_status,
            call_stdin,
        })
    }

    pub fn into_recipe(mut self, document: &Document) -> Result<Recipe> {
        let setup = self.take_setup(document)?;
        let name = self.name.get_ref();
        let refuse = |cause: &str| document.error_at(&self.name, format!("`{name}` {cause}"));
        let seed = self.seed.as_ref().map_or_else(|| seed_of(name), |seed| *seed.get_ref());
        let mut inputs = [
            self.input.map(Literal::text).map(InputRecipe::Given),
            self.file.map(Literal::file).map(InputRecipe::Given),
            self.call.map(Spanned::into_inner).map(Literal::text).map(InputRecipe::Given),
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
            (None, _) if setup != Setup::default() => {
                Ok(InputRecipe::Given(Literal::text("".into())))
            }
            (None, _) => Err(refuse("has no input")),
        }
        .map_err(|error| {
            error.fix("give it exactly one of `input`, `args`, `draw`, `file` and `call`")
        })?;
        if let (InputRecipe::Given(_), Some(seed)) = (&input, &self.seed) {
            return Err(document
                .error_at(seed, "a seed has no effect on an input that is written out")
                .fix("remove `seed`, or use `args` or `draw`"));
        }
        if self.answer.is_some() && self.answer_file.is_some() {
            return Err(refuse("has two answers").fix("remove `answer` or `answer_file`"));
        }
        let answer = self.answer.map(Literal::text).or(self.answer_file.map(Literal::file));
        Ok(Recipe { name: self.name.into_inner(), input, answer, setup })
    }
}

/// Depends on the name alone. It has 63 bits, so that Java's `long` and C's `atoll` can read it.
fn seed_of(name: &CaseName) -> u64 {
    Stamp::from(Digest::keyed("case seed").with(name.as_str()).finish()).bits() >> 1
}
