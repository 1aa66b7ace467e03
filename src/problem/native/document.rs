//! Reading a versioned TOML file, with errors that point at the line and suggest the right key.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, Deserializer, ValueDeserializer};

use crate::base::{Error, Result, closest, files};

/// What is known of a kind of file, beyond its type.
pub(crate) struct Schema {
    pub version: u32,
    /// Tables with their keys, to say where a key that is out of place belongs.
    pub tables: &'static [(&'static str, &'static [&'static str])],
    /// The fix for every mistake, in a file that nobody should mend by hand.
    pub repair: Option<&'static str>,
}

/// The text of a TOML file, kept so that later errors can quote it.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), text: files::read_text(path)? })
    }

    pub fn parse<T: DeserializeOwned>(&self, schema: &Schema) -> Result<T> {
        self.parse_versioned(schema, true)
    }

    /// Like [`Self::parse`], but a file that states no version has the schema's.
    pub fn parse_with_optional_version<T: DeserializeOwned>(&self, schema: &Schema) -> Result<T> {
        self.parse_versioned(schema, false)
    }

    /// The version is checked first, since a newer file may have keys that are unknown here.
    fn parse_versioned<T: DeserializeOwned>(
        &self,
        schema: &Schema,
        is_required: bool,
    ) -> Result<T> {
        let version = schema.version;
        let explain = |error| self.explain(&error, schema);
        let restate = format!("make `version = {version}` its first line");
        let restate = schema.repair.unwrap_or(&restate);
        let mut table = DeTable::parse(&self.text).map_err(explain)?;
        let Some(stated) = table.get_mut().remove("version") else {
            if !is_required {
                return T::deserialize(Deserializer::from(table)).map_err(explain);
            }
            return Err(Error::problem("it states no version").in_file(&self.path).fix(restate));
        };
        let stated =
            Spanned::<u32>::deserialize(ValueDeserializer::from(stated)).map_err(explain)?;
        match *stated.get_ref() {
            found if found == version => T::deserialize(Deserializer::from(table)).map_err(explain),
            found if found > version => Err(self
                .error_at(&stated, format!("version {found} is newer than this kibitzer reads"))
                .fix(format!("upgrade kibitzer; this one reads version {version}"))),
            found => {
                Err(self.error_at(&stated, format!("there is no version {found}")).fix(restate))
            }
        }
    }

    pub fn error_at<T>(&self, value: &Spanned<T>, cause: impl std::fmt::Display) -> Error {
        Error::problem(cause).in_file(&self.path).at(self.text.as_bytes(), value.span().start)
    }

    fn explain(&self, error: &toml::de::Error, schema: &Schema) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let (cause, fix) = reword(error.message(), schema);
        let rest_of_line = self.text.get(offset..).and_then(|rest| rest.lines().next());
        let fix = (schema.repair.map(String::from))
            .or(fix)
            .or_else(|| retype(rest_of_line?))
            .unwrap_or_else(|| "correct that line".into());
        Error::problem(cause).in_file(&self.path).at(self.text.as_bytes(), offset).fix(fix)
    }
}

/// The fix for what a word processor or a web page puts in place of a quote or a space.
fn retype(text: &str) -> Option<String> {
    let stray = text.matches(|c| "“”‘’\u{a0}\u{3000}＝，".contains(c)).next()?;
    Some(format!("retype `{}` as plain ASCII", crate::base::text::visible(stray)))
}

/// serde's message as a cause and a fix, in the words of someone who edits the file.
fn reword(message: &str, schema: &Schema) -> (String, Option<String>) {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let word = quoted.next().unwrap_or_default();
    let known: Vec<_> = quoted.collect();
    if message.starts_with("unknown field") {
        let fix = relocate(word, &known, schema).unwrap_or_else(|| suggest(word, &known));
        (format!("unknown key `{word}`"), Some(fix))
    } else if message.starts_with("unknown variant") {
        (format!("unknown value `{word}`"), Some(suggest(word, &known)))
    } else if message.starts_with("missing field") {
        (format!("the key `{word}` is missing"), Some(format!("add `{word} = ...` here")))
    } else if message.starts_with("missing escaped value") {
        let fix = "write `/` in a path, and `\\\\` for a backslash itself";
        ("this backslash starts no escape".into(), Some(fix.into()))
    } else if message.starts_with("cannot recurse") {
        ("this is nested too deeply".into(), None)
    } else if message == "invalid type: map, expected a sequence" {
        (
            "this is one table, not a list".into(),
            Some("head each entry with [[two brackets]]".into()),
        )
    } else {
        let plain = message
            .replace("expected a sequence", "expected a list in [brackets]")
            .replace("expected a string", "expected text in quotes")
            .replace("expected a boolean", "expected true or false")
            .replace("expected f64", "expected a number")
            .replace("expected u8", "expected a whole number from 0 to 255")
            .replace("expected a map", "expected a table in {braces}")
            .replace("expected u32", "expected a whole number")
            .replace("expected u64", "expected a whole number");
        match plain.split_once("; ") {
            Some((cause, fix)) => (cause.into(), Some(fix.into())),
            None => (plain, None),
        }
    }
}

/// The fix for a key of another table than the one whose keys are `known`.
fn relocate(word: &str, known: &[&str], schema: &Schema) -> Option<String> {
    schema.tables.iter().find_map(|(table, keys)| {
        let key = keys.iter().find(|&key| word.starts_with(key) && !known.contains(key))?;
        Some(format!("`{key}` belongs {table}"))
    })
}

/// The fix for a word that is none of the `known` ones.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    let word = word.to_lowercase();
    let overlapping = || known.iter().copied().find(|k| word.contains(k) || k.ends_with(&word));
    match closest(&word, known.iter().copied()).or_else(overlapping) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("here it can be one of: {}", known.join(", ")),
    }
}
