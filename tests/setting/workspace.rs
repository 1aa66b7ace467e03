//! Finding, describing and starting problems.

use std::fs;

use serde_json::{Value, json};

use crate::support::{self, Folder};
use crate::{MANIFEST, assert_says, fresh, generated, tree};

fn listed(folder: &Folder, flags: &str) -> Vec<Value> {
    let document = support::json(&folder.run(&format!("list --json {flags}")).success());
    document["problems"].as_array().unwrap().iter().map(|entry| entry["name"].clone()).collect()
}

#[test]
fn the_nearest_workspace_is_used_unless_one_is_named() {
    let folder = generated();
    folder.write("deep/below/file", "");
    let from_below = folder.kibitzer().current_dir(folder.join("deep/below")).arg("list").assert();
    assert_says(&from_below.success(), &["double"]);

    let elsewhere = Folder::new();
    assert_eq!(listed(&elsewhere, &format!("--workspace {}", folder.path().display())), ["double"]);
    assert_says(&elsewhere.run("list --workspace .").code(2), &["not a workspace"]);
}

#[test]
fn a_problem_is_named_or_reached_by_path() {
    let folder = generated();
    for spec in ["double", "double/", "problems/double/", MANIFEST, "cases/../problems/double"] {
        let shown = support::json(&folder.run(&format!("show {spec} --json")).success());
        assert_eq!((&shown["title"], &shown["cases"]), (&json!("Double"), &json!(5)), "{spec}");
    }
    assert_says(&folder.run("show doubel").code(2), &["no problem `doubel`", "mean `double`?"]);
    assert_says(&folder.run("show 1915").code(2), &["kibitzer init"]);
}

#[test]
fn a_problem_outside_a_workspace_keeps_its_cases_wherever_it_goes() {
    let folder = Folder::new();
    folder.copy("tests/frozen/setting/problems/double", "alone");
    folder.kibitzer().current_dir(folder.join("alone")).arg("generate").assert().success();
    assert_eq!(folder.read("alone/cases/sample/1.ans"), "42\n");
    fs::create_dir(folder.join("problems")).unwrap();
    fs::rename(folder.join("alone"), folder.join("problems/moved")).unwrap();
    assert_says(&folder.run("generate --check").success(), &["moved: 5 cases, up to date"]);
}

#[test]
fn a_plain_folder_can_be_listed_and_shown_but_not_generated() {
    let folder = generated();
    folder.write("problems/plain/1.in", "1\n").write("problems/plain/1.out", "2\n");
    assert_eq!(listed(&folder, ""), ["double", "plain"]);
    assert_says(&folder.run("show plain").success(), &["plain folder", "1 case"]);
    assert_says(&folder.run("generate plain").code(2), &["no problem.toml"]);
    folder.run("generate --check").success();
}

#[test]
fn list_and_show_describe_a_problem() {
    let folder = generated();
    insta::assert_snapshot!("list", support::stdout(&folder.run("list").success()));
    insta::assert_snapshot!("show", support::stdout(&folder.run("show double").success()));
}

#[test]
fn a_statement_s_comments_stay_with_the_setter() {
    let folder = generated();
    folder.write(
        "problems/double/statement.md",
        "Double it. <!-- use a shift -->\n\n`<!-- kept -->`\n",
    );
    let markdown =
        support::json(&folder.run("show double --json"))["statement_markdown"].to_string();
    for said in [support::stdout(&folder.run("show double")), markdown] {
        assert!(!said.contains("use a shift") && said.contains("<!-- kept -->"), "{said}");
    }
}

#[test]
fn a_statement_cannot_steer_the_terminal() {
    let folder = generated();
    folder.write("problems/double/statement.md", "a\x1b[2Jb\n\n    c\x1b]0;d\x07\n");
    folder.edit(MANIFEST, "\"Double\"", "\"e\\u001b[2Jf\"");
    let said = support::stdout(&folder.run("show double --color always"))
        + &support::stdout(&folder.run("list --color always"));
    assert!(
        said.contains("[2Jb") && !said.contains("\x1b[2J") && !said.contains("\x1b]"),
        "{said}"
    );
}

#[test]
fn a_problem_with_no_cases_yet_is_described_but_not_judged() {
    let folder = fresh();
    assert_says(&folder.run("list").success(), &["Double", "kibitzer generate double"]);
    assert_says(&folder.run("show double").success(), &["twice", "kibitzer generate double"]);
    let judged = folder.run("judge double problems/double/solution.c").code(2);
    assert_says(&judged, &["has not been generated", "kibitzer generate double"]);
}

#[test]
fn outside_a_workspace_the_bundled_problems_are_there_to_read() {
    let folder = Folder::new();
    folder.write("1915/attempt.c", "");
    let before = tree(&folder);
    assert_eq!(listed(&folder, ""), ["1657", "1915", "2243"]);
    assert_says(&folder.run("show 1915").success(), &["Knight Moves"]);
    assert_says(&folder.run("show 1951").code(2), &["did you mean `1915`?"]);
    folder.run("generate 2243 --check").success();
    assert_says(&folder.run("generate 2243").code(2), &["built into kibitzer", "kibitzer init"]);
    assert_eq!(tree(&folder), before);
}

#[test]
fn a_damaged_copy_of_a_bundled_problem_is_mended() {
    let (folder, cache) = (Folder::new(), Folder::new());
    let check = || {
        let mut command = folder.kibitzer();
        command.args(["generate", "2243", "--check"]).env("KIBITZER_CACHE_DIR", cache.path());
        command.assert().success();
    };
    check();
    let answer = tree(&cache).into_keys().find(|path| path.ends_with(".ans")).unwrap();
    cache.write(&answer, "damaged");
    check();
}

#[test]
fn init_copies_the_bundled_problems_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("course/problems/2243/mine.txt", "mine");
    let done = support::json(&folder.run("init course --json").success());
    assert_eq!((&done["added"], &done["kept"]), (&json!(["1657", "1915"]), &json!(["2243"])));
    folder.run("generate --check --workspace course").success();
    assert!(!folder.join("course/cases/2243").exists());

    folder.write("course/problems/1915/statement.md", "edited");
    let before = tree(&folder);
    folder.run("init course").success();
    assert_eq!(tree(&folder), before);
    assert_says(&folder.run("init course/problems/2243/mine.txt").code(2), &["needs a folder"]);
}

#[test]
fn new_makes_a_problem_that_passes_at_once() {
    if !support::installed("g++") || !support::installed("python3") {
        return;
    }
    let folder = Folder::new();
    assert_says(&folder.run("new sum").success(), &["problems/sum", "solution.cpp"]);
    folder.run("generate --check").success();
    folder.run("judge sum problems/sum/submissions/accepted").success();

    let before = tree(&folder);
    assert_says(&folder.run("new sum").code(2), &["exists already"]);
    for name in ["../out", "a/b", ".hidden", "x~"] {
        assert_says(&folder.run(&format!("new {name}")).code(2), &["cannot name a problem"]);
    }
    assert_eq!(tree(&folder), before);
}

/// The paths of all the keys in a document.
fn keys(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(map) => {
            map.iter().flat_map(|(k, v)| keys(v, &format!("{path}.{k}"))).collect()
        }
        Value::Array(items) if !items.is_empty() => keys(&items[0], path),
        _ => vec![path.to_owned()],
    }
}

#[test]
fn the_json_documents_keep_their_frozen_keys() {
    let folder = generated();
    fs::remove_file(folder.join("cases/double/secret/small.ans")).unwrap();
    let mut commands = vec![
        ("check", "generate --check"),
        ("generate", "generate"),
        ("list", "list"),
        ("show", "show double"),
        ("init", "init other"),
    ];
    commands.extend(support::installed("g++").then_some(("new", "new sum")));
    for (name, command) in commands {
        let frozen = fs::read(support::repository(&format!("tests/frozen/setting/{name}.json")));
        let frozen: Value = serde_json::from_slice(&frozen.unwrap()).unwrap();
        let today = keys(&support::json(&folder.run(&format!("{command} --json"))), "");
        for key in keys(&frozen, "") {
            assert!(today.contains(&key), "`{command}` lost {key}");
        }
    }
}
