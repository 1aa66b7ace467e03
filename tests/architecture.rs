//! The layers of `docs/architecture.md`, kept by a test.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex::Regex;

/// A module may import only from the rows below its own.
const LAYERS: [&[&str]; 10] = [
    &["cli", "api", "fuzz"],
    &["server"],
    &["report"],
    &["tasks"],
    &["search"],
    &["judge"],
    &["run"],
    &["problem"],
    &["code"],
    &["base"],
];

fn layer_of(module: &str) -> usize {
    let row = LAYERS.iter().position(|row| row.contains(&module));
    row.unwrap_or_else(|| panic!("give `{module}` a place in LAYERS and in docs/architecture.md"))
}

/// Each file below `src/` but the crate's roots: its top module, its path, and its code.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        let path = entry.path().strip_prefix(&root).unwrap().display().to_string();
        if path.ends_with(".rs") && !["lib.rs", "main.rs"].contains(&&*path) {
            let text = fs::read_to_string(entry.path()).unwrap();
            let code: Vec<_> =
                text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.push((
                path.split(['/', '.']).next().unwrap().to_owned(),
                path,
                code.join("\n"),
            ));
        }
    }
    sources
}

/// The top modules that `code` names, as `crate::a::b` or as `crate::{a, b::{c, d}}`.
fn imports(code: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let token = Regex::new(r"\w+|[{},]").unwrap();
    for rest in code.split("crate::").skip(1) {
        let (mut depth, mut starts_path) = (0, true);
        for token in token.find_iter(rest).map(|token| token.as_str()) {
            match token {
                "{" => depth += 1,
                "}" => depth -= 1,
                "," => {}
                name if starts_path => _ = found.insert(name.to_owned()),
                _ => {}
            }
            starts_path = depth == 1 && matches!(token, "{" | ",");
            if depth == 0 {
                break;
            }
        }
    }
    found
}

#[test]
fn imports_are_read_in_both_forms() {
    let found = imports("use crate::{a, b::{c, d}, e::f}; crate::g::h(i, j)");
    assert_eq!(Vec::from_iter(found), ["a", "b", "e", "g"]);
}

#[test]
fn imports_point_one_way() {
    for (module, path, code) in sources() {
        for imported in imports(&code).iter().filter(|imported| **imported != module) {
            assert!(layer_of(imported) > layer_of(&module), "{path} imports `{imported}`");
        }
        let climb = "super::".repeat(path.trim_end_matches("/mod.rs").split('/').count());
        let outside_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        assert!(!outside_tests.contains(&climb), "{path} reaches the crate's root through `super`");
    }
}

#[test]
fn only_the_front_prints() {
    let printing =
        Regex::new(r"(?m)^\s*(e?print(ln)?|dbg)!|io::std(out|err)\(\)|anstream::").unwrap();
    for (module, path, code) in sources() {
        let is_front = layer_of(&module) <= layer_of("report");
        let outside_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        assert!(
            is_front || path.ends_with("tests.rs") || !printing.is_match(outside_tests),
            "{path} prints"
        );
    }
}
