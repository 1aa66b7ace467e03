//! The bundled problems tell right programs from wrong ones.

use std::fs;

use crate::support::{Folder, installed, json, kibitzer, repository};

/// Judges a bundled submission to 1915 with one constant changed.
fn verdict_with(submission: &str, old: &str, new: &str) -> String {
    let folder = Folder::new();
    folder.copy(&format!("problems/1915/submissions/{submission}"), "search.cpp");
    folder.edit("search.cpp", old, new);
    let judged =
        kibitzer().args(["judge", "1915", "--json"]).arg(folder.join("search.cpp")).assert();
    json(&judged)["results"][0]["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn a_queue_for_1915_needs_90_000_slots() {
    if !installed("g++") {
        return;
    }
    for (slots, verdict) in [(1_000, "RTE"), (50_000, "RTE"), (89_999, "RTE"), (90_000, "AC")] {
        let size = format!("QUEUE_SIZE = {slots};");
        let got = verdict_with("accepted/array_queue.cpp", "QUEUE_SIZE = 90000;", &size);
        assert_eq!(got, verdict, "{slots} slots");
    }
}

#[test]
fn a_ring_for_1915_needs_more_than_2_000_slots() {
    if !installed("g++") {
        return;
    }
    for (slots, verdict) in [(2_000, "WA"), (2_100, "AC")] {
        let size = format!("RING_SIZE = {slots};");
        let got = verdict_with("wrong_answer/small_ring.cpp", "RING_SIZE = 2000;", &size);
        assert_eq!(got, verdict, "{slots} slots");
    }
}

/// The one expensive test: it builds and judges every bundled submission.
#[test]
fn the_bundled_problems_pass_verify() {
    if !installed("g++") {
        return;
    }
    let verified = kibitzer().args(["verify", "--json"]).assert();
    let document = json(&verified);
    let problems = document["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 3);
    for problem in problems {
        assert_eq!(problem["failures"], serde_json::json!([]), "{}", problem["problem"]);
        // A busy machine can make a time margin thin, and nothing else may be warned of.
        for warning in problem["warnings"].as_array().unwrap() {
            assert_eq!(warning["kind"], "time-margin", "{warning}");
        }
        for skipped in problem["skipped"].as_array().unwrap() {
            let lacks =
                |ending, program| skipped.to_string().contains(ending) && !installed(program);
            assert!(lacks(".java:", "javac") || lacks(".py:", "python3"), "{skipped}");
        }
    }
    verified.success();
}

#[test]
fn each_problem_has_a_solution_in_every_language() {
    for problem in ["1915", "2243", "1657"] {
        let accepted = repository("problems").join(problem).join("submissions/accepted");
        let files: Vec<_> = fs::read_dir(accepted).unwrap().flatten().map(|f| f.path()).collect();
        for extension in ["c", "cpp", "rs", "py", "java"] {
            let is_in_language = |path: &std::path::PathBuf| path.extension().unwrap() == extension;
            assert!(files.iter().any(is_in_language), "{problem} has no .{extension}");
        }
    }
}
