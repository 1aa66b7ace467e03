//! `problem.yaml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::languages::language_id;
use super::limits::{self, LimitKeys};
use super::yaml::{self, Loose, OtherKeys, words};
use crate::base::{Error, Result};
use crate::problem::{Constants, Format, Problem};

const KEYS: &str = "problem_format_version type name validation validator_flags grading scoring \
    limits languages constants uuid version author credits source source_url license rights_owner \
    embargo_until keywords allow_file_writing";
const KINDS: [&str; 8] = [
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "submit-answer",
    "default",
    "custom",
    "score",
];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Metadata {
    name: Option<Loose>,
    source: Option<serde_json::Value>,
    #[serde(rename = "type")]
    kind: Option<Loose>,
    validation: Option<Loose>,
    pub validator_flags: Option<Loose>,
    #[serde(alias = "scoring")]
    grading: Option<Loose>,
    #[serde(deserialize_with = "or_default")]
    pub limits: LimitKeys,
    languages: Option<Loose>,
    constants: Option<BTreeMap<String, Loose>>,
    #[serde(flatten)]
    other: OtherKeys,
}

/// Read on its own first, so that a newer version is refused whatever else has changed.
#[derive(Default, Deserialize)]
struct Version {
    problem_format_version: Option<String>,
}

impl Metadata {
    /// Reads the file, and gives `problem` what it says of the problem as a whole.
    pub fn read(problem: &mut Problem) -> Result<Self> {
        let path = problem.root.join(yaml::METADATA);
        let version: Version = yaml::read(&path, &problem.constants)?;
        problem.format = version.format().map_err(|error| error.in_file(&path))?;
        let metadata: Self = yaml::read(&path, &problem.constants)?;
        if let Some(key) = metadata.other.any_of(limits::KEYS) {
            let error = Error::problem(format!("`{key}` has no effect here")).in_file(&path);
            return Err(error.fix("indent it under `limits:`"));
        }
        metadata.other.check(KEYS, &path, problem)?;
        metadata.check_kinds().map_err(|error| error.in_file(&path))?;
        if let Some(title) = metadata.title() {
            problem.title = title.to_owned();
        }
        let source = metadata.source.as_ref().map(|source| source.get("name").unwrap_or(source));
        problem.origin = source.and_then(|source| source.as_str()).map(str::to_owned);
        let languages = words(&metadata.languages).into_iter().filter(|code| code != "all");
        problem.languages = languages.map(|code| language_id(&code).to_owned()).collect();
        problem.constants = metadata.constants();
        if metadata.is("multi-pass") {
            problem.passes = metadata.limits.passes();
        }
        Ok(metadata)
    }

    /// Whether `type` or `validation` has this word.
    pub fn is(&self, kind: &str) -> bool {
        self.kinds().any(|word| word == kind)
    }

    /// Whether fewer points are better.
    pub fn minimises(&self) -> bool {
        self.grading.as_ref().and_then(|grading| grading.get("objective")?.text()) == Some("min")
    }

    fn kinds(&self) -> impl Iterator<Item = String> {
        words(&self.kind).into_iter().chain(words(&self.validation))
    }

    fn check_kinds(&self) -> Result<()> {
        if let Some(unknown) = self.kinds().find(|word| !KINDS.contains(&word.as_str())) {
            return Err(Error::problem(format!(
                "`{unknown}` is not a type or a kind of validation"
            ))
            .fix(format!("use these words: {}", KINDS.join(", "))));
        }
        if self.is("submit-answer") {
            return Err(Error::usage("a submit-answer problem has no programs to judge")
                .fix("use a judge that takes answer files"));
        }
        Ok(())
    }

    fn title(&self) -> Option<&str> {
        match self.name.as_ref()? {
            Loose::Map(names) => names.get("en").or(names.values().next())?.text(),
            name => name.text(),
        }
    }

    fn constants(&self) -> Constants {
        let mut values = Vec::new();
        for (name, constant) in self.constants.iter().flatten() {
            let value = constant.get("value").unwrap_or(constant);
            values.extend([(name.clone(), value), (format!("{name}.value"), value)]);
            if let Loose::Map(variants) = constant {
                values.extend(variants.iter().map(|(key, value)| (format!("{name}.{key}"), value)));
            }
        }
        values
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.text()?.to_owned())))
            .collect()
    }
}

impl Version {
    fn format(&self) -> Result<Format> {
        match self.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Ok(Format::KattisLegacy),
            Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft") => {
                Ok(Format::Kattis2025)
            }
            Some(other) => Err(Error::problem(format!(
                "the format version is `{other}`, and this kibitzer reads legacy and 2025-09"
            ))
            .fix("check its spelling, or upgrade kibitzer")),
        }
    }
}

/// A key with nothing under it, as is left when every limit is commented out, sets nothing.
fn or_default<'de, D: serde::Deserializer<'de>>(value: D) -> Result<LimitKeys, D::Error> {
    Option::deserialize(value).map(Option::unwrap_or_default)
}
