//! `kibitzer explain`, through the command line.

mod bundled;
mod causes;
mod command;
mod honesty;
#[path = "../support/mod.rs"]
mod support;
mod telling;

use assert_cmd::assert::Assert;
use serde_json::Value;

/// So long that the count of tries ends each step, however busy the machine is.
const UNHURRIED: &str = "--budget 5min";

/// The findings of a run with `--json`, whose exit status must agree with them.
fn findings(run: Assert) -> Vec<Value> {
    let document = support::json(&run);
    let findings = document["findings"].as_array().unwrap_or_else(|| panic!("{document}")).clone();
    run.code(i32::from(!findings.is_empty()));
    findings
}

/// Each finding's kind and line, as `stale-state@10 wrong-answer`.
fn outline(findings: &[Value]) -> String {
    let word = |finding: &Value| match (finding["kind"].as_str().unwrap(), &finding["line"]) {
        (kind, Value::Null) => kind.to_owned(),
        (kind, line) => format!("{kind}@{line}"),
    };
    findings.iter().map(word).collect::<Vec<_>>().join(" ")
}

fn text<'a>(finding: &'a Value, key: &str) -> &'a str {
    finding[key].as_str().unwrap_or_else(|| panic!("no {key} in {finding}"))
}

fn numbers(finding: &Value) -> Vec<i64> {
    text(finding, "input").split_whitespace().map(|token| token.parse().unwrap()).collect()
}

/// Whether the compiler for a source file is here.
fn can_build(file: &str) -> bool {
    support::installed(match file.rsplit('.').next().unwrap() {
        "c" => "gcc",
        "cpp" => "g++",
        "rs" => "rustc",
        "py" => "python3",
        _ => "javac",
    })
}
