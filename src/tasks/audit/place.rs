//! Adding the cases of `--fix` to the problem, each to a group whose constraints it meets.

use std::collections::HashSet;

use super::examine::Examined;
use super::fix::Fixer;
use super::outcome::{Fix, WrongSolution};
use super::programs::Solution;
use super::search::Searcher;
use super::subtasks;
use crate::base::Result;
use crate::judge::Judge;
use crate::judge::jury::Jury;
use crate::problem::{Case, Problem, Subtask};
use crate::search::budget::Deadline;
use crate::tasks::generate;

/// The audit of one group, or of the whole problem.
pub(super) struct Part<'a> {
    pub subtask: Option<&'a Subtask>,
    pub jury: &'a Jury<'a>,
    pub searcher: Searcher<'a>,
    pub examined: Vec<Examined<'a>>,
}

/// The groups come first, since their new cases close many gaps of the whole problem too.
pub(super) fn add_cases(
    judge: &Judge,
    solutions: &[Solution],
    parts: &[Part],
    wrong_solutions: &[WrongSolution],
    deadline: Deadline,
) -> Result<Fix> {
    let (engine, whole) = (judge.engine(), judge.problem());
    let (mut new, mut complete) = (Vec::<(Case, Option<String>)>::new(), true);
    for part in parts {
        let needed = part.subtask.map(|subtask| subtasks::needed_for(whole, subtask));
        let counts = |(case, group): &&(Case, Option<String>)| {
            let holds =
                |it: &&Subtask| group.as_ref() == Some(&it.name) || it.cases.is_match(&case.name);
            needed.as_ref().is_none_or(|needed| needed.iter().any(holds))
        };
        let mut problem: Problem = part.jury.problem().clone();
        problem.cases.extend(new.iter().filter(counts).map(|(case, _)| case.clone()));
        let searcher = &part.searcher;
        let fixer = Fixer { engine, problem: &problem, solutions, searcher, deadline };
        let (mut cases, closes_all) = fixer.choose_cases(&part.examined)?;
        complete &= closes_all;
        // These come last, because a solution that they reject has no mutants to examine.
        for wrong in wrong_solutions.iter().filter(|_| part.subtask.is_none()) {
            let case = searcher.inputs.case(&wrong.input)?;
            cases.extend(case.map(|case| Case { name: "secret/audit-solution".into(), ..case }));
        }
        for case in cases {
            let placed = placed(case, part.subtask, parts)?;
            if placed.is_none() {
                let why = "any name for it would put it in a group whose constraints it breaks";
                engine.events().warn(format!("a new case was left out: {why}"));
                complete = false;
            }
            new.extend(placed);
        }
    }
    let mut added = generate::save_cases(engine, whole, &new)?;
    let mut seen = HashSet::new();
    added.retain(|name| {
        whole.cases.iter().all(|old| old.name != *name) && seen.insert(name.clone())
    });
    Ok(Fix { added, complete })
}

/// The case with the group to list it in: the one that it is for, or else the first that allows it.
/// Its name must not match the patterns of a group that does not allow it.
fn placed(
    case: Case,
    made_for: Option<&Subtask>,
    parts: &[Part],
) -> Result<Option<(Case, Option<String>)>> {
    let (mut allowing, mut refusing) = (Vec::new(), Vec::new());
    for (subtask, jury) in parts.iter().filter_map(|part| Some((part.subtask?, part.jury))) {
        let is_allowed = jury.validate(&case.input.read()?)?.is_none();
        if is_allowed { &mut allowing } else { &mut refusing }.push(subtask);
    }
    let group = made_for.or(allowing.first().copied()).map(|subtask| subtask.name.clone());
    let word = |name: &String| name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let in_group = group.iter().map(|name| case.name.replace('/', &format!("/{}-", word(name))));
    let mut names = in_group.chain([case.name.clone()]);
    let name = names.find(|name| refusing.iter().all(|subtask| !subtask.cases.is_match(name)));
    Ok(name.map(|name| (Case { name, ..case }, group)))
}
