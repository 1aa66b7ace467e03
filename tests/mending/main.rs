//! `explain` finds and mends beginners' mistakes in exercises that have no grammar.

#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;
use support::Folder;

#[derive(Deserialize)]
struct Exercise {
    #[serde(default)]
    inputs: Vec<String>,
    #[serde(default)]
    calls: Vec<String>,
    solution: String,
}

#[derive(Deserialize)]
struct Mistake {
    exercise: String,
    program: String,
    /// Words that the explanation has to have.
    says: Option<String>,
}

/// Brings an exercise in as a teacher would, unless that has been done.
fn set(folder: &Folder, name: &str) {
    if folder.join(&format!("problems/{name}")).exists() {
        return;
    }
    let exercises: BTreeMap<String, Exercise> =
        toml::from_str(include_str!("exercises.toml")).unwrap();
    let Exercise { inputs, calls, solution } = &exercises[name];
    let model = format!("{name}/solution.{}", if solution.starts_with("def") { "py" } else { "c" });
    folder.write(&model, solution).write("calls.txt", calls.join("\n"));
    if !calls.is_empty() {
        folder
            .run(&format!("new {name} --calls calls.txt --solution {model} --workspace ."))
            .success();
        return;
    }
    assert!(
        Command::new("gcc")
            .args(["-w", &model])
            .current_dir(folder.path())
            .status()
            .unwrap()
            .success()
    );
    for (number, input) in inputs.iter().enumerate() {
        let answer = assert_cmd::Command::new(folder.join("a.out"))
            .write_stdin(format!("{input}\n"))
            .output();
        folder.write(&format!("{name}/{number}.in"), format!("{input}\n"));
        folder.write(&format!("{name}/{number}.out"), answer.unwrap().stdout);
    }
    folder.run(&format!("new {name} --from {name} --compare exact --workspace .")).success();
}

/// What is wrong with the explanation of one mistake, if anything.
fn shortcoming(folder: &Folder, file: &str, mistake: &Mistake) -> Option<String> {
    let Mistake { exercise, program, says } = mistake;
    set(folder, exercise);
    folder.write(file, format!("{program}\n"));
    let report =
        support::json(&folder.run(&format!("explain {exercise} {file} --json --budget 5min")));
    let findings = report["findings"].as_array().cloned().unwrap_or_default();
    let is_marked = |finding: &Value| {
        let mut marked = (1..).zip(program.lines()).filter(|(_, line)| line.ends_with('!'));
        finding["line"]
            .as_u64()
            .is_some_and(|line| marked.any(|(number, _)| line.abs_diff(number) <= 1))
    };
    let applies = |patch: &str| {
        folder.write("mend.patch", patch);
        Command::new("git")
            .args(["apply", "mend.patch"])
            .current_dir(folder.path())
            .status()
            .unwrap()
            .success()
    };
    let patches: Vec<_> = findings.iter().filter_map(|it| it["mend"]["patch"].as_str()).collect();
    let fault = if !findings.first().is_some_and(is_marked) {
        "it names another line"
    } else if patches.is_empty() || !patches.iter().copied().all(applies) {
        "it has no patches that apply"
    } else if folder.run(&format!("judge {exercise} {file}")).try_success().is_err() {
        "the mended program fails"
    } else if says.as_ref().is_some_and(|words| !report.to_string().contains(words)) {
        "it is worded otherwise"
    } else {
        return None;
    };
    Some(format!("{fault}: {:#}", report["findings"]))
}

fn mends_each(mistakes: &str, file: &str, compiler: &str) {
    if !support::installed("gcc") || !support::installed(compiler) {
        return;
    }
    let mistakes: BTreeMap<String, Mistake> = toml::from_str(mistakes).unwrap();
    let folder = Folder::new();
    let fault = |(name, mistake)| Some(format!("{name}: {}", shortcoming(&folder, file, mistake)?));
    let faults: Vec<_> = mistakes.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn in_c() {
    mends_each(include_str!("c.toml"), "main.c", "gcc");
}

#[test]
fn in_cpp() {
    mends_each(include_str!("cpp.toml"), "main.cpp", "g++");
}

#[test]
fn in_python() {
    mends_each(include_str!("py.toml"), "main.py", "python3");
}

#[test]
fn in_java() {
    mends_each(include_str!("java.toml"), "Main.java", "javac");
}

#[test]
fn in_rust() {
    mends_each(include_str!("rs.toml"), "main.rs", "rustc");
}
