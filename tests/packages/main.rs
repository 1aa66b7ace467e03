//! Foreign packages, checkers, interactors and `export`, through the command line.

mod checkers;
mod export;
mod importing;
mod interaction;
mod kattis;
mod leniency;
mod polygon;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::Folder;

const SUM: &str = r#"#include <stdio.h>
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }"#;

/// Accepts a number within one of the answer, by testlib's convention.
const TESTLIB_CHECKER: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    long got, want;
    if (fscanf(fopen(argv[3], "r"), "%ld", &want) != 1) return 3;
    if (fscanf(fopen(argv[2], "r"), "%ld", &got) != 1) return fputs("no number", stderr), 2;
    if (labs(got - want) > 1) return fprintf(stderr, "wrong answer %ld is far off", got), 1;
}"#;

/// Passes the input on, and writes down the reply for a checker, by testlib's convention.
const TESTLIB_INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    long a, b, reply;
    fscanf(fopen(argv[1], "r"), "%ld %ld", &a, &b);
    printf("%ld %ld\n", a, b);
    fflush(stdout);
    if (scanf("%ld", &reply) != 1) return 2;
    fprintf(fopen(argv[2], "w"), "%ld %ld\n", reply, b);
}"#;

const VERSION_2025: &str = "problem_format_version: 2025-09\n";

/// A shell script, which needs no compiler.
fn script(commands: &str) -> String {
    format!("#!/bin/sh\n{commands}\n")
}

/// Writes a Kattis case below `p/data/`.
fn add_case(folder: &Folder, name: &str, input: &str, answer: &str) {
    folder.write(&format!("p/data/{name}.in"), input).write(&format!("p/data/{name}.ans"), answer);
}

/// The results of `judge` with these arguments, on every case.
fn judged(folder: &Folder, arguments: &str) -> Vec<Value> {
    let document = support::json(&folder.run(&format!("judge {arguments} --all --json")));
    document["results"].as_array().unwrap_or_else(|| panic!("{document}")).clone()
}

/// The verdicts of candidates or of cases, as words.
fn verdicts(results: &[Value]) -> String {
    results.iter().map(|result| result["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn cases(result: &Value) -> &[Value] {
    result["cases"].as_array().unwrap()
}

#[track_caller]
fn assert_says(result: &Value, words: &str) {
    assert!(result["message"].as_str().unwrap().contains(words), "no `{words}` in {result:#}");
}
