//! `kibitzer audit`, on problems whose cases are weak on purpose.

mod support;

use predicates::str::contains;
use serde_json::Value;
use support::{Folder, json, stdout};

/// A workspace with a copy of one test problem, and its cases.
fn workspace(problem: &str) -> Folder {
    let folder = Folder::new();
    folder.copy(&format!("tests/workspace/problems/{problem}"), &format!("problems/{problem}"));
    folder.run(&format!("generate {problem}")).success();
    folder
}

fn with_status<'a>(audit: &'a Value, status: &str) -> Vec<&'a Value> {
    audit["mutants"].as_array().unwrap().iter().filter(|it| it["status"] == status).collect()
}

fn gap<'a>(audit: &'a Value, operator: &str) -> &'a Value {
    let found = with_status(audit, "gap").into_iter().find(|it| it["operator"] == operator);
    found.unwrap_or_else(|| panic!("no {operator} gap in {audit:#}"))
}

const MANIFEST: &str = r#"# A comment that has to survive.
version = 1
title = "Last first"

[limits]
time = "1s"
memory = "64MiB"

[judging]
bounds_checks = true

[[cases]]
name = "sample/1"
input = "2\n3 4\n"
"#;

const SOLUTION: &str = r#"#include <stdio.h>
#define MOST 12
int a[MOST], n, i;
int main(void) {
    scanf("%d", &n);
    while (i != n) scanf("%d", &a[i++]);
    if (a[0] == 0) return puts("none"), 0;
    printf("%d\n", a[n - 1]);
}
"#;

/// A problem that is small in every way: one sample, an array of up to 9, and one special case.
fn tiny() -> Folder {
    let folder = Folder::new();
    folder
        .write("problems/last/problem.toml", MANIFEST)
        .write(
            "problems/last/input.ctd",
            "INT(1, 9, n) NEWLINE REP(n, SPACE) INT(0, 5) END NEWLINE",
        )
        .write("problems/last/solution.c", SOLUTION);
    folder.run("generate last").success();
    folder
}

#[test]
fn shows_each_gap_as_a_diff_with_a_small_input() {
    insta::assert_snapshot!(stdout(&tiny().run("audit last").code(1)));
}

#[test]
fn the_json_keeps_its_keys() {
    let frozen = std::fs::read(support::repository("tests/frozen/audit/audit.json")).unwrap();
    let frozen: Value = serde_json::from_slice(&frozen).unwrap();
    let audit = json(&tiny().run("audit last --fix --json").success());
    for part in ["", "/mutants/0", "/capacities/0", "/cases/0", "/fix"] {
        let [old, new] = [&frozen, &audit].map(|it| it.pointer(part).unwrap().as_object().unwrap());
        assert_eq!(old.keys().find(|key| !new.contains_key(*key)), None, "in {part}");
    }
}

#[test]
fn a_fix_adds_the_fewest_cases_and_leaves_no_gap() {
    let folder = tiny();
    let fixed = json(&folder.run("audit last --fix --json").success());
    assert_eq!(fixed["capacities"][0]["demanded"], 2);
    // One case for all the sizes from 2 to 8, and one for the early return, which reads no a[8].
    assert_eq!(fixed["fix"]["added"].as_array().unwrap().len(), 2, "{fixed:#}");
    assert!(folder.read("problems/last/problem.toml").starts_with(MANIFEST));
    assert_eq!(folder.read("problems/last/solution.c"), SOLUTION);
    std::fs::remove_dir_all(folder.join("cases")).unwrap();
    folder.run("generate last").success();

    let again = json(&folder.run("audit last --json").success());
    assert_eq!(again["capacities"][0]["demanded"], 9);
    assert_eq!(with_status(&again, "killed")[0]["change"], "12 -> 8");
    assert_eq!([0, 1, 2].map(|case| &again["cases"][case]["own_kills"]), [1, 2, 1]);

    let manifest = folder.read("problems/last/problem.toml");
    folder.run("audit last --only sample/*").code(1);
    folder.run("audit last --only sample/* --fix").success().stdout(contains("outside --only"));
    assert_eq!(folder.read("problems/last/problem.toml"), manifest);
}

#[test]
fn a_fix_says_when_its_cases_are_worth_no_points() {
    let folder = tiny();
    let group = "\n[[groups]]\nname = 'all'\npoints = 1\ncases = ['sample/*']\n";
    folder.write("problems/last/problem.toml", format!("{MANIFEST}{group}"));
    folder.run("audit last --fix").success().stderr(predicates::str::contains("is in no group"));
}

#[test]
fn a_second_audit_needs_no_time_until_something_changes() {
    let folder = tiny();
    let first = json(&folder.run("audit last --json").code(1));
    assert_eq!(json(&folder.run("audit last --json --budget 1ms")), first);

    folder.edit("problems/last/problem.toml", "64MiB", "65MiB");
    let stale = folder.run("audit last --budget 1ms").code(1);
    stale.stdout(contains("10 mutants not reached")).stdout(contains("Nothing was tested"));
}

#[test]
fn a_mutant_that_loops_is_killed_only_by_the_whole_time_limit() {
    let folder = tiny();
    let looping = SOLUTION.replace(
        "    printf",
        "    for (volatile int turn = 0;; turn++) if (turn == 1) break;\n    printf",
    );
    folder.write("looping.c", looping).edit("problems/last/problem.toml", "\"1s\"", "\"200ms\"");
    let audit = json(&folder.run("audit last looping.c --json"));
    let killed = with_status(&audit, "killed");
    assert!(killed.iter().any(|it| it["verdict"] == "TLE" && it["line"] == 8), "{audit:#}");
}

#[test]
fn a_solution_that_cannot_serve_is_named_with_the_reason() {
    let folder = tiny();
    folder.write("wrong.c", SOLUTION.replace("n - 1", "0")).write("script", "#!/bin/sh\necho 4\n");
    let refusal = folder.run("audit last wrong.c script").code(2);
    refusal
        .stderr(contains("wrong.c: it gets WA on sample/1"))
        .stderr(contains("script: it is not C"));
    let audit = json(&folder.run("audit last wrong.c problems/last/solution.c --json").code(1));
    assert_eq!(audit["skipped"][0]["file"], "wrong.c");
}

#[test]
fn a_plain_folder_is_audited_without_a_search() {
    let folder = Folder::new();
    folder.write("plain/1.in", "2\n3 4\n").write("plain/1.ans", "4\n").write("last.c", SOLUTION);
    folder.run("audit plain last.c").success().stdout(contains("a survivor may hide a gap"));
    folder.run("audit plain last.c --fix").code(2).stderr(contains("a plain folder has none"));
}

#[test]
fn a_lax_checker_is_reported() {
    let checker = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            int wanted, got;
            fscanf(fopen(argv[2], "r"), "%d", &wanted);
            return scanf("%d", &got) == 1 && got != wanted ? 43 : 42;
        }"#;
    let folder = tiny();
    let setting = "[judging]\nchecker = { path = \"checker.c\", convention = \"kattis\" }";
    folder.write("problems/last/checker.c", checker).edit(
        "problems/last/problem.toml",
        "[judging]",
        setting,
    );
    let audit = json(&folder.run("audit last --json --budget 1ms"));
    let flaws: Vec<_> =
        audit["checker_flaws"].as_array().unwrap().iter().map(|it| &it["output"]).collect();
    assert_eq!(flaws, ["empty", "garbage"]);
}

#[test]
fn finds_that_no_case_needs_64_bits() {
    let audit =
        json(&workspace("array").run("audit array problems/array/solution.c --json").code(1));
    let input = gap(&audit, "narrow")["input"].as_str().unwrap();
    assert!(input.split_whitespace().count() <= 4, "{input}");
}

#[test]
fn finds_that_no_case_has_the_largest_n() {
    let audit = json(
        &workspace("graph").run("audit graph problems/graph/submissions/accepted --json").code(1),
    );
    assert_eq!(gap(&audit, "capacity")["verdict"], "RTE");
}

#[test]
fn finds_that_no_case_has_two_scenarios() {
    let audit = json(
        &workspace("strings")
            .run("audit strings problems/strings/submissions/accepted --json")
            .code(1),
    );
    assert!(gap(&audit, "reset")["input"].as_str().unwrap().starts_with("2\n"));
}

const GROUPS: &str = r#"
[[cases]]
name = "secret/small-1"
input = "1\n3\n"

[[cases]]
name = "secret/large-1"
input = "9\n1 2 3 4 5 1 2 3 4\n"

[[groups]]
name = "small"
points = 30
cases = ["secret/small-*"]
grammar = "small.ctd"

[[groups]]
name = "all"
points = 70
cases = ["secret/*"]
"#;

#[test]
fn a_fix_puts_its_cases_in_the_groups_whose_constraints_they_keep() {
    let folder = tiny();
    let small = "INT(1, 4, n) NEWLINE REP(n, SPACE) INT(0, 5) END NEWLINE";
    folder.write("problems/last/small.ctd", small);
    folder.write("problems/last/problem.toml", format!("{MANIFEST}{GROUPS}"));
    folder.run("generate last").success();
    let fixed = folder.run("audit last --fix --json").success().stderr("");
    let fixed = json(&fixed);
    assert_eq!(gap(&fixed, "capacity")["groups"], serde_json::json!(["small"]));
    assert!(fixed["fix"]["added"][0].as_str().unwrap().starts_with("secret/small-audit-"));
    folder.run("verify last").success();
    folder.run("audit last").success();
}

const QUEUE: &str = r#"#include "queue.h"
static int items[SIZE], head, tail;
void push(int item) { items[tail++] = item; }
int pop() { return items[head++]; }
"#;

const QUEUE_DRIVER: &str = r#"#include <cstdio>
#include "queue.h"
int main() {
    int n;
    std::scanf("%d", &n);
    for (int i = 0; i < n; i++) push(i);
    for (int i = 0; i < n; i++) std::printf("%d\n", pop());
}
"#;

#[test]
fn cases_too_small_for_a_queue_miss_a_fixed_array_until_they_are_fixed() {
    let folder = Folder::new();
    let manifest = "version = 1\ntitle = 'Queue'\n[build]\ndriver = 'driver'\n\
                    [judging]\nbounds_checks = true\n[[cases]]\nname = 'sample/1'\ninput = '3'\n";
    folder
        .write("problems/queue/problem.toml", manifest)
        .write("problems/queue/input.ctd", "INT(1, 5000) NEWLINE")
        .write("problems/queue/driver/main.cpp", QUEUE_DRIVER)
        .write("problems/queue/driver/queue.h", "void push(int item);\nint pop();\n")
        .write("problems/queue/solution.cpp", QUEUE.replace("SIZE", "5000"))
        .write("fixed.cpp", QUEUE.replace("SIZE", "1000"));
    folder.run("generate queue").success();
    folder.run("judge queue fixed.cpp").success();
    let audit = json(&folder.run("audit queue fixed.cpp --fix --json --budget 600s").success());
    assert_eq!(audit["wrong_solutions"][0]["input"], "5000\n");
    assert_eq!(audit["capacities"][0]["demanded"], 3);
    folder.run("judge queue fixed.cpp").code(1);
}

#[test]
fn a_function_without_a_grammar_is_audited_on_calls_like_the_given_ones() {
    let folder = Folder::new();
    let call = |(nth, call)| format!("[[cases]]\nname = 'sample/{nth}'\ncall = '{call}'\n");
    let cases: String = [(1, "grade(10)"), (2, "grade(30)")].map(call).concat();
    folder
        .write("problems/grade/problem.toml", format!("version = 1\ntitle = 'Grade'\n{cases}"))
        .write("problems/grade/solution.py", "def grade(points):\n    return points < 11\n");
    folder.run("generate grade").success();
    let printed = folder.run("audit grade --budget 600s").code(1);
    printed.stdout(contains("if this input is allowed")).stdout(contains("grade(11)"));
    folder.run("audit grade --fix").code(2).stderr(contains("only inferred"));
}
