//! The format's names for verdicts, and for the folders of submissions.

use serde::Deserialize;

use self::Code::{Ac, Rte, Tle, Wa};
use crate::base::{Result, Verdict};
use crate::problem::{CaseSet, Demand, Expectation, Format, Problem, ProgramFile};

/// The only verdicts that the format has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Code {
    Ac,
    Wa,
    Tle,
    Rte,
}

/// Each usual folder of the 2025-09 version, with what it permits and requires. Empty is anything.
pub(super) const FOLDERS_2025: [(&str, &[Code], &[Code]); 6] = [
    ("accepted", &[Ac], &[]),
    ("rejected", &[], &[Rte, Tle, Wa]),
    ("wrong_answer", &[Ac, Wa], &[Wa]),
    ("time_limit_exceeded", &[Ac, Tle], &[Tle]),
    ("run_time_error", &[Ac, Rte], &[Rte]),
    ("brute_force", &[Ac, Rte, Tle], &[Rte, Tle]),
];

/// Our verdicts that count as one of `codes`.
///
/// Running out of memory is a crash there. Too much output is a wrong answer on a judge that
/// measures it afterwards and a crash on one that kills the program, so it counts as either.
pub(super) fn verdicts(codes: &[Code]) -> Vec<Verdict> {
    let counts = |verdict: &Verdict| match verdict {
        Verdict::Accepted => codes.contains(&Ac),
        Verdict::WrongAnswer => codes.contains(&Wa),
        Verdict::TimeLimitExceeded => codes.contains(&Tle),
        Verdict::RunTimeError | Verdict::MemoryLimitExceeded => codes.contains(&Rte),
        Verdict::OutputLimitExceeded => codes.contains(&Wa) || codes.contains(&Rte),
        _ => false,
    };
    Verdict::ALL.into_iter().filter(counts).collect()
}

/// What a submission's folder expects, before `submissions.yaml`. It has no verdicts if nothing.
pub(super) fn of(problem: &Problem, folder: &str, program: &ProgramFile) -> Result<Expectation> {
    let expect = |codes: &[Code]| Expectation::new(folder, verdicts(codes));
    let graded = problem.scoring.as_ref().is_some_and(|root| root.grading.is_some());
    let on_some_case = |codes: &[Code]| Demand::Any(verdicts(codes));
    let is_usual = FOLDERS_2025.iter().any(|&(usual, ..)| usual == folder);
    Ok(match folder {
        _ if is_usual && problem.format == Format::Kattis2025 => expect(&[]),
        "accepted" => Expectation { timed_on: vec![CaseSet::default()], ..expect(&[Ac]) },
        "partially_accepted" => {
            let mut expectation = expect(&[Ac, Wa, Tle, Rte]);
            if graded {
                expectation = expectation.with(Demand::Graded(verdicts(&[Ac])));
            }
            match problem.scoring.as_ref().and_then(|root| root.max_points) {
                Some(best) => expectation.with(Demand::NotPoints(best)),
                None => expectation,
            }
        }
        "wrong_answer" => expect(&[Wa]),
        "time_limit_exceeded" => expect(&[Wa, Tle]).with(on_some_case(&[Tle])),
        "run_time_error" => expect(&[Wa, Tle, Rte]).with(on_some_case(&[Rte])),
        "rejected" => expect(&[Wa, Tle, Rte]),
        "brute_force" => expect(&[Tle, Rte]),
        _ => {
            let stated = stated_in_source(program)?;
            Expectation::new(folder, stated.unwrap_or_else(|| domjudge_verdicts(folder)))
        }
    })
}

/// The verdicts after `@EXPECTED_RESULTS@:`, as DOMjudge reads them outside the usual folders.
fn stated_in_source(program: &ProgramFile) -> Result<Option<Vec<Verdict>>> {
    let stated = program.read()?.files.iter().find_map(|file| {
        let text = file.text();
        let line = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?;
        Some(line.split([',', ' ']).flat_map(domjudge_verdicts).collect())
    });
    Ok(stated)
}

fn domjudge_verdicts(name: &str) -> Vec<Verdict> {
    match name.to_ascii_lowercase().replace('-', "_").as_str() {
        "accepted" | "correct" => verdicts(&[Ac]),
        "wrong_answer" | "no_output" => verdicts(&[Wa]),
        "time_limit_exceeded" | "timelimit" => verdicts(&[Tle]),
        "run_time_error" | "run_error" => verdicts(&[Rte]),
        "memory_limit_exceeded" => vec![Verdict::MemoryLimitExceeded],
        "output_limit_exceeded" | "output_limit" => vec![Verdict::OutputLimitExceeded],
        "compile_error" | "compiler_error" => vec![Verdict::CompileError],
        _ => Vec::new(),
    }
}
