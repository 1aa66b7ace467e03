//! The inquiry's decisions, on programs that a closure plays. Nothing is compiled.

use std::sync::{Arc, Mutex};

use super::{Explainer, Options, Secrecy};
use crate::base::{Finding, FindingKind, Source, SourceFile, Standing};
use crate::judge::Judge;
use crate::problem::fixture;
use crate::run::engine::fake::{Fake, FakeRun, Reply};
use crate::run::engine::{BuildMode, Ending};

const PROGRAM: &str = "int main() {\n  int a[4];\n  a[4] = 1;\n}\n";
const OVERRUN: &str = "a.c:3:4: runtime error: index 4 out of bounds for type 'int [4]'";
const OVERFLOW: &str =
    "a.c:3:4: runtime error: signed integer overflow: 2 * 3 cannot be represented in type 'int'";

/// The findings on the problem "double a number", where `play` is the program and all its copies.
fn explained(
    secret: u64,
    secrecy: Secrecy,
    play: impl Fn(u64, &FakeRun) -> Reply + Send + Sync + 'static,
) -> Vec<Finding> {
    let problem = fixture::problem(&format!(
        "== problem.toml\nversion = 1\n== input.ctd\nINT(1, 1000000) NEWLINE\n== solution.c\nREFERENCE\n\
         == cases/sample/1.in\n1\n== cases/sample/1.ans\n2\n\
         == cases/secret/1.in\n{secret}\n== cases/secret/1.ans\n{}\n",
        2 * secret
    ));
    let engine = Fake::new(move |run| {
        let number = run.stdin.trim().parse().unwrap_or_default();
        if run.code.contains("REFERENCE") { doubles(number) } else { play(number, run) }
    });
    let engine = engine.engine();
    let source = Source::new("a.c", vec![SourceFile::new("a.c", PROGRAM)]);
    let options = Options { secrecy, ..Options::default() };
    let judge = Judge::new(&engine, &problem).unwrap();
    Explainer::with(&judge, options, |explainer| explainer.findings(&source)).unwrap()
}

fn doubles(number: u64) -> Reply {
    Reply::prints(format!("{}\n", 2 * number))
}

fn reports(report: &str) -> Reply {
    Reply::ends(Ending::Exited(1)).with_stderr(report)
}

fn outline(findings: &[Finding]) -> Vec<(FindingKind, Standing, Option<usize>)> {
    findings.iter().map(|it| (it.kind, it.standing, it.place.as_ref().map(|at| at.line))).collect()
}

#[test]
fn with_no_cause_and_no_evidence_there_is_a_small_input_and_no_line() {
    let findings = explained(5000, Secrecy::Reveal, |number, _| doubles(number.min(76)));
    assert_eq!(outline(&findings), [(FindingKind::WrongAnswer, Standing::Symptom, None)]);
    assert_eq!(findings[0].example.as_ref().unwrap().input, "77\n");
}

#[test]
fn a_students_findings_owe_nothing_to_the_secret_cases() {
    let findings = [543_217, 871_239].map(|secret| {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let findings = explained(secret, Secrecy::Keep, move |number, _| {
            log.lock().unwrap().push(number);
            doubles(number.min(76))
        });
        assert!(!seen.lock().unwrap().contains(&secret));
        findings
    });
    assert_eq!((findings[0].len(), &findings[0]), (1, &findings[1]));
}

#[test]
fn a_fault_that_only_a_secret_case_shows_is_not_told_to_students() {
    let play =
        |number, _: &FakeRun| if number == 543_217 { reports(OVERRUN) } else { doubles(number) };
    assert_eq!(explained(543_217, Secrecy::Keep, play), []);
    let told = outline(&explained(543_217, Secrecy::Reveal, play));
    assert_eq!(told, [(FindingKind::OutOfBounds, Standing::Cause, Some(3))]);
}

#[test]
fn an_overrun_that_changes_nothing_is_listed_after_the_failure() {
    let findings = explained(9, Secrecy::Reveal, |_, run| match run.mode {
        BuildMode::Sanitized if run.code.contains("int a[4]") => reports(OVERRUN),
        _ => Reply::prints("7\n"),
    });
    let harmless = (FindingKind::OutOfBounds, Standing::Harmless, Some(3));
    assert_eq!(outline(&findings), [(FindingKind::WrongAnswer, Standing::Symptom, None), harmless]);
}

#[test]
fn an_overflow_in_an_endless_loop_is_not_its_cause() {
    let findings = explained(9, Secrecy::Reveal, |_, run| match run.mode {
        BuildMode::Sanitized => reports(OVERFLOW),
        _ => Reply::prints("").taking(1_000_000),
    });
    assert_eq!(findings.iter().map(|it| it.kind).collect::<Vec<_>>(), [FindingKind::Hang]);
}
