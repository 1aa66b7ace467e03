//! All that decides how a source is built, and the key that covers it.

use std::path::Path;
use std::sync::Arc;

use super::{BuildMode, Engine, Installed};
use crate::base::{BuildRules, Digest, Error, Isolation, Result, Source, SourceFile, text};
use crate::run::toolchain::{self, Language, PROGRAM, Staged, stamp};

/// The language of a folder with its own `build` and `run` scripts.
pub(super) const SCRIPTS: &str = "build and run scripts";

/// How a source is to be built. A bare [`BuildMode`] converts to one.
#[derive(Clone, Debug, Default)]
pub(crate) struct BuildSpec {
    pub(super) mode: BuildMode,
    pub(super) rules: BuildRules,
    /// Retry flags to start with, since a source like this one needed them.
    pub(super) retry: Vec<String>,
}

impl BuildSpec {
    pub fn new(mode: BuildMode, rules: &BuildRules) -> Self {
        Self { mode, rules: rules.clone(), retry: Vec::new() }
    }
}

impl From<BuildMode> for BuildSpec {
    fn from(mode: BuildMode) -> Self {
        Self { mode, ..Self::default() }
    }
}

impl From<&Self> for BuildSpec {
    fn from(spec: &Self) -> Self {
        spec.clone()
    }
}

/// A source as it will be built.
pub(super) struct BuildPlan {
    pub installed: Arc<Installed>,
    /// Its mode is one that the language has.
    pub spec: BuildSpec,
    pub staged: Staged,
    pub key: Digest,
}

impl BuildSpec {
    pub(super) fn problem_flags(&self, language: &Language) -> &[String] {
        self.rules.flags.get(&language.id).map_or(&[], Vec::as_slice)
    }

    /// What `{flags}` stands for. Later ones win: the language's, a retry's, the problem's, the
    /// mode's.
    pub(super) fn flags(&self, language: &Language, retry: &[String]) -> Vec<String> {
        let quirks = language.quirks().iter().flat_map(|quirk| &quirk.flags);
        let own = overridden(quirks.chain(&language.flags).cloned().collect(), &self.retry);
        let mut flags = overridden(overridden(own, retry), &self.split_flags(language).1);
        flags.extend_from_slice(language.mode_flags(self.mode));
        flags
    }

    /// The problem's flags for `{compiler_flags}` and for `{flags}`. Only a language whose compiler
    /// and runtime both take options has the former.
    pub(super) fn split_flags(&self, language: &Language) -> (Vec<String>, Vec<String>) {
        let has_both = language.compile.iter().any(|word| word == "{compiler_flags}");
        self.problem_flags(language).iter().cloned().partition(|flag| {
            has_both && !language.run_flag_prefixes.iter().any(|start| flag.starts_with(start))
        })
    }
}

/// Adds `extra`, dropping each earlier `name=value` that it sets anew: rustc refuses repeats.
fn overridden(mut flags: Vec<String>, extra: &[String]) -> Vec<String> {
    let name = |flag: &String| flag.split_once('=').map(|(name, _)| name.to_owned());
    flags.retain(|flag| name(flag).is_none() || extra.iter().all(|new| name(new) != name(flag)));
    [&flags, extra].concat()
}

impl Engine {
    /// Covers everything that can change what a source builds to, and builds nothing.
    pub fn build_key(&self, source: &Source, spec: impl Into<BuildSpec>) -> Result<Digest> {
        self.plan(source, spec.into()).map(|plan| plan.key)
    }

    /// The language that a source is built in, as installed here.
    pub fn installed_for(&self, source: &Source) -> Result<Arc<Installed>> {
        match self.shared.languages.of(source) {
            Some(language) => self.installed(language),
            None => self.without_language(source).map(Installed::without_tools).map(Arc::new),
        }
    }

    /// Refuses a file that is neither source nor an executable. Its compiler may yet be missing.
    pub fn require_program(&self, source: &Source) -> Result<()> {
        if self.shared.languages.of(source).is_some() {
            Ok(())
        } else {
            self.without_language(source).map(drop).map_err(|error| error.in_file(&source.name))
        }
    }

    pub(super) fn plan(&self, source: &Source, mut spec: BuildSpec) -> Result<BuildPlan> {
        let installed = self.installed_for(source)?;
        let has_language = !installed.language.extensions.is_empty();
        // A lone file, such as the reference solution, has no Makefile and needs none.
        spec.rules.make.take_if(|_| !has_language || source.files.len() == 1);
        let staged = match source.files.as_slice() {
            _ if spec.rules.make.is_some() && !toolchain::is_on_system_path("make") => {
                return Err(Error::harness("the problem needs `make`, which is not installed")
                    .fix("install it (sudo apt install make)"));
            }
            _ if has_language && spec.rules.make.is_none() => {
                Staged::new(source, &installed.language)
            }
            [only] if source.language.is_none() => {
                Staged::unchanged(vec![SourceFile { path: PROGRAM.into(), ..only.clone() }])
            }
            files => Staged::unchanged(files.to_vec()),
        };
        Ok(self.plan_of(installed, spec, staged))
    }

    pub(super) fn plan_of(
        &self,
        installed: Arc<Installed>,
        mut spec: BuildSpec,
        staged: Staged,
    ) -> BuildPlan {
        let language = &installed.language;
        if language.mode_settings(spec.mode).is_none() {
            spec.mode = BuildMode::Plain;
        }
        let flags = spec.problem_flags(language);
        let named: Vec<_> = stamp::paths_in(flags).collect();
        // An unconfined compiler can include any file of the machine, so its builds are kept apart.
        let is_confined = self.isolation() != Isolation::None;
        let key = Digest::keyed("build")
            .with(installed.key)
            .with(stamp::stamp(named.iter().map(|(path, depth)| (path.as_path(), *depth))))
            .with_debug((spec.mode, flags, &spec.rules.make, &spec.retry, is_confined))
            .with_debug((&staged.entry, &staged.sources))
            .with(Source::new("", staged.files.clone()).digest())
            .finish();
        BuildPlan { installed, spec, staged, key }
    }

    /// How to run what needs no compiler of ours: an executable, or a folder with scripts.
    fn without_language(&self, source: &Source) -> Result<Language> {
        let mut language = Language::default();
        match (source.language.as_deref(), source.files.as_slice()) {
            (Some(SCRIPTS), _) => {
                if source.file("build").is_some() {
                    // Links are not kept after a build, so one named `run` gives way to its target.
                    let script = "./build && if [ -L run ]; then cp -L run .run && mv .run run; fi";
                    language.compile = ["/bin/sh", "-c", script].map(String::from).into();
                }
                language.run =
                    ["/bin/sh", "-c", r#"exec "$0" "$@""#, "{folder}/run"].map(String::from).into();
            }
            (None, [only])
                if only.bytes.starts_with(b"\x7fELF") || only.bytes.starts_with(b"#!") =>
            {
                self.require_interpreter(only)?;
                language.run = vec!["{program}".into()];
            }
            (named, _) => {
                let known: Vec<_> = self
                    .languages()
                    .iter()
                    .filter_map(|language| language.extensions.first())
                    .map(|extension| format!(".{extension}"))
                    .collect();
                let cause = match named {
                    Some(id) => format!("the language `{id}` is not supported"),
                    None => {
                        "it is neither a Linux executable nor source in a known language".into()
                    }
                };
                let fix = format!(
                    "use one of {}, or add its language to languages.toml",
                    known.join(" ")
                );
                return Err(Error::usage(cause).fix(fix));
            }
        }
        Ok(language)
    }

    /// The kernel would only say that the script itself does not exist.
    fn require_interpreter(&self, script: &SourceFile) -> Result<()> {
        let line = script.bytes.strip_prefix(b"#!").map(|rest| text::head(rest, 1, 200));
        let Some(interpreter) = line.as_deref().and_then(|line| line.split_whitespace().next())
        else {
            return Ok(());
        };
        let path = Path::new(interpreter);
        if path.exists() && self.shared.system_folders.iter().any(|folder| path.starts_with(folder))
        {
            return Ok(());
        }
        Err(Error::harness(format!(
            "its interpreter, {interpreter}, is not among the system's programs"
        ))
        .fix("install it, or add its language to languages.toml"))
    }
}
