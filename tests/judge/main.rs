//! `kibitzer judge`, on real programs and real compilers.

mod interface;
mod limits;
mod sources;
mod state;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::{Folder, json};

const SUM: &str = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

/// A folder with `sum.c` and a plain problem, `p`, whose one case is 1 + 2.
fn adding() -> Folder {
    let folder = Folder::new();
    folder.write("p/1.in", "1 2\n").write("p/1.ans", "3\n").write("sum.c", SUM);
    folder
}

/// The first result of `judge --json` with these arguments.
fn judged(folder: &Folder, arguments: &str) -> Value {
    json(&folder.run(&format!("judge --json {arguments}")))["results"][0].take()
}

#[track_caller]
fn assert_verdict(result: &Value, verdict: &str, words: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
    assert!(result["message"].as_str().unwrap().contains(words), "{result:#}");
}
