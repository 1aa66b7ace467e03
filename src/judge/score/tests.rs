//! Scores and expectations, on packages whose cases are given their verdicts by hand.

use serde_json::json;

use super::*;
use crate::base::{CandidateResult, Digest, Limits};
use crate::problem::fixture::problem;

const LEGACY: &str = "== problem.yaml\ntype: scoring
    == cases sample/1 secret/a/1 secret/a/2 secret/b/1 secret/b/2
    == data/testdata.yaml\non_reject: continue\ngrader_flags: ignore_sample
    == data/secret/testdata.yaml\ngrader_flags: first_error accept_if_any_accepted
    == data/secret/a/testdata.yaml\naccept_score: 10\ngrader_flags: min\n";

const NEW: &str = "== problem.yaml\nproblem_format_version: 2025-09\ntype: scoring
    == cases sample/1 secret/a/1 secret/a/2 secret/b/1 secret/b/2
    == data/secret/a/test_group.yaml\nmax_score: 40
    == data/secret/b/test_group.yaml\nmax_score: 60\nscore_aggregation: sum\n";

/// Judges by `verdicts`: one word for each case, such as `WA`, or `AC:2.5` with a checker's points.
fn judged(problem: &Problem, verdicts: &str) -> CandidateResult {
    let case = |(case, word): (&crate::problem::Case, &str)| {
        let (verdict, points) = word.split_once(':').unwrap_or((word, ""));
        json!({"name": case.name, "verdict": verdict, "points": points.parse::<f64>().ok(),
               "cpu_ms": 0, "wall_ms": 0, "memory_kib": 0, "message": word})
    };
    let cases: Vec<_> = problem.cases.iter().zip(verdicts.split(' ')).map(case).collect();
    let cases: Vec<CaseResult> = serde_json::from_value(cases.into()).unwrap();
    let Marks { verdict, score, points, groups } =
        score(problem, &cases, &mut |_, _| panic!("there is no grader"));
    let result = json!({"candidate": "", "verdict": verdict, "score": score, "message": "",
        "source_digest": Digest::of(""), "limits": Limits::default(), "cases": cases,
        "points": points, "groups": groups});
    serde_json::from_value(result).unwrap()
}

/// The verdict, the points and the percentage.
fn marks(listing: &str, verdicts: &str) -> String {
    let result = judged(&problem(listing), verdicts);
    format!("{} {} {}%", result.verdict, result.points.unwrap_or_default(), result.score.unwrap())
}

fn mismatch(listing: &str, submission: &str, verdicts: &str) -> String {
    let problem = problem(&format!("{listing}\n== submissions/{submission}"));
    let result = judged(&problem, verdicts);
    problem.submissions[0].expectation.mismatch(&result).unwrap_or_else(|| "as expected".into())
}

#[test]
fn without_groups_it_is_all_or_nothing() {
    let listing = "== cases secret/1 secret/2 secret/3";
    assert_eq!(marks(listing, "AC AC AC"), "AC 0 100%");
    assert_eq!(marks(listing, "AC TLE WA"), "TLE 0 0%");
    assert_eq!(marks(listing, "AC AC"), "WA 0 0%", "a case that was not judged has failed");
}

#[test]
fn legacy_groups_follow_their_grader_flags() {
    for (keys, verdicts, expected) in [
        ("", "AC AC AC AC AC", "AC 12 100%"),
        ("", "WA AC AC AC AC", "AC 12 100%"),
        ("", "AC AC TLE AC AC", "TLE 2 16.67%"),
        ("", "AC WA WA WA WA", "WA 0 0%"),
        ("", "AC WA AC AC JE", "JE 1 8.33%"),
        ("on_reject: break", "AC AC AC WA AC", "WA 10 83.33%"),
        ("grader_flags: avg\naccept_score: 30", "AC AC AC WA AC", "WA 25 62.5%"),
        ("grader_flags: max always_accept\nreject_score: 0.5", "AC WA AC WA WA", "WA 0.5 4.55%"),
    ] {
        let listing = format!("{LEGACY}== data/secret/b/testdata.yaml\n{keys}");
        assert_eq!(marks(&listing, verdicts), expected, "{keys}: {verdicts}");
    }
}

#[test]
fn groups_of_2025_share_out_their_maximum() {
    assert_eq!(marks(NEW, "AC AC AC AC AC"), "AC 100 100%");
    assert_eq!(marks(NEW, "AC AC WA AC RTE"), "WA 30 30%");
    assert_eq!(marks(NEW, "AC AC AC AC:7.5 AC"), "AC 77.5 77.5%");
    let requiring =
        format!("{NEW}require_pass: [secret/a]").replace("40", "40\nrequire_pass: sample");
    assert_eq!(marks(&requiring, "AC WA AC AC AC"), "WA 0 0%");
    assert_eq!(marks(&requiring, "WA AC AC AC AC"), "WA 0 0%", "requirements are passed on");
}

#[test]
fn polygon_groups_have_policies_and_dependencies() {
    let listing = r#"== problem.xml
        <problem><judging><testset><time-limit>1000</time-limit><memory-limit>1</memory-limit>
          <input-path-pattern>%d</input-path-pattern><answer-path-pattern>%d</answer-path-pattern>
          <tests><test group="a" points="5"/><test group="a" points="15"/>
                 <test group="b" points="10"/><test group="b" points="20"/></tests>
          <groups><group name="a" points-policy="complete-group"/>
            <group name="b" points-policy="each-test">
              <dependencies><dependency group="a"/></dependencies></group></groups>
        </testset></judging></problem>
        == 1 == 2 == 3 == 4"#;
    assert_eq!(marks(listing, "AC AC WA AC"), "WA 40 80%");
    assert_eq!(marks(listing, "AC WA AC AC"), "WA 0 0%");
}

#[test]
fn a_folder_expects_what_its_version_says() {
    let legacy = "== cases secret/1 secret/2";
    let new = &format!("{legacy}\n== problem.yaml\nproblem_format_version: 2025-09");
    for (listing, submission, verdicts, expected) in [
        (legacy, "accepted/a.c", "AC WA", "expected AC, got WA on secret/2"),
        (legacy, "run_time_error/a.c", "WA MLE", "as expected"),
        (legacy, "time_limit_exceeded/a.c", "WA TLE", "as expected"),
        (legacy, "time_limit_exceeded/a.c", "WA AC", "expected TLE on some case, but none gets it"),
        (legacy, "mixed/a.c\n// @EXPECTED_RESULTS@: CORRECT, TIMELIMIT", "AC TLE", "as expected"),
        (
            new,
            "time_limit_exceeded/a.c",
            "TLE WA",
            "expected AC or TLE on every case, got WA on secret/2",
        ),
        (new, "wrong_answer/a.c", "OLE AC", "as expected"),
        (new, "brute_force/a.c", "MLE TLE", "as expected"),
        (LEGACY, "partially_accepted/a.c", "AC AC AC WA WA", "as expected"),
        (
            LEGACY,
            "partially_accepted/a.c",
            "AC WA WA WA WA",
            "expected AC, but its groups come to WA",
        ),
        (
            LEGACY,
            "partially_accepted/a.c",
            "AC AC AC AC AC",
            "expected partial credit, got the best score, 12",
        ),
    ] {
        assert_eq!(mismatch(listing, submission, verdicts), expected, "{submission}: {verdicts}");
    }
}

#[test]
fn submissions_yaml_adds_demands_and_overrides_a_folder_s() {
    let listing = format!(
        "{NEW}== submissions/submissions.yaml
        wrong_answer: {{permitted: [AC, WA, TLE]}}
        '*/{{a,b}}.c':
          score: [40, 70]
          message: WA
          secret/a: {{permitted: [AC], score: 40}}"
    );
    for (verdicts, expected) in [
        ("AC AC AC WA TLE", "as expected"),
        ("AC AC AC TLE AC", "expected the checker to say `WA` on some case"),
        ("WA AC AC AC AC", "expected 40 to 70 points, got 100"),
        ("AC AC WA AC AC", "expected AC on every case of secret/a, got WA on secret/a/2"),
    ] {
        assert_eq!(mismatch(&listing, "wrong_answer/a.c", verdicts), expected, "{verdicts}");
    }
}
