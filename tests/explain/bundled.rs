//! The bundled submissions: each wrong one gets its findings, and no right one gets any.

use serde_json::Value;

use crate::support::{kibitzer, repository};
use crate::{UNHURRIED, can_build, findings, numbers, outline, text};

/// A submission, its findings, and something that they must say.
const WRONG: [(&str, &str, &str); 28] = [
    ("1915/memory_limit_exceeded/leaks_boards.cpp", "memory@23", "never freed"),
    ("1915/memory_limit_exceeded/marks_when_taken.cpp", "memory", "when it joins the queue"),
    ("1915/rejected/missing_header.cpp", "compile@23", "#include <cstring>"),
    ("1915/run_time_error/looks_off_board.py", "out-of-bounds@15", "`steps` (line 8) holds 4"),
    ("1915/run_time_error/small_queue.cpp", "out-of-bounds@38", "cases need 90,000"),
    ("1915/time_limit_exceeded/never_pops.cpp", "hang@20", "does not finish"),
    ("1915/time_limit_exceeded/scans_for_nearest.cpp", "slow@22", "finishes on smaller inputs"),
    ("1915/wrong_answer/board_too_large.cpp", "wrong-answer@20", "is wrong"),
    ("1915/wrong_answer/formula_without_4x4.cpp", "wrong-answer", "expected `5`, got `3`"),
    ("1915/wrong_answer/formula_without_corners.cpp", "wrong-answer", "expected `4`, got `2`"),
    ("1915/wrong_answer/same_square.cpp", "wrong-answer", "expected `0`, got `2`"),
    ("1915/wrong_answer/small_ring.cpp", "out-of-bounds@16", "need about 2,0"),
    ("1915/wrong_answer/stale_marks.cpp", "stale-state@10", "`visit` (line 10)"),
    ("1915/wrong_answer/two_faults.cpp", "stale-state@10 out-of-bounds@36", "writes queue[1000]"),
    ("2243/rejected/gets.cpp", "compile@35", "fgets"),
    ("2243/rejected/ignores_end_of_file.c", "hang@17", "returns -1"),
    ("2243/rejected/pause_without_header.cpp", "compile@39", "pause"),
    ("2243/run_time_error/off_by_one.rs", "out-of-bounds@19", "index 8"),
    ("2243/run_time_error/reads_line_break.cpp", "out-of-bounds@18", "line 35: `%c`"),
    ("2243/wrong_answer/26_files.cpp", "wrong-answer@24", "expected `4`, got `2`"),
    ("2243/wrong_answer/freopen_left_in.cpp", "file-io@34", "in.txt"),
    ("2243/wrong_answer/slash_n.cpp", "output-format@37", "backslash"),
    ("1657/rejected/blank_lines.cpp", "output-format@13", "extra blank lines"),
    ("1657/rejected/pasted_from_web.cpp", "compile@6 compile@26", "no-break space"),
    ("1657/wrong_answer/at_least_one_query.cpp", "wrong-answer@12", "should not be there"),
    ("1657/wrong_answer/lower_case_inf.cpp", "output-format@21", "`inf` for `Inf`"),
    ("1657/wrong_answer/prompts.cpp", "output-format@7", "Enter the number"),
    ("1657/wrong_answer/same_square.cpp", "wrong-answer@14", "expected `0`, got `1`"),
];

/// Every bundled submission, named as in [`WRONG`].
fn submissions() -> Vec<String> {
    let root = repository("problems");
    let files = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
    let paths = files.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    let names = paths.map(|path| path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned());
    names
        .filter(|name| name.contains("/submissions/"))
        .map(|name| name.replace("/submissions", ""))
        .collect()
}

fn explain(submission: &str, options: &str) -> Vec<Value> {
    let (problem, file) = submission.split_once('/').unwrap();
    let path = format!("problems/{problem}/submissions/{file}");
    findings(
        kibitzer().args(["explain", problem, &path, "--json"]).args(options.split(' ')).assert(),
    )
}

/// The inputs of problem 1915 are a count, then five numbers a scenario, the first its board's side.
fn assert_small(name: &str, findings: &[Value]) {
    for finding in findings.iter().filter(|finding| finding["input"].is_string()) {
        let numbers = numbers(finding);
        let (scenarios, largest_side) = match text(finding, "kind") {
            "stale-state" => (2, 4),
            "out-of-bounds" if !name.contains("ring") => (1, 40),
            "wrong-answer" | "hang" => (1, 4),
            _ => continue,
        };
        assert!(numbers[0] == scenarios && numbers[1] <= largest_side, "{name}: {finding}");
    }
}

#[test]
fn the_table_lists_every_wrong_submission() {
    let mut unlisted = submissions();
    unlisted.retain(|name| !name.contains("/accepted/") && WRONG.iter().all(|row| row.0 != name));
    assert_eq!(unlisted, [""; 0]);
}

#[test]
fn each_wrong_submission_gets_the_right_kind_and_line() {
    let mut wrong = Vec::new();
    for (name, expected, phrase) in WRONG.into_iter().filter(|row| can_build(row.0)) {
        let findings = explain(name, UNHURRIED);
        let says = |finding: &Value| text(finding, "message").contains(phrase);
        if outline(&findings) != expected || !findings.iter().any(says) {
            let messages: Vec<_> = findings.iter().map(|it| text(it, "message")).collect();
            wrong.push(format!("{name}: {}: {messages:?}", outline(&findings)));
        }
        if name.starts_with("1915") {
            assert_small(name, &findings);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_accepted_submission_gets_a_finding() {
    for name in submissions().iter().filter(|name| name.contains("/accepted/") && can_build(name)) {
        assert_eq!(explain(name, "--budget 100ms"), [Value::Null; 0], "{name}");
    }
}
