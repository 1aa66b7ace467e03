//! A problem's rules, in sentences for a student.

use crate::base::{Comparison, Score, Tolerance};
use crate::code::rules::Feature;
use crate::problem::{Checking, Problem, Rules};

/// How a candidate is run and its output judged, in sentences.
pub(super) fn rules(problem: &Problem) -> Vec<String> {
    let mut rules = vec![match &problem.checking {
        Checking::Compare(comparison) => comparing(*comparison),
        Checking::Checkers(_) => "A checker reads the output.".into(),
        Checking::Interactive { .. } => "The program talks to an interactor.".into(),
    }];
    rules.extend((!problem.leniency.is_strict()).then(|| problem.leniency.to_string()));
    if problem.passes > 1 {
        rules.push(format!("It may be run {} times on a case.", problem.passes));
    }
    rules.extend(problem.input_file.iter().map(|file| format!("Input is read from {file}.")));
    rules.extend(problem.output_file.iter().map(|file| format!("Output is written to {file}.")));
    if !problem.languages.is_empty() {
        rules.push(format!("The languages allowed are {}.", problem.languages.join(", ")));
    }
    if problem.bounds_checks {
        rules.push("Array bounds are checked in C and C++.".into());
    }
    for (language, flags) in &problem.build.flags {
        rules.push(format!("The flags for {language} include `{}`.", flags.join(" ")));
    }
    rules.extend(problem.build.make.iter().map(|file| format!("`make` must build {file}.")));
    if problem.has_calls() {
        rules.push("A case with a call runs that call on your code.".into());
    } else if problem.driver.is_some() {
        rules.push("Your code is built with the teacher's files.".into());
    }
    if !problem.static_checks.is_empty() {
        rules.push("A static validator reads the source.".into());
    }
    rules.extend(course_rules(&problem.rules));
    rules
}

fn course_rules(rules: &Rules) -> Vec<String> {
    let listed = |features: &[Feature], last: &str| {
        let mut all: Vec<_> = features.iter().map(Feature::described).collect();
        let end = all.pop()?;
        Some(if all.is_empty() { end } else { format!("{} {last} {end}", all.join(", ")) })
    };
    let cost = match rules.penalty {
        _ if rules.is_empty() => None,
        Score::ZERO => Some("Breaking a rule is reported, and costs nothing.".into()),
        Score::FULL => Some("A program that breaks a rule scores 0.".into()),
        percent => Some(format!("Breaking a rule costs {percent}% of the score.")),
    };
    let sentences = [
        listed(&rules.forbid, "or").map(|all| format!("Do not use {all}.")),
        listed(&rules.require, "and").map(|all| format!("You must use {all}.")),
        rules.forbids_leaks.then(|| "In C and C++, free all the memory that you allocate.".into()),
        cost,
    ];
    sentences.into_iter().flatten().collect()
}

fn comparing(comparison: Comparison) -> String {
    let (how, tolerance) = match comparison {
        Comparison::Exact => ("byte for byte", None),
        Comparison::Lines { tolerance } => ("line by line", tolerance),
        Comparison::Tokens { tolerance } => ("token by token", tolerance),
        Comparison::Kattis { tolerance, .. } => ("by Kattis's default rules", tolerance),
    };
    let Tolerance { absolute, relative } = tolerance.unwrap_or_default();
    let within = match (absolute, relative) {
        (None, None) => return format!("Output is compared {how}."),
        (Some(a), Some(r)) if a == r => format!("{a:e}, absolute or relative"),
        (Some(a), Some(r)) => format!("{a:e} absolute or {r:e} relative"),
        (Some(a), None) => format!("{a:e} absolute"),
        (None, Some(r)) => format!("{r:e} relative"),
    };
    format!("Output is compared {how}, and numbers to within {within}.")
}
