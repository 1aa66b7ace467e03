use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::base::testing::seeded;
use crate::base::{Digest, FindingKind};

const LEVELS: [HintLevel; 5] =
    [HintLevel::Verdict, HintLevel::Input, HintLevel::Line, HintLevel::Cause, HintLevel::Mend];

/// A result with its findings and cases. Everything that came from a run on a secret case is filled
/// with `secret`, and everything else with 7.
fn judged(
    cases: &[(bool, Verdict)],
    secret: u16,
) -> (CandidateResult, Vec<Finding>, Vec<ListedCase>) {
    let place = |n: u16| json!({"file": "a.c", "line": n, "text": format!("text {n}")});
    let (mut listed, mut results, mut hints, mut rules) = (vec![], vec![], vec![], vec![]);
    for (at, &(sample, verdict)) in cases.iter().enumerate() {
        let n = if sample { 7 } else { secret };
        let (name, said) = (format!("case-{at}-{n}"), format!("said {n}"));
        let excerpt = json!({"first_line": n, "lines": [said], "marked_line": n});
        results.push(json!({
            "name": name, "verdict": verdict, "cpu_ms": n, "wall_ms": n, "memory_kib": n,
            "message": said, "points": n, "rerun": n % 2 == 0,
            "evidence": {
                "input": said, "place": place(n), "stderr": said, "call": said, "output": said,
                "arguments": [said], "files": [[said, said]], "written": said,
                "difference": {"message": said, "expected": excerpt, "actual": excerpt},
            },
        }));
        for _ in 0..n % 3 {
            hints.push(json!({"kind": "crash", "message": said, "place": place(n), "case": name}));
        }
        for _ in 0..=n % 3 {
            rules.push(json!({"rule": "leaks", "message": said, "place": place(n), "case": name}));
        }
        listed.push(ListedCase { name, sample });
    }
    // The release stored hints without their cases.
    hints.push(json!({"kind": "crash", "message": format!("said {secret}"), "place": null}));
    let verdict = cases.iter().map(|case| case.1).find(|verdict| !verdict.is_accepted());
    let is_judged = cases.iter().all(|case| case.1 != Verdict::JudgeError);
    let result = json!({
        "candidate": "a.c", "verdict": verdict.unwrap_or(Verdict::Accepted),
        "score": is_judged.then_some(50), "message": format!("said {secret}"),
        "source_digest": Digest::of(""), "limits": Limits::default(), "cases": results,
        "hints": hints, "broken_rules": rules,
    });
    let finding = |n: u16, secret| Finding {
        secret,
        place: serde_json::from_value(place(n)).unwrap(),
        ..Finding::new(FindingKind::Crash, format!("said {n}"))
    };
    let mut findings = vec![finding(secret, true); usize::from(secret % 3)];
    findings.push(finding(8, false));
    (serde_json::from_value(result).unwrap(), findings, listed)
}

fn view(cases: &[(bool, Verdict)], secret: u16, disclosure: Disclosure) -> Value {
    let (result, findings, cases) = &judged(cases, secret);
    json!(Feedback::new(Judged { result, findings, cases }, disclosure))
}

fn any_case() -> impl Strategy<Value = (bool, Verdict)> {
    let verdicts = Verdict::ALL.into_iter().filter(|&verdict| verdict != Verdict::CompileError);
    (any::<bool>(), proptest::sample::select(Vec::from_iter(verdicts)))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_students_view_depends_on_secret_cases_only_through_their_verdicts(
        cases in proptest::collection::vec(any_case(), 1..5),
        (one, other) in (100..200u16, 200..300u16),
        level in proptest::sample::select(&LEVELS[..]),
    ) {
        let student = Disclosure::student(level);
        prop_assert_eq!(view(&cases, one, student), view(&cases, other, student));
        if cases.iter().any(|&(is_sample, _)| !is_sample) {
            let teacher = Disclosure::TEACHER;
            prop_assert_ne!(view(&cases, one, teacher), view(&cases, other, teacher));
        }
    }
}

#[test]
fn a_crash_on_a_sample_is_told_level_by_level() {
    let told = |level| {
        let view = view(&[(true, Verdict::RunTimeError)], 100, Disclosure::student(level));
        let run = &view["cases"][0]["run"];
        [&run["input"], &run["place"], &run["stderr"]].map(|part| !part.is_null())
    };
    let expected = [[false; 3], [true, false, false], [true, true, false], [true; 3], [true; 3]];
    assert_eq!(LEVELS.map(told), expected);
}

#[test]
fn a_sample_keeps_what_is_for_the_judges() {
    let (mut result, _, cases) = judged(&[(true, Verdict::WrongAnswer)], 100);
    let evidence = json!({
        "input": "hidden number", "transcript": "> 5", "team_message": "too high",
        "shown": {"interaction": "> 3"},
    });
    result.cases[0].evidence = serde_json::from_value(evidence).unwrap();
    result.cases[0].message = "hidden reason".into();
    let text = |disclosure| json!(CaseFeedback::all(&result.cases, &cases, disclosure)).to_string();
    let student = text(Disclosure::student(HintLevel::Mend));
    assert!(!student.contains("hidden"), "{student}");
    assert!(["too high", "> 5", "> 3"].iter().all(|part| student.contains(part)), "{student}");
    assert_eq!(text(Disclosure::TEACHER).matches("hidden").count(), 2);
}
