//! Gradescope's `results.json`. Students read it, so it holds nothing of a secret case.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::base::{CandidateResult, CaseResult, Verdict};
use crate::problem::Problem;

/// The score is out of 100. After a judge error there is none, which Gradescope shows as a failure
/// of the autograder and not as a zero.
pub(crate) fn results(problem: &Problem, result: &CandidateResult) -> Value {
    let samples: HashSet<_> =
        problem.cases.iter().filter(|case| case.sample).map(|case| &case.name).collect();
    let mut secrets = 0;
    let test = |case: &CaseResult| {
        let is_sample = samples.contains(&case.name);
        secrets += usize::from(!is_sample);
        json!({
            "name": if is_sample { case.name.clone() } else { format!("Secret case {secrets}") },
            "status": if case.verdict.is_accepted() { "passed" } else { "failed" },
            "output": if is_sample { details(case) } else { case.verdict.words().to_owned() },
            "output_format": "text",
            "visibility": if is_sample { "visible" } else { "hidden" },
        })
    };
    let mut document = json!({
        "output": summary(problem, result),
        "output_format": "text",
        "visibility": "visible",
        // What `judge` prints quotes the first failing case.
        "stdout_visibility": "hidden",
    });
    if let Some(score) = result.score {
        document["score"] = json!(score);
        document["tests"] = result.cases.iter().map(test).collect();
    }
    document
}

fn summary(problem: &Problem, result: &CandidateResult) -> String {
    let Some(score) = result.score else {
        return "The judge failed. That says nothing about your work; please tell your teacher."
            .into();
    };
    let (words, passed, total) = (result.verdict.words(), result.passed(), problem.cases.len());
    let mut parts = vec![format!("{words}: {passed} of {total} cases passed, {score} out of 100")];
    if result.verdict == Verdict::CompileError {
        let log = result.compile_log.as_ref().filter(|log| !log.is_empty());
        parts.push(log.unwrap_or(&result.message).clone());
    }
    parts.extend(result.hints.iter().map(|hint| match &hint.place {
        Some(place) => format!("Hint for {}, line {}: {}", place.file, place.line, hint.message),
        None => format!("Hint: {}", hint.message),
    }));
    parts.join("\n\n")
}

fn details(case: &CaseResult) -> String {
    let words = case.verdict.words();
    match &case.evidence {
        _ if case.verdict.is_accepted() => words.to_owned(),
        Some(evidence) => format!("{words}: {}\n\nInput:\n{}", case.message, evidence.input),
        None => format!("{words}: {}", case.message),
    }
}
