//! Which made-up inputs are trusted, on a sandbox whose programs are played by closures.

use super::*;
use crate::base::TimeSpan;
use crate::problem::{Data, ProgramFile, fixture};
use crate::run::engine::fake::{Fake, FakeRun, Reply};
use crate::run::engine::{BuildMode, Ending};
use crate::search::budget::Deadline;

fn problem(cases: &[(&str, &str)]) -> Problem {
    let mut problem = fixture::problem("== 1.in\n1\n== 1.ans\n1\n== solution.c\nint main() {}\n");
    let case =
        |&(name, text): &(&str, &str)| Case::new(name, Data::of(text), Data::of(first(text)));
    problem.cases = cases.iter().map(case).collect();
    problem.reference = Some(ProgramFile::new("solution.c", problem.root.join("solution.c")));
    problem
}

fn first(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

fn echo(run: &FakeRun) -> Reply {
    Reply::prints(first(&run.stdin))
}

fn ample() -> Deadline {
    Deadline::after(TimeSpan::secs(600))
}

fn made_up(engine: &Engine, problem: &Problem, evidence: Evidence) -> Vec<String> {
    let jury = Jury::for_search(engine, problem);
    let inputs = Inputs::new(engine, &jury, 0, evidence);
    let made = inputs.made_up(20, ample()).unwrap();
    assert!(inputs.is_inferred().unwrap());
    let text = |case| String::from_utf8_lossy(&inputs.text_of(case).unwrap()).into_owned();
    made.iter().map(text).collect()
}

#[test]
fn an_input_is_dropped_if_the_reference_misbehaves_on_it() {
    let reference = |run: &FakeRun| match (first(&run.stdin), run.mode) {
        ("2", _) | ("3", BuildMode::Sanitized) => Reply::ends(Ending::Exited(1)),
        ("4", BuildMode::Unoptimised) => Reply::prints("4096"),
        ("5", _) => echo(run).taking(900),
        // It reads on, so the input was incomplete.
        ("6", _) => Reply::prints(&run.stdin),
        _ => echo(run),
    };
    let problem = problem(&[("1", "1"), ("2", "9")]);
    assert_eq!(made_up(&Fake::new(reference).engine(), &problem, Evidence::AllCases), ["7", "8"]);
}

#[test]
fn for_a_student_secret_cases_change_nothing() {
    let engine = Fake::new(echo).engine();
    for secret in ["4\n", "70\n"] {
        let problem = problem(&[("sample/1", "3\n"), ("sample/2", "6\n"), ("secret/1", secret)]);
        assert_eq!(made_up(&engine, &problem, Evidence::Samples), ["4\n", "5\n"]);
    }
}

#[test]
fn the_arguments_or_a_file_vary_if_that_is_how_the_cases_differ() {
    let engine = Fake::new(|run| match run.files.first() {
        Some(file) => Reply::prints(&file.bytes),
        None => Reply::prints(&run.args[0]),
    })
    .engine();
    for in_file in [false, true] {
        let mut problem = problem(&[("1", "3"), ("2", "6")]);
        for case in &mut problem.cases {
            let number = std::mem::replace(&mut case.input, Data::of("")).read().unwrap();
            let (number, settings) =
                (String::from_utf8_lossy(&number), Arc::make_mut(&mut case.settings));
            settings.args = vec![if in_file { "in.txt".into() } else { number.to_string() }];
            settings
                .files
                .extend(in_file.then(|| ("in.txt".into(), Data::of(format!("{number}\n")))));
        }
        assert_eq!(made_up(&engine, &problem, Evidence::AllCases), ["4\n", "5\n"]);
    }
}

#[test]
fn a_case_shrinks_within_the_inferred_format_and_says_so() {
    let problem = problem(&[("1", "1\n2"), ("2", "4 \n9  7 3 9"), ("3", "3\n5 2 5")]);
    let engine = Fake::new(echo).engine();
    let jury = Jury::for_search(&engine, &problem);
    let inputs = Inputs::new(&engine, &jury, 0, Evidence::AllCases);
    let has_seven = |case: &Case| Ok(case.input.read()?.contains(&b'7'));
    let shrunk = inputs.shrink(&problem.cases[1], ample().with_tries(100), has_seven).unwrap();
    assert_eq!(
        (&*shrunk.case.input.read().unwrap(), inputs.is_inferred().unwrap()),
        (&b"1\n7"[..], true)
    );
}
