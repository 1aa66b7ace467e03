//! `problem.toml`: the title, the limits, the way of judging, the groups and the list of cases.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::course::{BuildTable, RulesTable};
use super::document::{Document, Schema, suggest};
use super::groups::{self, GroupTable};
use super::recipe::{CaseTable, Recipe};
use crate::base::{
    ByteSize, Comparison, Extract, Ignore, Leniency, Limits, Result, TimeSpan, Tolerance,
};
use crate::problem::{Checker, Checking, Convention, Problem, ProgramFile};

const SCHEMA: Schema = Schema {
    version: 1,
    tables: &[
        ("above the first table", &["title", "origin"]),
        ("under [limits]", &["time", "memory", "output"]),
        (
            "under [judging]",
            &[
                "compare",
                "float_tolerance",
                "bounds_checks",
                "checker",
                "interactor",
                "passes",
                "ignore",
                "extract",
            ],
        ),
        ("in a [[groups]] entry", &["points", "requires", "scoring", "grammar", "validator_args"]),
        ("under [build]", &["languages", "driver", "make"]),
        ("under [build.flags], as in `c = [\"-Wall\"]`", &["flags"]),
        ("under [rules]", &["forbid", "require", "leaks", "penalty"]),
        ("in a [[cases]] entry", &["call", "arguments", "writes", "exit_status"]),
    ],
    repair: None,
};

/// A `problem.toml` that has been read and checked.
#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    /// In the file's order.
    pub cases: Vec<Recipe>,
    pub(super) groups: Vec<GroupTable>,
    pub(super) document: Document,
    title: Option<String>,
    origin: Option<String>,
    limits: LimitsTable,
    judging: JudgingTable,
    build: BuildTable,
    rules: RulesTable,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TopTable {
    title: Option<String>,
    origin: Option<String>,
    limits: LimitsTable,
    judging: JudgingTable,
    build: BuildTable,
    rules: RulesTable,
    groups: Vec<GroupTable>,
    cases: Vec<CaseTable>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [limits] table")]
struct LimitsTable {
    time: Option<TimeSpan>,
    memory: Option<ByteSize>,
    output: Option<ByteSize>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [judging] table")]
struct JudgingTable {
    compare: Option<Mode>,
    ignore: Option<Spanned<Vec<Ignore>>>,
    extract: Option<Spanned<Extract>>,
    float_tolerance: Option<Spanned<f64>>,
    bounds_checks: bool,
    checker: Option<CheckerTable>,
    interactor: Option<CheckerTable>,
    passes: Option<Spanned<u32>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Lines,
    Tokens,
    Exact,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ path = \"...\", convention = \"testlib\" }")]
struct CheckerTable {
    path: Spanned<String>,
    convention: Convention,
}

impl Manifest {
    pub const FILE: &str = "problem.toml";
    const MAX_PASSES: u32 = 100;

    pub fn read(path: &Path) -> Result<Self> {
        Self::of(Document::read(path)?)
    }

    /// The manifest that this one's file would be if it held `text`.
    pub fn with_text(&self, text: String) -> Result<Self> {
        Self::of(Document { path: self.document.path.clone(), text })
    }

    pub fn path(&self) -> &Path {
        &self.document.path
    }

    /// The file's text, decoded and with LF line ends.
    pub fn text(&self) -> &str {
        &self.document.text
    }

    fn of(document: Document) -> Result<Self> {
        let TopTable { title, origin, limits, judging, build, rules, groups, cases } =
            document.parse(&SCHEMA)?;
        // Names that differ only in case would be one file in a checkout on Windows or macOS.
        let mut seen = HashSet::new();
        let mut names = cases.iter().map(|case| &case.name);
        if let Some(twice) = names.find(|name| !seen.insert(name.get_ref().as_str().to_lowercase()))
        {
            return Err(document
                .error_at(twice, format!("two cases are named `{}`", twice.get_ref()))
                .fix("rename or remove one of them"));
        }
        if let Some(call) = cases.iter().find_map(CaseTable::call) {
            let obstacle = (build.make().map(|_| "make"))
                .or(judging.interactor.as_ref().map(|_| "interactor"))
                .or(judging.passes.as_ref().filter(|it| *it.get_ref() > 1).map(|_| "passes"));
            if let Some(key) = obstacle {
                return Err(document
                    .error_at(call, format!("a problem with `{key}` cannot have calls"))
                    .fix("give the case an `input`, for a driver to read"));
            }
        }
        let cases = cases.into_iter().map(|case| case.into_recipe(&document));
        let cases: Vec<Recipe> = cases.collect::<Result<_>>()?;
        if let Some(interactor) = &judging.interactor
            && let Some(case) = cases.iter().find(|case| case.setup.exit_status != 0)
        {
            let cause = format!("with an interactor, `{}` cannot have an `exit_status`", case.name);
            return Err(document.error_at(&interactor.path, cause).fix("remove `exit_status`"));
        }
        groups::check(&groups, &document)?;
        Ok(Self { cases, groups, document, title, origin, limits, judging, build, rules })
    }

    /// Gives `problem` the settings of this file.
    pub(super) fn configure(&self, problem: &mut Problem) -> Result<()> {
        let usual = Limits::default();
        problem.limits = Limits {
            time: self.limits.time.unwrap_or(usual.time),
            memory: self.limits.memory.unwrap_or(usual.memory),
            output: self.limits.output.unwrap_or(usual.output),
        };
        let title = self.title.clone().filter(|title| !title.trim().is_empty());
        problem.title = title.unwrap_or_else(|| problem.name.clone());
        problem.origin.clone_from(&self.origin);
        problem.bounds_checks = self.judging.bounds_checks;
        problem.checking = self.checking(&problem.root)?;
        problem.passes = self.passes()?;
        problem.leniency = self.leniency(&problem.checking)?;
        problem.rules = self.rules.rules(problem, &self.document)?;
        self.build.configure(problem, &self.document)
    }

    /// Makes sure that each pattern of each group matches one of these cases.
    pub fn check_patterns(&self, cases: &[&str]) -> Result<()> {
        groups::check_patterns(&self.groups, &self.document, cases)
    }

    /// Makes sure that each language that it names is one of `known`.
    pub fn check_languages(&self, known: &[&str]) -> Result<()> {
        let mut ids = self.build.language_ids();
        let Some(unknown) = ids.find(|id| !known.contains(&id.get_ref().as_str())) else {
            return Ok(());
        };
        let id = unknown.get_ref();
        let usual = id.to_lowercase().replace("++", "pp");
        let fix = suggest(known.iter().find(|it| **it == usual).unwrap_or(&id.as_str()), known);
        Err(self.document.error_at(unknown, format!("no language has the id `{id}`")).fix(fix))
    }

    fn leniency(&self, checking: &Checking) -> Result<Leniency> {
        let JudgingTable { ignore, extract, .. } = &self.judging;
        let place = ignore.as_ref().map(Spanned::span).or(extract.as_ref().map(Spanned::span));
        if let Some(place) = place.filter(|_| !matches!(checking, Checking::Compare(_))) {
            return Err(self
                .document
                .error_at(&Spanned::new(place, ()), "this has no effect where a program decides")
                .fix("remove it, or the `checker` or `interactor`"));
        }
        Ok(Leniency {
            ignore: ignore.clone().map(Spanned::into_inner).unwrap_or_default(),
            extract: extract.clone().map(Spanned::into_inner),
        })
    }

    fn checking(&self, root: &Path) -> Result<Checking> {
        let find = |table: &Option<CheckerTable>| {
            table.as_ref().map(|table| self.checker(table, root)).transpose()
        };
        Ok(match (find(&self.judging.interactor)?, find(&self.judging.checker)?) {
            (Some(interactor), checker) => {
                Checking::Interactive { interactor, checker: checker.map(Box::new) }
            }
            (None, Some(checker)) => Checking::Checkers(vec![checker]),
            (None, None) => Checking::Compare(self.comparison()?),
        })
    }

    fn checker(&self, table: &CheckerTable, root: &Path) -> Result<Checker> {
        let name = table.path.get_ref().replace('\\', "/");
        let path = root.join(&name);
        if name.is_empty() || !path.exists() {
            return Err(self
                .document
                .error_at(&table.path, format!("there is no `{name}` in the problem's folder"))
                .fix("add the program, or correct its path"));
        }
        let program = ProgramFile::new(name, super::inside(root, path)?);
        Ok(Checker::new(program, table.convention))
    }

    fn comparison(&self) -> Result<Comparison> {
        let stated = self.judging.float_tolerance.as_ref();
        if let Some(bad) = stated.filter(|bound| !(0.0..f64::INFINITY).contains(bound.get_ref())) {
            return Err(self
                .document
                .error_at(bad, "a tolerance must be a finite number, and not negative")
                .fix("write one like `float_tolerance = 1e-6`"));
        }
        let tolerance = stated
            .map(|bound| Some(*bound.get_ref()))
            .map(|bound| Tolerance { absolute: bound, relative: bound });
        // The spaces inside a string that a function returns are part of its value.
        let has_calls = self.cases.iter().any(|case| case.setup.call_stdin.is_some());
        let usual = if has_calls { Mode::Lines } else { Mode::Tokens };
        match (self.judging.compare.unwrap_or(usual), stated) {
            (Mode::Lines, _) => Ok(Comparison::Lines { tolerance }),
            (Mode::Tokens, _) => Ok(Comparison::Tokens { tolerance }),
            (Mode::Exact, None) => Ok(Comparison::Exact),
            (Mode::Exact, Some(stated)) => Err(self
                .document
                .error_at(stated, "an exact comparison cannot have a tolerance")
                .fix("use `compare = \"lines\"`, or remove the tolerance")),
        }
    }

    fn passes(&self) -> Result<u32> {
        let Some(stated) = &self.judging.passes else { return Ok(1) };
        let has_program = self.judging.checker.is_some() || self.judging.interactor.is_some();
        match *stated.get_ref() {
            passes if !(1..=Self::MAX_PASSES).contains(&passes) => Err(self
                .document
                .error_at(stated, format!("a problem cannot have {passes} passes"))
                .fix(format!("give a number from 1 to {}", Self::MAX_PASSES))),
            2.. if !has_program => Err(self
                .document
                .error_at(stated, "nothing makes the input of the next pass")
                .fix("add a `checker` or an `interactor`")),
            passes => Ok(passes),
        }
    }
}
