//! Which version of Kattis's format can carry a problem, if any can.

use crate::base::{Error, Ignore, Result};
use crate::problem::{Aggregation, Case, Convention, Format, Group, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Version {
    /// What most judges read.
    Legacy,
    /// 2025-09.
    Current,
}

impl Version {
    /// The oldest that has all of the problem's rules. A rule that none has is refused by name.
    pub fn for_problem(problem: &Problem) -> Result<Self> {
        let refuse = |cause: String, fix| Err(Error::usage(cause).in_file(&problem.name).fix(fix));
        if !matches!(problem.format, Format::Native | Format::Plain) {
            let cause = format!("it is already a {}", problem.format);
            return refuse(cause, "export a problem.toml problem, or a plain folder");
        }
        if problem.cases.iter().all(|case| case.sample) {
            let cause = "it has only samples, and a Kattis package needs secret cases".to_owned();
            return refuse(cause, "add a case that is not a sample");
        }
        let version = if needs_current(problem).is_empty() { Self::Legacy } else { Self::Current };
        match &version.lacks(problem)?[..] {
            [] => Ok(version),
            lacks => refuse(
                format!("a Kattis package cannot carry {}", lacks.join(", ")),
                "remove that from problem.toml, or judge the problem with kibitzer",
            ),
        }
    }

    fn lacks(self, problem: &Problem) -> Result<Vec<&'static str>> {
        let any = |test: fn(&Case) -> bool| problem.cases.iter().any(test);
        let groups = problem.scoring.as_ref().map(Group::descendants).unwrap_or_default();
        let is_fractional = |group: &&Group| group.max_points.is_some_and(|it| it.fract() != 0.0);
        let mut writes_score = false;
        for (_, checker) in problem.checking.roles() {
            let scores =
                |text: &str| text.contains("score.txt") || text.contains("score_multiplier");
            writes_score |= checker.convention == Convention::Kattis
                && checker.program.read()?.files.iter().any(|file| scores(&file.text()));
        }
        let rules = &problem.rules;
        Ok(those_that_hold([
            (problem.has_calls(), "`call`"),
            (any(|case| !case.settings.writes.is_empty()), "`writes`"),
            (any(|case| case.settings.exit_status != 0), "`exit_status`"),
            (problem.build.make.is_some(), "`make`"),
            (problem.build.flags.values().any(|flags| !flags.is_empty()), "`flags`"),
            (!rules.forbid.is_empty(), "`forbid`"),
            (!rules.require.is_empty(), "`require`"),
            (rules.forbids_leaks, "`leaks`"),
            (problem.leniency.ignores(Ignore::Prompts), "`ignore = [\"prompts\"]`"),
            (problem.leniency.extract.is_some(), "`extract`"),
            (
                problem.input_file.is_some() || problem.output_file.is_some(),
                "files in place of stdin and stdout",
            ),
            (
                problem.passes > 1 && uses_testlib(problem),
                "a multi-pass problem in testlib's convention",
            ),
            (
                self == Self::Legacy && writes_score && scores_each_case(problem),
                "the points of a checker in the `kattis` convention",
            ),
            (
                self == Self::Current && groups.iter().any(is_fractional),
                "`points` that are not whole",
            ),
        ]))
    }
}

/// The problem's settings that only version 2025-09 has.
pub(super) fn needs_current(problem: &Problem) -> Vec<&'static str> {
    let any = |test: fn(&Case) -> bool| problem.cases.iter().any(test);
    those_that_hold([
        (!problem.languages.is_empty(), "`languages`"),
        (problem.driver.is_some(), "`driver`"),
        (any(|case| !case.settings.args.is_empty()), "`arguments`"),
        (any(|case| !case.settings.files.is_empty()), "`files`"),
        (problem.passes > 1, "`passes`"),
    ])
}

/// Whether a testlib program may give part of a case's points, which its script must pass on.
pub(super) fn has_testlib_points(problem: &Problem) -> bool {
    scores_each_case(problem) && uses_testlib(problem)
}

fn uses_testlib(problem: &Problem) -> bool {
    problem.checking.roles().iter().any(|(_, it)| it.convention == Convention::Testlib)
}

fn scores_each_case(problem: &Problem) -> bool {
    let mut groups = problem.scoring.iter().flat_map(Group::descendants);
    groups.any(|group| {
        group.aggregation != Aggregation::AllOrNothing && group.cases().next().is_some()
    })
}

pub(super) fn those_that_hold<T>(all: impl IntoIterator<Item = (bool, T)>) -> Vec<T> {
    all.into_iter().filter_map(|(holds, item)| holds.then_some(item)).collect()
}
