//! The decisions of an audit, on a sandbox whose programs are played by closures.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::problem::{Checker, Checking, Convention, Data, ProgramFile, Subtask, fixture};
use crate::run::engine::Ending;
use crate::run::engine::fake::{Fake, FakeRun, Reply};

/// Prints its input, which must fit in its array.
const FILES: &str = "== 1.in\n3\n== 1.ans\n3\n== input.ctd\nINT(1, 50) NEWLINE
== small.ctd\nINT(1, 9) NEWLINE\n== checker.c\n// checker
== solution.c\nint items[60];\nint main(void) { return echo(items); }\n";

fn echo(run: &FakeRun) -> Reply {
    let size = run.code.split(['[', ']']).nth(1).and_then(|size| size.parse::<u32>().ok());
    if run.stdin.trim().parse().ok() <= size {
        Reply::prints(&run.stdin)
    } else {
        Reply::prints("0")
    }
}

fn problem(inputs: &[(&str, u32)]) -> Problem {
    let mut problem = fixture::problem(FILES);
    let line = |number: &u32| Data::of(format!("{number}\n"));
    problem.cases = inputs.iter().map(|(name, it)| Case::new(*name, line(it), line(it))).collect();
    problem.grammars = vec![problem.root.join("input.ctd")];
    problem.reference = Some(ProgramFile::new("solution.c", problem.root.join("solution.c")));
    problem
}

fn audit(engine: &Engine, problem: &Problem) -> Audit {
    let (cases, budget) = (problem.cases.clone(), TimeSpan::secs(600));
    run(engine, problem, Options { solutions: Vec::new(), cases, budget, fix: false }).unwrap()
}

fn with_status(audit: &Audit, status: Status) -> Vec<&str> {
    let sizes = audit.with_status(status).filter(|it| it.operator == Operator::Capacity);
    sizes.map(|it| it.change.as_str()).collect()
}

#[test]
fn the_size_that_the_cases_demand_lies_between_a_kill_and_a_gap() {
    let audit = audit(&Fake::new(echo).engine(), &problem(&[("1", 7)]));
    assert_eq!(with_status(&audit, Status::Killed), ["60 -> 6"]);
    assert_eq!(with_status(&audit, Status::Gap), ["60 -> 7"]);
    assert_eq!(audit.with_status(Status::Gap).next().unwrap().input.as_deref(), Some(&b"8\n"[..]));
    assert!(audit.has_open_gap() && audit.tested_anything() && !audit.shows_idle_cases());
}

#[test]
fn mutants_that_do_not_compile_test_nothing() {
    let is_mutant = |code: &str| code.contains("items") && !FILES.contains(code);
    let fake = Fake::new(echo).refusing(move |code| is_mutant(code).then(|| "error".into()));
    let audit = audit(&fake.engine(), &problem(&[("1", 7)]));
    assert!(!audit.mutants.is_empty() && !audit.tested_anything());
}

#[test]
fn a_checker_that_fails_neither_kills_nor_is_remembered() {
    let is_broken = Arc::new(AtomicBool::new(true));
    let fails = Arc::clone(&is_broken);
    let engine = Fake::new(move |run| match run.stdin.trim() {
        _ if !run.code.contains("checker") => echo(run),
        "0" if fails.load(Relaxed) => Reply::ends(Ending::Signalled(libc::SIGSEGV)),
        output => Reply::ends(Ending::Exited(if output.parse::<u32>().is_ok_and(|it| it > 0) {
            42
        } else {
            43
        })),
    })
    .engine();
    let mut problem = problem(&[("1", 7)]);
    let program = ProgramFile::new("checker.c", problem.root.join("checker.c"));
    problem.checking = Checking::Checkers(vec![Checker::new(program, Convention::Kattis)]);

    let broken = audit(&engine, &problem);
    assert_eq!(with_status(&broken, Status::Unjudged).len(), 1);
    assert!(broken.with_status(Status::Killed).next().is_none());
    is_broken.store(false, Relaxed);
    assert_eq!(with_status(&audit(&engine, &problem), Status::Killed), ["60 -> 6"]);
}

#[test]
fn a_mutant_that_keeps_the_points_of_a_group_is_a_gap_within_its_constraints() {
    let gaps = |cases: &[(&str, u32)]| {
        let mut problem = problem(cases);
        let subtask = |name: &str, grammar: Option<&str>| Subtask {
            name: name.into(),
            cases: globset::GlobSet::new([globset::Glob::new(name).unwrap()]).unwrap(),
            grammar: grammar.map(|file| problem.root.join(file)),
            validator_args: None,
        };
        problem.subtasks = vec![subtask("small", Some("small.ctd")), subtask("large", None)];
        let audit = audit(&Fake::new(echo).engine(), &problem);
        Vec::from_iter(
            audit.with_status(Status::Gap).map(|it| (it.change.clone(), it.groups.join(" "))),
        )
    };
    assert_eq!(gaps(&[("small", 4), ("large", 50)]), [("60 -> 4".into(), "small".into())]);
    assert_eq!(gaps(&[("small", 9), ("large", 50)]), []);
}

#[test]
fn an_inferred_format_stays_within_the_cases_and_is_named() {
    let mut problem = problem(&[("1", 2), ("2", 7)]);
    problem.grammars.clear();
    let audit = audit(&Fake::new(echo).engine(), &problem);
    assert!(audit.inferred_grammar.as_ref().is_some_and(|it| it.contains("INT(2, 7, a)")));
    assert_eq!(with_status(&audit, Status::Survived), ["60 -> 7"]);
}
