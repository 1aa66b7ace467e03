//! Setting problems: `generate`, `list`, `show`, `init` and `new`.

mod failures;
mod generate;
#[path = "../support/mod.rs"]
mod support;
mod workspace;

use std::collections::BTreeMap;
use std::fs;

use assert_cmd::assert::Assert;
use support::Folder;

/// A workspace with the frozen problem `double`, whose cases have not been generated.
fn fresh() -> Folder {
    let folder = Folder::new();
    folder.copy("tests/frozen/setting/problems", "problems");
    folder
}

/// The same workspace with its frozen cases and lock.
fn generated() -> Folder {
    let folder = fresh();
    folder.copy("tests/frozen/setting/cases", "cases");
    folder
}

const MANIFEST: &str = "problems/double/problem.toml";
const GENERATOR: &str = "problems/double/generator.c";
const SOLUTION: &str = "problems/double/solution.c";

fn append(folder: &Folder, path: &str, text: &str) {
    folder.write(path, folder.read(path) + text);
}

/// Everything below the folder, hidden files and empty folders included.
fn tree(folder: &Folder) -> BTreeMap<String, Option<String>> {
    let entries = walkdir::WalkDir::new(folder.path()).into_iter().map(Result::unwrap);
    entries
        .map(|entry| {
            let name = entry.path().strip_prefix(folder.path()).unwrap().display().to_string();
            (name, fs::read(entry.path()).ok().map(|bytes| String::from_utf8_lossy(&bytes).into()))
        })
        .collect()
}

/// Asserts that the command said all of these, however it wrapped its lines.
#[track_caller]
fn assert_says(run: &Assert, phrases: &[&str]) {
    let said = support::stdout(run) + &support::stderr(run);
    let flat = said.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(flat.contains(phrase), "{phrase:?} is not in:\n{said}");
    }
}
