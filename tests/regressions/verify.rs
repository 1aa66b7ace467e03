use std::path::PathBuf;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{self, Folder, json, stderr, stdout};
use crate::{RIGHT, WRONG, assert_keeps_keys, printing, program, workspace};

const SLOW: &str = "problems/twice/submissions/time_limit_exceeded/slow.c";

/// A right program that first spends this much CPU time when `n` is 5.
fn spending(milliseconds: u32) -> String {
    let spin = format!("while (n == 5 && clock() < {milliseconds} * (CLOCKS_PER_SEC / 1000));");
    program(&format!("{spin} printf(\"%d\\n\", 2 * n);"))
}

/// The first problem's part of the JSON document.
fn verified(folder: &Folder, arguments: &str, status: i32) -> Value {
    json(&folder.run(&format!("verify --json {arguments}")).code(status))["problems"][0].clone()
}

/// One key of each item of a list.
fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

/// The same problem as a Kattis package, `pkg`.
pub fn write_package(folder: &Folder) {
    folder
        .write("pkg/problem.yaml", "name: Twice\n")
        .write("pkg/.timelimit", "1\n")
        .write("pkg/data/sample/1.in", "2\n")
        .write("pkg/data/sample/1.ans", "4\n")
        .write("pkg/data/secret/five.in", "5\n")
        .write("pkg/data/secret/five.ans", "10\n")
        .write("pkg/input_validators/range.ctd", "INT(2, 5) NEWLINE\n")
        .write("pkg/submissions/accepted/right.c", printing("2 * n"))
        .write("pkg/submissions/wrong_answer/square.c", printing("n * n"));
}

#[test]
fn the_table_has_a_row_for_each_program_and_a_mark_for_each_case() {
    let folder = workspace();
    folder
        .write(SLOW, spending(60_000))
        .write("problems/twice/submissions/rejected/typo.c", "int main( {");
    let passed = folder.run("verify").success().stderr("");
    insta::with_settings!({filters => [(r" +\d+ ms", " [time]")]}, {
        insta::assert_snapshot!(stdout(&passed), @r"
        twice Twice
                                                slowest  1
          solution.c                      AC [time]  ...
          accepted/
            right.c                       AC [time]  ...
          wrong_answer/
            square.c                      WA [time]  .WW
          time_limit_exceeded/
            slow.c                        TLE [time]  .T-
          rejected/
            typo.c                        CE

          marks: `.` passed, `-` not run, else the verdict's first letter
          cases: 1=sample/1, 2=secret/five, 3=secret/nine

          passed: 3 cases, 5 programs
        ");
    });
    let every_case = verified(&folder, "twice --all", 0);
    assert_eq!(each(&every_case["results"][3]["cases"], "verdict"), ["AC", "TLE", "AC"]);
}

#[test]
fn many_cases_and_long_names_fit_80_columns() {
    let folder = Folder::new();
    write_package(&folder);
    for number in 1..=60 {
        folder.write(&format!("pkg/data/secret/{number}.in"), "3\n");
        folder.write(&format!("pkg/data/secret/{number}.ans"), "6\n");
    }
    let long = format!("pkg/submissions/accepted/{}.c", "long".repeat(20));
    let table = stdout(&folder.write(&long, printing("2 * n")).run("verify pkg").success());
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
    assert!(table.contains("1=sample/1, 2-62=secret/*"), "{table}");
    assert_eq!(table.matches('W').count(), 1 + 61, "{table}");
}

#[test]
fn every_submission_with_the_wrong_verdict_is_named() {
    let folder = workspace();
    folder.write(RIGHT, printing("n * n")).write(WRONG, printing("2 * n"));
    folder
        .run("verify twice --junit report.xml")
        .code(1)
        .stdout(contains("accepted/right.c: expected AC, got WA on secret/five"))
        .stdout(contains("wrong_answer/square.c: expected WA or PE, got AC"));

    let xml = folder.read("report.xml");
    let report = roxmltree::Document::parse(&xml).unwrap();
    let tests = report.descendants().filter(|node| node.has_tag_name("testcase"));
    let failed = |test: roxmltree::Node| test.children().any(|child| child.has_tag_name("failure"));
    let outcomes: Vec<_> =
        tests.map(|test| (test.attribute("name").unwrap(), failed(test))).collect();
    let expected = [
        ("cases", false),
        ("solution.c", false),
        ("accepted/right.c", true),
        ("wrong_answer/square.c", true),
    ];
    assert_eq!(outcomes, expected);
}

#[test]
fn the_reference_must_pass_a_case_that_was_added_by_hand() {
    let folder = workspace();
    folder.write("cases/twice/secret/mine.in", "3\n").write("cases/twice/secret/mine.ans", "7\n");
    let found = verified(&folder, "", 1);
    assert_eq!(each(&found["failures"], "subject"), ["solution.c", "accepted/right.c"]);
}

#[test]
fn cases_that_are_not_current_fail_and_stay_as_they_are() {
    let folder = workspace();
    folder.write("cases/twice/secret/five.ans", "11\n");
    std::fs::remove_file(folder.join("cases/twice/secret/nine.in")).unwrap();
    folder
        .run("verify")
        .code(1)
        .stdout(contains("secret/five: edited"))
        .stdout(contains("secret/nine: missing"))
        .stdout(contains("kibitzer generate twice"));
    assert_eq!(folder.read("cases/twice/secret/five.ans"), "11\n");
}

#[test]
fn a_bound_that_no_case_reaches_is_a_warning() {
    let folder = workspace();
    folder.write("problems/twice/input.ctd", "INT(2, 100) NEWLINE\n").run("generate").success();
    folder.run("verify").success().stderr(contains("upper bound"));
    folder.write(WRONG, printing("2 * n"));
    assert_keeps_keys("verify.json", &json(&folder.run("verify --json").code(1)));
}

#[test]
fn a_thin_margin_on_either_side_of_the_limit_is_a_warning() {
    let folder = workspace();
    folder.edit("problems/twice/problem.toml", "200ms", "400ms");
    folder.write(RIGHT, spending(220)).write(SLOW, spending(480));
    let warnings = stderr(&folder.run("verify").success()).replace("\n ", " ");
    assert!(warnings.contains("thin time margin: accepted/right.c takes"), "{warnings}");
    assert!(warnings.contains("time_limit_exceeded/slow.c"), "{warnings}");
}

#[test]
fn snapshots_catch_a_change_that_keeps_the_verdict() {
    let folder = workspace();
    folder.run("snapshot twice --accept").success();
    folder.run("verify").success().stdout(contains("2 snapshots")).stderr("");

    folder.write(WRONG, printing("n + 2"));
    let failures = &verified(&folder, "", 1)["failures"];
    assert_eq!(each(failures, "kind"), ["snapshot"]);
    assert_eq!(failures[0]["detail"][2], "+| 7");

    folder.write("problems/twice/snapshots/accepted/right.c.snap", "");
    folder.run("verify").code(1).stdout(contains("damaged"));
}

#[test]
fn snapshots_that_are_only_behind_are_a_warning() {
    let folder = workspace();
    folder.run("snapshot twice --accept").success();
    folder.write("cases/twice/secret/mine.in", "3\n").write("cases/twice/secret/mine.ans", "6\n");
    std::fs::rename(folder.join(RIGHT), folder.join(RIGHT).with_file_name("renamed.c")).unwrap();
    let found = verified(&folder, "", 0);
    let [case, gone, new] = each(&found["warnings"], "message")[..] else { panic!("{found}") };
    assert!(case.contains("secret/mine"), "{case}");
    assert!(gone.starts_with("accepted/right.c has a snapshot, but"), "{gone}");
    assert!(new.starts_with("accepted/renamed.c has no snapshot"), "{new}");
}

#[test]
fn a_missing_compiler_is_a_skip_and_not_a_failure() {
    let folder = workspace();
    let language = "[lost]\nname = \"Lost\"\nextensions = [\"lost\"]\ninstall = \"find it\"\nrun = [\"no-such-interpreter\", \"{entry}\"]\n";
    folder.write("languages.toml", format!("version = 1\n{language}"));
    folder.write("problems/twice/submissions/accepted/other.lost", "twice");
    folder.write("problems/twice/snapshots/accepted/other.lost.snap", "kibitzer snapshot 1\nCE\n");
    folder
        .run("verify --junit report.xml")
        .success()
        .stdout(contains("skipped: accepted/other.lost"))
        .stdout(contains("no-such-interpreter"))
        .stdout(contains("1 skipped"));
    assert!(folder.read("report.xml").contains("<skipped"));
    folder.run("snapshot twice --accept").success().stdout(contains("1 skipped"));
}

#[test]
fn a_broken_problem_does_not_hide_the_others() {
    let folder = workspace();
    folder.write("problems/broken/problem.toml", "version = 1\ntitel = \"Typo\"\n");
    let document = json(&folder.run("verify --json").code(2).stderr(contains("titel")));
    assert_eq!(each(&document["problems"], "problem"), ["broken", "twice"]);
    assert_eq!(document["problems"][1]["passed"], true);
    folder.run("verify broken").code(2).stderr(contains("problem.toml:2"));
}

#[test]
fn a_package_is_verified_in_place_and_left_untouched() {
    let folder = Folder::new();
    write_package(&folder);
    folder.write("pkg/input_validators/old.viva", "<n>;");
    let listing = || -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(folder.path()).sort_by_file_name().into_iter();
        entries.map(|entry| entry.unwrap().into_path()).collect()
    };
    let before = listing();
    let found = verified(&folder, "pkg", 0);
    assert_eq!(each(&found["results"], "verdict"), ["AC", "WA"]);
    assert!(found["skipped"][0].as_str().unwrap().contains("old.viva"), "{found}");
    assert_eq!(listing(), before);

    folder.write("pkg/data/secret/five.in", "05\n");
    let failures = &verified(&folder, "pkg", 1)["failures"];
    assert_eq!(
        (each(failures, "kind"), each(failures, "subject")),
        (vec!["case"], vec!["secret/five"])
    );
}

#[test]
fn a_checker_that_crashes_is_the_judges_failure() {
    let folder = Folder::new();
    write_package(&folder);
    folder.write("pkg/problem.yaml", "name: Twice\nvalidation: custom\n");
    folder.write("pkg/output_validators/check.c", program("abort();"));
    assert_eq!(each(&verified(&folder, "pkg", 3)["failures"], "kind"), ["judge-error"; 2]);
}

#[test]
fn a_program_that_cannot_start_does_not_stop_the_others() {
    let folder = workspace();
    // Only the first bytes of an executable, as a broken download leaves it.
    let stump = std::fs::read("/bin/true").unwrap()[..64].to_vec();
    folder.write("problems/twice/submissions/accepted/stump.bin", stump);
    assert_eq!(each(&verified(&folder, "", 3)["results"], "verdict"), ["AC", "AC", "JE", "WA"]);
    let reviews = json(&folder.run("snapshot twice --accept --json").code(3));
    assert_eq!(each(&reviews["snapshots"], "status"), ["missing", "judge-error", "missing"]);
    assert!(!folder.join("problems/twice/snapshots/accepted/stump.bin.snap").exists());
}

#[test]
fn a_plain_folder_passes_with_a_word_on_how_little_that_means() {
    let folder = Folder::new();
    folder.write("plain/1.in", "2\n").write("plain/1.ans", "4\n");
    assert_eq!(each(&verified(&folder, "plain", 0)["warnings"], "kind"), ["unchecked"; 2]);
}

#[test]
fn the_test_workspace_passes_and_lets_its_uncaught_programs_through() {
    let run = |arguments: &str| {
        let workspace = support::repository("tests/workspace");
        support::kibitzer().current_dir(workspace).args(arguments.split(' ')).assert().success()
    };
    assert_eq!(json(&run("verify --json"))["passed"], json!(true));
    for problem in ["array", "graph", "strings"] {
        run(&format!("judge {problem} uncaught/{problem}"));
    }
}
