//! What an audit found. These types are also the JSON that `audit` writes.

use serde::{Serialize, Serializer};

use super::Operator;
use crate::base::Verdict;

#[derive(Debug, Serialize)]
pub(crate) struct Audit {
    pub problem: String,
    /// The names of the solutions that were mutated.
    pub solutions: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub wrong_solutions: Vec<WrongSolution>,
    /// By solution and line.
    pub mutants: Vec<Mutant>,
    /// How many mistakes the budget left no time for.
    pub not_reached: usize,
    /// How many survivors the budget left no time to search in full.
    pub searches_cut_short: usize,
    /// Why no input could be searched for, so that no gap could be shown.
    pub search_obstacle: Option<&'static str>,
    /// The format that inputs were made from, if it is only inferred from the cases.
    pub inferred_grammar: Option<String>,
    pub capacities: Vec<RequiredSize>,
    pub cases: Vec<CaseKills>,
    pub checker_flaws: Vec<CheckerFlaw>,
    /// Present after `--fix`.
    pub fix: Option<Fix>,
}

impl Audit {
    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &Mutant> {
        self.mutants.iter().filter(move |mutant| mutant.status == status)
    }

    /// Whether the cases were tried on any mutant that differs from its solution.
    pub fn tested_anything(&self) -> bool {
        let was_run = |it: &Mutant| !matches!(it.status, Status::Invalid | Status::Unjudged);
        self.mutants.iter().any(|it| was_run(it) && !it.equivalent)
    }

    /// Whether every mutant was judged and enough were killed for a case without kills to stand out.
    pub fn shows_idle_cases(&self) -> bool {
        let killed = self.mutants.iter().filter(|it| !it.killed_by.is_empty()).count();
        self.not_reached == 0
            && self.with_status(Status::Unjudged).next().is_none()
            && killed >= 2 * self.cases.len()
    }

    /// Whether a gap is known that is still there.
    pub fn has_open_gap(&self) -> bool {
        match &self.fix {
            Some(fix) => !fix.complete,
            None => self.found_gap(),
        }
    }

    /// Whether the cases, as they were, accept any program that is known to be wrong.
    pub fn found_gap(&self) -> bool {
        self.with_status(Status::Gap).next().is_some() || !self.wrong_solutions.is_empty()
    }
}

/// A solution that passes the cases, yet fails on a valid input with no mistake planted.
#[derive(Debug, Serialize)]
pub(crate) struct WrongSolution {
    pub file: String,
    pub verdict: Verdict,
    #[serde(serialize_with = "as_text")]
    pub input: Vec<u8>,
    pub message: String,
}

/// A solution that could not be audited.
#[derive(Debug, Serialize)]
pub(crate) struct Skipped {
    pub file: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    /// A case rejects it.
    Killed,
    /// The cases accept it, yet a valid input breaks it.
    Gap,
    /// No input was found that breaks it. It may be correct.
    Survived,
    /// It does not compile.
    Invalid,
    /// The checker failed on it, and no case that could be checked rejects it.
    Unjudged,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Mutant {
    pub file: String,
    pub line: usize,
    pub operator: Operator,
    pub change: String,
    /// The line as it was, and as the mutant has it.
    pub before: String,
    pub after: String,
    pub status: Status,
    /// On the first of `killed_by`, or on `input`.
    pub verdict: Option<Verdict>,
    /// Judging stops at two, so a case that stands alone here is the only one that rejects it.
    pub killed_by: Vec<String>,
    /// The groups whose points it keeps, though an input that they allow breaks it.
    pub groups: Vec<String>,
    /// For a gap, the shrunk input, and what goes wrong on it.
    #[serde(serialize_with = "as_optional_text")]
    pub input: Option<Vec<u8>>,
    pub message: Option<String>,
    pub inputs_tried: usize,
    /// Whether it builds to the same program as the solution does.
    pub equivalent: bool,
}

fn as_text<S: Serializer>(input: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    String::from_utf8_lossy(input).serialize(serializer)
}

fn as_optional_text<S: Serializer>(
    input: &Option<Vec<u8>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    input.as_deref().map(String::from_utf8_lossy).serialize(serializer)
}

/// The size that the cases demand of an array. They reject one less.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct RequiredSize {
    pub file: String,
    pub line: usize,
    pub array: String,
    /// `None` if the solution works it out as it runs.
    pub size: Option<u64>,
    pub demanded: u64,
}

#[derive(Debug, Serialize)]
pub(crate) struct CaseKills {
    pub name: String,
    /// How many mutants name it in `killed_by`.
    pub kills: usize,
    /// How many of those no other case rejects.
    pub own_kills: usize,
}

impl CaseKills {
    pub(super) fn of(name: &str, mutants: &[Mutant]) -> Self {
        let killed =
            || mutants.iter().filter(|mutant| mutant.killed_by.iter().any(|it| it == name));
        let own_kills = killed().filter(|mutant| mutant.killed_by.len() == 1).count();
        Self { name: name.to_owned(), kills: killed().count(), own_kills }
    }
}

/// A kind of wrong output that the checker accepts.
#[derive(Debug, Serialize)]
pub(crate) struct CheckerFlaw {
    pub output: &'static str,
    pub cases: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Fix {
    /// The names of the new cases.
    pub added: Vec<String>,
    /// Whether the cases were then seen to leave no gap.
    pub complete: bool,
}
