//! Assignments as courses set them: calls, drivers, files, rules and subtasks.

mod calls;
mod drivers;
mod files;
mod references;
mod rules;
mod subtasks;
#[path = "../support/mod.rs"]
mod support;

use assert_cmd::assert::Assert;
use serde_json::Value;
use support::Folder;

/// A folder with the problem `p`, from the rest of its `problem.toml` and its other files.
fn problem(manifest: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.toml", format!("version = 1\n{manifest}"));
    for (path, text) in files {
        folder.write(&format!("p/{path}"), text);
    }
    folder
}

/// Like [`problem`], with its cases made.
fn generated(manifest: &str, files: &[(&str, &str)]) -> Folder {
    let folder = problem(manifest, files);
    folder.run("generate ./p").success();
    folder
}

/// `[[cases]]` for these calls. The first is the sample `1`, and the others are secret.
fn calls(calls: &[&str]) -> String {
    let entry = |(index, call)| {
        let kind = if index == 0 { "sample" } else { "secret" };
        format!("[[cases]]\nname = '{kind}/{}'\ncall = '''{call}'''\n", index + 1)
    };
    calls.iter().enumerate().map(entry).collect()
}

/// The result on every case of a program of these files, of which the first is named.
fn judged(folder: &Folder, files: &[(&str, &str)]) -> Value {
    let _ = std::fs::remove_dir_all(folder.join("work"));
    for (path, text) in files {
        folder.write(&format!("work/{path}"), text);
    }
    let named = format!("work/{}", files[0].0);
    let run = folder.kibitzer().args(["judge", "./p", &named, "--all", "--json"]).assert();
    let document = support::json(&run);
    assert!(document["results"][0].is_object(), "{document:#}");
    document["results"][0].clone()
}

/// Asserts a result's verdict, and that its message holds `phrase`.
#[track_caller]
fn assert_gets(result: &Value, verdict: &str, phrase: &str) {
    let message = result["message"].as_str().unwrap();
    assert!(result["verdict"] == verdict && message.contains(phrase), "{result:#}");
}

/// The verdicts on the cases, with spaces between.
fn verdicts(result: &Value) -> String {
    let cases = result["cases"].as_array().unwrap().iter();
    cases.map(|case| case["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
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
