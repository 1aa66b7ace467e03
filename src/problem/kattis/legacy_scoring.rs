//! Groups as the legacy version scores them: each folder has a grader.

use super::data::{Child, Keys, Node};
use super::metadata::Metadata;
use super::programs;
use super::yaml::{Loose, words};
use crate::base::{Error, Result};
use crate::problem::{
    Aggregation, Award, Grader, Grading, Group, Member, Problem, ProgramFile, VerdictRule,
};

pub(super) fn apply(problem: &mut Problem, metadata: &Metadata, tree: &Node) -> Result<()> {
    let gives_points = metadata.is("scoring");
    if !gives_points && !tree.any(&overrules_failures) {
        return Ok(());
    }
    let builder = Builder {
        grader: programs::in_folder(problem, "graders")?.into_iter().next(),
        gives_points,
        checker_scores: metadata.is("score"),
        minimises: metadata.minimises(),
        problem,
    };
    problem.scoring = Some(builder.group(tree)?);
    if gives_points {
        problem.cases.iter_mut().for_each(|case| case.set_award(Award::Any));
    }
    Ok(())
}

/// Whether a submission could be accepted although a case rejects it.
fn overrules_failures(keys: &Keys) -> bool {
    const FLAGS: [&str; 3] = ["always_accept", "accept_if_any_accepted", "ignore_sample"];
    keys.grading.as_deref() == Some("custom")
        || words(&keys.grader_flags).iter().any(|flag| FLAGS.contains(&flag.as_str()))
}

struct Builder<'a> {
    problem: &'a Problem,
    grader: Option<ProgramFile>,
    gives_points: bool,
    checker_scores: bool,
    minimises: bool,
}

impl Builder<'_> {
    fn group(&self, node: &Node) -> Result<Group> {
        let in_file = |error: Error| error.in_file(&node.file);
        let usual = if self.gives_points { 1.0 } else { 0.0 };
        let points = number(&node.keys.accept_score, usual).map_err(in_file)?;
        let members = node.children.iter().map(|child| match child {
            Child::Case(index) => {
                Ok(Member::Case { name: self.problem.cases[*index].name.clone(), points })
            }
            Child::Folder(folder) => self.group(folder).map(Member::from),
        });
        let members = members.collect::<Result<_>>()?;
        let (aggregation, grading) = self.rules(node).map_err(in_file)?;
        let name = if node.name.is_empty() { "data" } else { &node.name };
        let mut group = Group::new(name, aggregation, members);
        if !self.minimises {
            let stated = range_top(&node.keys.range).map_err(in_file)?;
            let is_predictable = !self.checker_scores && grading.grader.is_none();
            group.max_points = best(&group, &grading).filter(|_| is_predictable).or(stated);
        }
        group.grading = Some(grading);
        Ok(group)
    }

    fn rules(&self, node: &Node) -> Result<(Aggregation, Grading)> {
        let keys = &node.keys;
        let mut aggregation = Aggregation::Sum;
        let mut grading = Grading {
            verdict: VerdictRule::WorstError,
            stop_on_reject: !choice("on_reject", &keys.on_reject, ["break", "continue"])?,
            reject_points: number(&keys.reject_score, 0.0)?,
            ..Grading::default()
        };
        if choice("grading", &keys.grading, ["default", "custom"])? {
            let program = self.grader.clone().ok_or_else(|| {
                Error::problem("`grading` is custom, but there is no grader")
                    .fix("put the program in graders/")
            })?;
            grading.grader = Some(Grader { program, args: words(&keys.grader_flags) });
            return Ok((aggregation, grading));
        }
        for flag in words(&keys.grader_flags) {
            match flag.as_str() {
                "worst_error" | "no_errors" => grading.verdict = VerdictRule::WorstError,
                "first_error" => grading.verdict = VerdictRule::FirstError,
                "always_accept" => grading.verdict = VerdictRule::AlwaysAccept,
                "sum" => aggregation = Aggregation::Sum,
                "avg" => aggregation = Aggregation::Mean,
                "min" => aggregation = Aggregation::Min,
                "max" => aggregation = Aggregation::Max,
                "accept_if_any_accepted" => grading.accept_if_any = true,
                "ignore_sample" => grading.ignore_sample = node.name.is_empty(),
                _ => {
                    return Err(Error::problem(format!("the default grader has no flag `{flag}`"))
                        .fix("check its spelling, or set `grading: custom`"));
                }
            }
        }
        Ok((aggregation, grading))
    }
}

/// What the group earns when every case is accepted.
fn best(group: &Group, grading: &Grading) -> Option<f64> {
    let each = grading.counted(&group.members).iter().map(Member::max_points);
    group.aggregation.of(&each.collect::<Option<Vec<_>>>()?)
}

/// Whether the value is the second of two words. The first is the default.
fn choice(key: &str, value: &Option<String>, [first, second]: [&str; 2]) -> Result<bool> {
    match value.as_deref().unwrap_or(first) {
        word if word == first || word == second => Ok(word == second),
        word => Err(Error::problem(format!("`{key}` cannot be `{word}`"))
            .fix(format!("write `{first}` or `{second}`"))),
    }
}

fn number(value: &Option<Loose>, default: f64) -> Result<f64> {
    let Some(value) = value else { return Ok(default) };
    let text = value.words().join(" ");
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
        Error::problem(format!("`{text}` is not a score")).fix("write a number, like 25")
    })
}

fn range_top(range: &Option<Loose>) -> Result<Option<f64>> {
    let bounds: Vec<_> = words(range).iter().map(|word| word.parse::<f64>().ok()).collect();
    match bounds[..] {
        [] => Ok(None),
        [Some(low), Some(high)] if low <= high => Ok(high.is_finite().then_some(high)),
        _ => Err(Error::problem("`range` is not two numbers, the lower first")
            .fix("write, for example, `range: 0 100`")),
    }
}
