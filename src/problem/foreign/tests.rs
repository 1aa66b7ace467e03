//! Loading folders that other judges wrote.

use crate::base::{ByteSize, Comparison, TimeSpan};
use crate::problem::fixture::{problem, refusal};
use crate::problem::{Checking, Format};

const CASES: &str = "== 1.in\n== 1.out\n";

#[test]
fn a_hydro_export_has_its_limits_files_and_checker() {
    let export = "== problem.yaml\npid: P1\ntitle: Sum\n== testdata/1.in\n== testdata/1.out\n";
    assert_eq!(problem(export).title, "Sum");
    let problem = problem(&format!(
        "{export}== testdata/verify.cc\n== testdata/config.yaml\ntime: 1500ms\nmemory: 64m\n\
         filename: sum\nchecker_type: testlib\nchecker: verify.cc\nsubtasks: [{{type: min}}]"
    ));
    assert_eq!(problem.limits.time, TimeSpan::millis(1500));
    assert_eq!(problem.limits.memory, ByteSize::mib(64));
    assert_eq!(problem.output_file.as_deref(), Some("sum.out"));
    assert!(matches!(problem.checking, Checking::Checkers(_)));
    assert!(problem.skipped[0].contains("Hydro's subtasks and points"), "{:?}", problem.skipped);
}

#[test]
fn a_cms_task_reads_files_unless_it_says_not_to() {
    let task = "== input/input0.txt\n== output/output0.txt\n== task.yaml\ntime_limit: 0.5\n";
    assert_eq!(problem(task).input_file.as_deref(), Some("input.txt"));
    let problem = problem(&format!("{task}memory_limit: 32\ninfile: \"\"\noutfile: \"\"\n"));
    assert_eq!((problem.input_file, problem.output_file), (None, None));
    assert_eq!(
        (problem.limits.time, problem.limits.memory),
        (TimeSpan::millis(500), ByteSize::mib(32))
    );
}

#[test]
fn what_could_change_a_verdict_is_refused_by_name() {
    for (files, words) in [
        (
            "config.yaml\ntime: 1s\ntype: interactive",
            "Hydro's format, and kibitzer cannot apply `type",
        ),
        ("config.yaml\nchecker_type: lemon", "`checker_type: lemon`"),
        ("config.yaml\nchecker_type: testlib\nchecker: wcmp", "built-in checker `wcmp`"),
        ("config.yaml\ntime: 1s\nsubtasks: [{time: 3s}]", "differs from case to case"),
        ("config.yaml\ntime: soon", "`time` cannot be `soon`"),
        ("config.yaml\nfilename: ../x", "the file name"),
        (
            "task.yaml\ntime_limit: 1\n== check/checker.cpp",
            "CMS's format, and kibitzer cannot apply check/",
        ),
        ("task.yaml\ntime_limit: 1\n== sol/grader.cpp", "sol/grader.cpp"),
        ("init.yml\ntest_cases: [{checker: floats}]", "`checker: floats`"),
        ("problem.conf\nn_tests 1\nuse_builtin_checker rcmp4", "UOJ's"),
        ("data.yml\nsubtasks: []\nspecialJudge: {fileName: a.cpp}", "SYZOJ's"),
        ("problem.json\n{\"has_grader\": true}", "TPS's"),
    ] {
        let error = refusal(&format!("{CASES}== {files}"));
        assert!(error.contains(words), "{files}\n{error}");
    }
}

#[test]
fn another_tool_s_file_of_the_same_name_changes_nothing() {
    let problem =
        problem(&format!("{CASES}== config.yaml\ntheme: [dark\n== task.yaml\nversion: 3"));
    assert_eq!((problem.format, problem.origin), (Format::Plain, None));
    assert!(matches!(problem.checking, Checking::Compare(Comparison::Tokens { .. })));
}
