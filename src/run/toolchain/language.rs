//! The table of languages: the built-in one, with a workspace's changes laid over it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value};

use crate::base::{ByteSize, Error, Limits, Result, Source, SourceFile, files};

const BUILT_IN: &str = include_str!("languages.toml");
const FILE_NAME: &str = "languages.toml";
const VERSION: i64 = 1;

/// A way to build a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuildMode {
    Plain,
    /// With array bounds checked.
    Checked,
    /// Under the language's sanitizers.
    Sanitized,
    Unoptimised,
}

/// How to build and run the programs of one language. `docs/languages.md` describes each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub install: Option<String>,
    pub home: Vec<String>,
    pub version: Vec<String>,
    pub needs: Vec<String>,
    pub reads: Vec<String>,
    pub layout: Layout,
    pub entry_marker: Option<String>,
    pub compile: Vec<String>,
    pub precompile: Vec<String>,
    pub run: Vec<String>,
    pub flags: Vec<String>,
    pub retry_flags: Vec<String>,
    pub environment: Vec<String>,
    time_factor: Option<f64>,
    pub memory_allowance: ByteSize,
    pub probe: Option<String>,
    checked: Option<ModeSettings>,
    sanitized: Option<ModeSettings>,
    unoptimised: Option<ModeSettings>,
}

/// How a language wants its files named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    #[default]
    Files,
    /// Each file after its public class, with a class as the entry point.
    Classes,
}

/// What a build mode adds to a language's flags and environment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ModeSettings {
    pub flags: Vec<String>,
    pub environment: Vec<String>,
}

impl Language {
    /// `None` for the plain build mode, and for one that the language does not have.
    pub fn mode_settings(&self, mode: BuildMode) -> Option<&ModeSettings> {
        match mode {
            BuildMode::Plain => None,
            BuildMode::Checked => self.checked.as_ref(),
            BuildMode::Sanitized => self.sanitized.as_ref(),
            BuildMode::Unoptimised => self.unoptimised.as_ref(),
        }
    }

    pub fn time_factor(&self) -> f64 {
        self.time_factor.unwrap_or(1.0)
    }

    /// A problem's limits with this language's allowances.
    pub fn allowing(&self, limits: Limits) -> Limits {
        let time = limits.time.scaled(self.time_factor());
        Limits { time, memory: limits.memory + self.memory_allowance, ..limits }
    }

    pub fn owns(&self, file: &SourceFile) -> bool {
        self.extensions.iter().any(|extension| extension.eq_ignore_ascii_case(file.extension()))
    }

    /// The smallest program, by which a toolchain is tested.
    pub fn probe_source(&self) -> Option<Source> {
        let file =
            SourceFile::new(format!("probe.{}", self.extensions.first()?), self.probe.as_ref()?);
        Some(Source { language: Some(self.id.clone()), ..Source::new("probe", vec![file]) })
    }

    fn flaw(&self) -> Option<&'static str> {
        if self.extensions.is_empty() || self.extensions.iter().any(|name| name.contains('.')) {
            Some("needs `extensions` without their dots, such as [\"go\"]")
        } else if self.run.is_empty() {
            Some("needs `run`, such as [\"{program}\"]")
        } else if !(0.01..=1000.0).contains(&self.time_factor()) {
            Some("needs a `time_factor` between 0.01 and 1000")
        } else {
            None
        }
    }
}

/// Every language that a workspace knows.
pub(crate) struct Languages(Vec<Language>);

impl Languages {
    pub fn load(workspace: Option<&Path>) -> Result<Self> {
        let mut table: Table = BUILT_IN.parse().map_err(Error::harness)?;
        let path = workspace.map(|root| root.join(FILE_NAME)).filter(|path| path.exists());
        if let Some(path) = &path {
            lay_over(&mut table, read_changes(path)?);
        }
        table.remove("version");
        let mut languages = Vec::new();
        for (id, settings) in table {
            let mistake = |cause: &str| {
                Error::problem(format!("[{id}] {cause}")).in_file(path.clone().unwrap_or_default())
            };
            let mut language: Language =
                settings.try_into().map_err(|error: toml::de::Error| mistake(error.message()))?;
            if let Some(flaw) = language.flaw() {
                return Err(mistake(flaw).fix("see docs/languages.md for an example"));
            }
            if language.name.is_empty() {
                language.name.clone_from(&id);
            }
            languages.push(Language { id, ..language });
        }
        Ok(Self(languages))
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    /// The language that a source names, else the one with most of its files, else its `#!` line's.
    pub fn of(&self, source: &Source) -> Option<&Language> {
        if let Some(id) = &source.language {
            return self.0.iter().find(|language| language.id == *id);
        }
        let share =
            |language: &Language| source.files.iter().filter(|file| language.owns(file)).count();
        let by_extension = self
            .0
            .iter()
            .filter(|language| share(language) > 0)
            .max_by_key(|language| share(language));
        by_extension.or_else(|| {
            let [script] = source.files.as_slice() else { return None };
            let line = script.bytes.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
            let interpreter = str::from_utf8(line).ok()?.trim_end().rsplit(['/', ' ']).next()?;
            self.0
                .iter()
                .find(|language| language.run.first().is_some_and(|tool| tool == interpreter))
        })
    }
}

fn read_changes(path: &Path) -> Result<Table> {
    /// Read only so that a mistake is reported with its line.
    type Typed = BTreeMap<String, Language>;
    let text = files::read_text(path)?;
    let located = |error: toml::de::Error| {
        let report = Error::problem(error.message()).in_file(path);
        report.at(text.as_bytes(), error.span().map_or(0, |span| span.start))
    };
    let mut document = toml::de::DeTable::parse(&text).map_err(located)?;
    let changes: Table = text.parse().map_err(located)?;
    match changes.get("version").and_then(Value::as_integer) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            let cause = format!("it has version {newer}, and this kibitzer reads up to {VERSION}");
            return Err(Error::problem(cause).in_file(path).fix("install a newer kibitzer"));
        }
        _ => {
            let fix = format!("start it with the line `version = {VERSION}`");
            return Err(Error::problem("it has no valid version").in_file(path).fix(fix));
        }
    }
    document.get_mut().remove("version");
    Typed::deserialize(toml::de::Deserializer::from(document)).map_err(located)?;
    Ok(changes)
}

fn lay_over(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(inner)), Value::Table(change)) => lay_over(inner, change),
            (_, change) => _ = base.insert(key, change),
        }
    }
}
