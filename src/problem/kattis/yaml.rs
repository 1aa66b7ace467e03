//! Reading a package's YAML files, whose values come in several shapes.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::base::{Error, Result, closest, files};
use crate::problem::{Constants, Problem};

/// The file that describes the problem as a whole.
pub(super) const METADATA: &str = "problem.yaml";

/// Reads a file, or gives the default if it is missing or empty.
pub(super) fn read<T: DeserializeOwned + Default>(path: &Path, constants: &Constants) -> Result<T> {
    if !path.exists() {
        let misnamed = path.with_extension("yml");
        if misnamed.exists() {
            let error = Error::problem("judges read only `.yaml` files").in_file(misnamed);
            return Err(error.fix("rename it"));
        }
        return Ok(T::default());
    }
    let text = files::read_text(path)?;
    let text = constants.apply(&text);
    let parsed = serde_saphyr::from_str::<Option<T>>(&text);
    parsed.map(Option::unwrap_or_default).map_err(|error| located(&error, &text).in_file(path))
}

fn located(error: &serde_saphyr::Error, text: &str) -> Error {
    let message = error.without_snippet().to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let report =
        Error::problem(cause).fix("mend it as the Kattis problem package format describes");
    let Some(place) = error.location() else { return report };
    let lines = text.split_inclusive('\n').take(place.line().saturating_sub(1) as usize);
    let start: usize = lines.map(str::len).sum();
    let before = text[start..].chars().take(place.column().saturating_sub(1) as usize);
    report.at(text.as_bytes(), start + before.map(char::len_utf8).sum::<usize>())
}

/// The keys of a map that have no field of their own.
#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct OtherKeys(BTreeMap<String, IgnoredAny>);

impl OtherKeys {
    /// The first that is among `known`.
    pub fn any_of(&self, known: &str) -> Option<&str> {
        self.0.keys().map(String::as_str).find(|key| known.split(' ').any(|known| known == *key))
    }

    /// A misspelling of a key in `known` is an error, since it could change verdicts. Any other
    /// key is probably another judge's extension, and is named as skipped.
    pub fn check(&self, known: &str, path: &Path, problem: &mut Problem) -> Result<()> {
        for key in self.0.keys().filter(|key| !known.split(' ').any(|known| known == *key)) {
            if let Some(meant) = closest(key, known.split(' ')) {
                return Err(Error::problem(format!("unknown key `{key}`"))
                    .in_file(path)
                    .fix(format!("did you mean `{meant}`?")));
            }
            problem.skip(path, format!("the key `{key}` is not supported"));
        }
        Ok(())
    }
}

/// A value that may be written in more than one shape.
#[derive(Clone, Debug)]
pub(super) enum Loose {
    Text(String),
    List(Vec<String>),
    Map(BTreeMap<String, Loose>),
}

impl Loose {
    /// The items of a list, or the words of a text.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Text(text) => text.split_whitespace().map(str::to_owned).collect(),
            Self::List(items) => items.clone(),
            Self::Map(_) => Vec::new(),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Map(map) = self { map.get(key) } else { None }
    }
}

/// The words of a value that may be absent.
pub(super) fn words(value: &Option<Loose>) -> Vec<String> {
    value.as_ref().map(Loose::words).unwrap_or_default()
}

impl<'de> Deserialize<'de> for Loose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LooseVisitor)
    }
}

/// Written by hand so that a list's items keep their spelling: `1e-6` and `007` are arguments.
struct LooseVisitor;

macro_rules! visit_as_text {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E>(self, value: $kind) -> Result<Loose, E> {
            Ok(Loose::Text(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for LooseVisitor {
    type Value = Loose;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a text, a list or a map")
    }

    visit_as_text!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64);

    fn visit_f64<E>(self, value: f64) -> Result<Loose, E> {
        // `Debug` keeps the point in `2.0`, which a program that gets it as a constant may need.
        Ok(Loose::Text(format!("{value:?}")))
    }

    fn visit_unit<E>(self) -> Result<Loose, E> {
        Ok(Loose::Text(String::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Loose, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Loose::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Loose, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Loose::Map)
    }
}
