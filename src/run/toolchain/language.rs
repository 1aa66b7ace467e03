//! How to build and run the programs of one language. `docs/languages.md` describes each key.

use std::collections::BTreeMap;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::shortcut::Shortcut;
use crate::base::{ByteSize, Limits, Source, SourceFile};

/// A way to build a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum BuildMode {
    #[default]
    Plain,
    /// With array bounds checked.
    Checked,
    /// Under the language's sanitizers.
    Sanitized,
    Unoptimised,
    /// As fast as possible, for searches that build many variants and expect some to fail.
    Draft,
    /// With every allocation recorded, for `Engine::leaks`.
    LeakChecked,
    /// Always fails, with the compiler's warnings as the log.
    Warnings,
}

impl BuildMode {
    /// Whether a failure is taken at its word, with no second try and no test of the compiler.
    pub fn expects_failures(self) -> bool {
        matches!(self, Self::Draft | Self::Warnings)
    }
}

/// One table of `languages.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub also_compiles: Vec<String>,
    /// Few machines have it, so its absence is not worth a warning.
    pub optional: bool,
    pub install: Option<String>,
    pub home: Vec<String>,
    pub version: Vec<String>,
    pub needs: Vec<String>,
    pub aliases: Vec<String>,
    pub reads: Vec<String>,
    pub watches: Vec<String>,
    pub layout: Layout,
    pub entry_marker: Option<String>,
    pub prepare: Vec<String>,
    pub compile: Vec<String>,
    pub precompile: Vec<String>,
    pub batch: Option<Batch>,
    pub run: Vec<String>,
    pub shortcut: Option<Shortcut>,
    pub flags: Vec<String>,
    pub folder_flags: Vec<String>,
    pub run_flag_prefixes: Vec<String>,
    retry_flags: Retries,
    pub environment: Vec<String>,
    time_factor: Option<f64>,
    pub memory_allowance: ByteSize,
    pub probe: Option<String>,
    quirks: Vec<Quirk>,
    checked: Option<ModeSettings>,
    sanitized: Option<ModeSettings>,
    unoptimised: Option<ModeSettings>,
    draft: Option<ModeSettings>,
    leak_checked: Option<ModeSettings>,
    warnings: Option<ModeSettings>,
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

/// A program that compiles many sources in one start of a slow compiler.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Batch {
    pub command: Vec<String>,
    pub file: String,
    pub text: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a list of flags, or a list of such lists")]
enum Retries {
    One(Vec<String>),
    Several(Vec<Vec<String>>),
}

impl Default for Retries {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

/// How some versions of a compiler differ from the rest.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Quirk {
    /// A regular expression for the line that gives the version.
    version: String,
    /// What `doctor` says.
    pub note: Option<String>,
    /// They come before all others.
    pub flags: Vec<String>,
    /// Words of any command or list of flags, each with the words to use instead.
    replace: BTreeMap<String, Vec<String>>,
}

impl Quirk {
    /// Without Unicode's classes, which are slow to compile.
    fn pattern(&self) -> Result<Regex, regex::Error> {
        RegexBuilder::new(&self.version).unicode(!self.version.is_ascii()).build()
    }
}

impl Language {
    /// `None` for the plain build mode, and for one that the language does not have.
    pub fn mode_settings(&self, mode: BuildMode) -> Option<&ModeSettings> {
        match mode {
            BuildMode::Plain => None,
            BuildMode::Checked => self.checked.as_ref(),
            BuildMode::Sanitized => self.sanitized.as_ref(),
            BuildMode::Unoptimised => self.unoptimised.as_ref(),
            BuildMode::Draft => self.draft.as_ref(),
            BuildMode::LeakChecked => self.leak_checked.as_ref(),
            BuildMode::Warnings => self.warnings.as_ref(),
        }
    }

    fn modes_mut(&mut self) -> impl Iterator<Item = (BuildMode, &mut ModeSettings)> {
        let modes = [
            (BuildMode::Checked, &mut self.checked),
            (BuildMode::Sanitized, &mut self.sanitized),
            (BuildMode::Unoptimised, &mut self.unoptimised),
            (BuildMode::Draft, &mut self.draft),
            (BuildMode::LeakChecked, &mut self.leak_checked),
            (BuildMode::Warnings, &mut self.warnings),
        ];
        modes.into_iter().filter_map(|(mode, settings)| Some((mode, settings.as_mut()?)))
    }

    /// As the fake sandbox plays it: no real commands, and each mode shown by a variable.
    #[cfg(test)]
    pub fn for_fake(&self, variable: fn(BuildMode) -> String) -> Self {
        let mut faked = Self {
            compile: vec!["compile".into()],
            run: vec!["{program}".into()],
            prepare: Vec::new(),
            precompile: Vec::new(),
            batch: None,
            probe: None,
            quirks: Vec::new(),
            retry_flags: Retries::default(),
            ..self.clone()
        };
        for (mode, settings) in faked.modes_mut() {
            *settings = ModeSettings { flags: Vec::new(), environment: vec![variable(mode)] };
        }
        faked
    }

    pub fn mode_flags(&self, mode: BuildMode) -> &[String] {
        self.mode_settings(mode).map_or(&[], |settings| &settings.flags)
    }

    /// The further flags to try, in turn, after a compile error.
    pub fn retries(&self) -> &[Vec<String>] {
        match &self.retry_flags {
            Retries::One(flags) => std::slice::from_ref(flags),
            Retries::Several(lists) => lists,
        }
    }

    /// This language as the compiler of this version needs it, with only the quirks that it has.
    pub fn adapted_to(&self, version: &str) -> Self {
        let mut adapted = self.clone();
        let has = |quirk: &&Quirk| quirk.pattern().is_ok_and(|it| it.is_match(version.as_bytes()));
        let quirks: Vec<_> = self.quirks.iter().filter(has).cloned().collect();
        let replace = |words: &mut Vec<String>| {
            let replaced = |word: &String| {
                let new = quirks.iter().find_map(|quirk| quirk.replace.get(word));
                new.cloned().unwrap_or_else(|| vec![word.clone()])
            };
            *words = words.iter().flat_map(replaced).collect();
        };
        let mut retries = self.retries().to_vec();
        let commands = [&mut adapted.flags, &mut adapted.compile, &mut adapted.run];
        commands.into_iter().chain(&mut retries).for_each(replace);
        adapted.modes_mut().for_each(|(_, settings)| replace(&mut settings.flags));
        adapted.retry_flags = Retries::Several(retries);
        adapted.quirks = quirks;
        adapted
    }

    pub fn quirks(&self) -> &[Quirk] {
        &self.quirks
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

    /// Whether its compiler makes one executable, rather than files for a runtime.
    pub fn is_native(&self) -> bool {
        self.run.iter().any(|word| word.contains("{program}"))
    }

    /// The smallest program, by which a toolchain is tested.
    pub fn probe_source(&self) -> Option<Source> {
        let file =
            SourceFile::new(format!("probe.{}", self.extensions.first()?), self.probe.as_ref()?);
        Some(Source { language: Some(self.id.clone()), ..Source::new("probe", vec![file]) })
    }

    pub(super) fn flaw(&self) -> Option<&'static str> {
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

    /// Apart from [`flaw`](Self::flaw), since it is too slow for tables that nobody has changed.
    pub(super) fn has_valid_quirks(&self) -> bool {
        self.quirks.iter().all(|quirk| quirk.pattern().is_ok())
    }
}
