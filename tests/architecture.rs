//! The layers of `docs/architecture.md`, kept by a test.

use std::collections::{BTreeMap, BTreeSet};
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
        let is_example = path.starts_with("tasks/scaffold/") && path.matches('/').count() > 2;
        if path.ends_with(".rs") && !is_example && !["lib.rs", "main.rs"].contains(&&*path) {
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
    names_after("crate::", code)
}

fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let token = Regex::new(r"\w+|[{},]").unwrap();
    for rest in code.split(prefix).skip(1) {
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

/// For each file or folder directly in `folder`, those beside it that it uses. A name that the
/// folder's `mod.rs` passes on counts as the file that it comes from.
fn uses_within(
    folder: &str,
    sources: &[(String, String, String)],
) -> BTreeMap<String, BTreeSet<String>> {
    let inside = sources
        .iter()
        .filter_map(|(_, path, code)| Some((path.strip_prefix(folder)?.strip_prefix('/')?, code)));
    let inside: Vec<_> = inside
        .filter(|(path, _)| !path.ends_with("tests.rs") && !path.contains("tests/"))
        .collect();
    let member = |path: &str| path.split(['/', '.']).next().unwrap().to_owned();
    let index = inside.iter().find(|(path, _)| *path == "mod.rs").map_or("", |(_, code)| code);
    let mut homes = BTreeMap::new();
    for name in inside.iter().map(|(path, _)| member(path)) {
        let passed_on =
            ["use ", "use self::"].map(|start| names_after(&format!("{start}{name}::"), index));
        homes.extend(
            passed_on.into_iter().flatten().chain([name.clone()]).map(|it| (it, name.clone())),
        );
    }
    let mut uses: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (path, code) in inside.iter().filter(|(path, _)| *path != "mod.rs") {
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let up = "super::".repeat(path.trim_end_matches("/mod.rs").split('/').count());
        let names =
            [format!(" {up}"), format!("({up}"), format!("crate::{}::", folder.replace('/', "::"))];
        let used = names
            .iter()
            .flat_map(|prefix| names_after(prefix, code))
            .filter_map(|it| homes.get(&it));
        uses.entry(member(path))
            .or_default()
            .extend(used.filter(|&it| *it != member(path)).cloned());
    }
    uses
}

/// What is left after taking away, again and again, whatever uses nothing or is used by nothing.
fn circles(mut uses: BTreeMap<String, BTreeSet<String>>) -> BTreeMap<String, BTreeSet<String>> {
    loop {
        let before = uses.clone();
        uses.retain(|name, used| {
            used.retain(|it| before.contains_key(it));
            !used.is_empty() && before.values().any(|others| others.contains(name))
        });
        if uses == before {
            return uses;
        }
    }
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let files =
        [("mod", "use a::A;"), ("a", "use super::b::B;"), ("b", "use super::{A, c};"), ("c", "")];
    let sources =
        files.map(|(name, code)| (String::new(), format!("x/{name}.rs"), code.to_owned()));
    assert_eq!(Vec::from_iter(circles(uses_within("x", &sources)).into_keys()), ["a", "b"]);
}

#[test]
fn files_beside_each_other_do_not_import_in_a_circle() {
    let sources = sources();
    let folders = sources.iter().filter_map(|(_, path, _)| path.strip_suffix("/mod.rs"));
    let found = folders.map(|folder| (folder, circles(uses_within(folder, &sources))));
    let found: Vec<_> = found.filter(|(_, circles)| !circles.is_empty()).collect();
    assert!(found.is_empty(), "{found:?}");
}
