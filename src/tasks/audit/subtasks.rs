//! Groups with constraints of their own, each of which is audited as a problem by itself.

use std::collections::HashSet;

use crate::problem::{Case, Group, Problem, Subtask, Validator};

/// Each group with the problem as its points see it: only the cases that they depend on, and only
/// the inputs that the group allows. Where no group states constraints, they may be in the
/// statement alone, so nothing is known of what any group allows.
pub(super) fn as_problems(problem: &Problem) -> Vec<(&Subtask, Problem)> {
    let is_known = problem.subtasks.iter().any(Subtask::is_constrained);
    let subtasks = problem.subtasks.iter().filter(|_| is_known);
    subtasks.map(|subtask| (subtask, narrowed(problem, subtask))).collect()
}

fn narrowed(problem: &Problem, subtask: &Subtask) -> Problem {
    let stricter = subtask.validator_args.iter().flat_map(|args| {
        problem.validators.iter().map(|it| Validator { args: args.clone(), ..it.clone() })
    });
    Problem {
        cases: counted(problem, subtask, &problem.cases),
        grammars: subtask.grammar.iter().chain(&problem.grammars).cloned().collect(),
        validators: problem.validators.iter().cloned().chain(stricter).collect(),
        scoring: None,
        subtasks: Vec::new(),
        ..problem.clone()
    }
}

/// The groups that must be passed for `subtask` to earn its points, itself included.
pub(super) fn needed_for<'a>(problem: &'a Problem, subtask: &'a Subtask) -> Vec<&'a Subtask> {
    let required = problem.scoring.iter().flat_map(|root| {
        let own = root.descendants().into_iter().find(|group| group.name == subtask.name);
        own.map(|own| root.required_by(own)).unwrap_or_default()
    });
    let names: HashSet<_> =
        required.map(|group: &Group| &group.name).chain([&subtask.name]).collect();
    problem.subtasks.iter().filter(|other| names.contains(&other.name)).collect()
}

/// Those of `cases` that a program must pass to earn the points of `subtask`.
pub(super) fn counted(problem: &Problem, subtask: &Subtask, cases: &[Case]) -> Vec<Case> {
    let needed = needed_for(problem, subtask);
    let counts = |case: &&Case| needed.iter().any(|group| group.cases.is_match(&case.name));
    cases.iter().filter(counts).cloned().collect()
}
