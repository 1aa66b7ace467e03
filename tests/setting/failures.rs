//! Whatever stops `generate`, it says why and the old cases stay whole.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{self, Folder};
use crate::{GENERATOR, MANIFEST, SOLUTION, append, assert_says, generated, tree};

const STAGING: &str = "cases/double/.kibitzer-draft-cases";

/// A workspace in which one case has changed harmlessly, and a new one has this recipe.
fn with_case(recipe: &str) -> Folder {
    let folder = generated();
    folder.edit(MANIFEST, "\"21\"", "\"22\"");
    append(&folder, MANIFEST, &format!("[[cases]]\nname = 'secret/bad'\n{recipe}\n"));
    folder
}

#[track_caller]
fn assert_refused(folder: &Folder, phrases: &[&str]) {
    let before = tree(folder);
    assert_says(&folder.run("generate").code(2), phrases);
    assert_eq!(tree(folder), before);
}

/// `program`, in the folder and with the environment that the tests give kibitzer.
fn command(folder: &Folder, program: &str) -> Command {
    let mut command = Command::new(program);
    let model = folder.kibitzer();
    command.envs(model.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.current_dir(folder.path());
    command
}

/// Starts `generate`, sends it `signal` once the reference has a case to hang on, and waits.
fn stop_midway(folder: &Folder, signal: Signal) -> std::process::Output {
    let mut generate = command(folder, env!("CARGO_BIN_EXE_kibitzer"));
    let mut child: Child = generate.arg("generate").stderr(Stdio::piped()).spawn().unwrap();
    while !folder.join(STAGING).join("secret/bad.in").exists() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before the signal");
        std::thread::sleep(Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn a_crashing_generator_or_reference_is_named_with_its_case() {
    let generator = ["generator.c", "crashed", "the modulus must be positive", "secret/bad"];
    assert_refused(&with_case("args = [0]"), &generator);
    assert_refused(&with_case("input = '999001'"), &["solution.c", "status 3", "secret/bad"]);
}

#[test]
fn a_reference_that_hangs_is_stopped() {
    assert_refused(&with_case("input = '999002'"), &["solution.c", "still waiting", "secret/bad"]);
}

#[test]
fn a_program_that_is_broken_or_absent_is_named() {
    let folder = with_case("args = [5]");
    folder.write(SOLUTION, "int main(void) { return undeclared; }");
    assert_refused(&folder, &["solution.c", "undeclared"]);
    fs::remove_file(folder.join(GENERATOR)).unwrap();
    assert_refused(&folder, &["secret/small needs a generator"]);
    assert_refused(&with_case("file = 'inputs/absent.in'"), &["absent.in", "no such file"]);
}

#[test]
fn a_generator_that_ignores_its_seed_is_caught() {
    let folder = generated();
    folder.write(
        GENERATOR,
        "#include <stdio.h>\n#include <time.h>\nint main(void) { struct timespec now;\n\
         timespec_get(&now, TIME_UTC); printf(\"%ld\\n\", now.tv_nsec); }",
    );
    folder.write("problems/double/input.ctd", "INT(0, 1000000000) NEWLINE");
    assert_refused(&folder, &["two different inputs for one seed"]);
}

#[test]
fn bytes_that_differ_from_another_machines_get_a_warning() {
    let folder = generated();
    fs::remove_file(folder.join("cases/double/sample/1.ans")).unwrap();
    folder.edit("cases/double/cases.lock", "a16072b1b0f8588e", "0000000000000000");
    assert_says(&folder.run("generate").success(), &["sample/1 came out differently"]);
}

#[test]
fn the_grammar_and_the_validator_must_both_accept() {
    assert_refused(&with_case("input = '-1'"), &["secret/bad is not valid", "input.ctd"]);
    let folder = with_case("input = '13'");
    folder.write(
        "problems/double/validator.c",
        "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);\n\
         if (n == 13) return puts(\"unlucky\"), 43; return n % 2 ? 42 : 0; }",
    );
    assert_refused(&folder, &["secret/bad is not valid", "validator.c rejects it: unlucky"]);
    folder.edit(MANIFEST, "'13'", "'15'").run("generate").success();
}

#[test]
fn a_typo_in_the_manifest_stops_every_command() {
    let folder = generated();
    folder.edit(MANIFEST, "memory =", "memroy =");
    for command in ["generate", "generate --check", "list", "show double"] {
        assert_says(&folder.run(command).code(2), &["problem.toml:8:1", "did you mean `memory`?"]);
    }
}

#[test]
fn a_group_that_matches_no_case_is_found_before_judging() {
    let folder = generated();
    folder.edit(MANIFEST, "secret/*", "secrets/*");
    assert_refused(&folder, &["`secrets/*` matches no case"]);
}

#[test]
fn links_are_never_followed() {
    for link in ["double/sample/1.in", "double/cases.lock", "double/sample", "double", ""] {
        let folder = with_case("input = '1'");
        let path = folder.join("cases").join(link).components().collect::<std::path::PathBuf>();
        fs::rename(&path, folder.join("elsewhere")).unwrap();
        symlink(folder.join("elsewhere"), path).unwrap();
        assert_refused(&folder, &["symbolic link"]);
    }
    let folder = with_case("input = '1'");
    symlink(folder.join("problems"), folder.join(STAGING)).unwrap();
    assert_refused(&folder, &["symbolic link"]);
}

#[test]
fn ctrl_c_leaves_nothing_behind() {
    let folder = with_case("input = '999002'");
    let before = tree(&folder);
    assert_says(&stop_midway(&folder, Signal::INT).assert().code(130), &["interrupted"]);
    assert_eq!(tree(&folder), before);
}

#[test]
fn the_drafts_of_a_killed_run_are_cleared_by_the_next() {
    let folder = with_case("input = '999002'");
    stop_midway(&folder, Signal::KILL);
    folder.copy("tests/frozen/setting/problems", "problems");
    folder.run("generate --check").success();
    folder.run("generate").success();
    assert_eq!(tree(&folder), tree(&generated()));
}

#[test]
fn a_run_killed_while_it_commits_is_finished_by_the_next() {
    let finished = with_case("input = '1'");
    finished.run("generate").success();

    // The state after the first of its renames.
    let folder = with_case("input = '1'");
    let new = |file: &str| finished.read(&format!("cases/double/{file}"));
    folder.write("cases/double/sample/1.in", new("sample/1.in"));
    for file in ["sample/1.ans", "secret/bad.in", "secret/bad.ans", "cases.lock"] {
        folder.write(&format!("{STAGING}/{file}"), new(file));
    }
    let judged = folder.run(&format!("judge double {SOLUTION}")).code(2);
    assert_says(&judged, &["has not finished", "kibitzer generate double"]);
    folder.run("generate --check").code(1);
    folder.run("generate").success();
    assert_eq!(tree(&folder), tree(&finished));
}

#[test]
fn a_full_disk_is_the_machines_fault_and_loses_nothing() {
    let folder = with_case("input = '999003'");
    let on_small_disk = |script: &str| {
        let script = format!("mount -t tmpfs -o size=256k none cases && {script}");
        let mut shell = command(&folder, "unshare");
        shell.args(["-Urm", "sh", "-c", &script, env!("CARGO_BIN_EXE_kibitzer")]).assert()
    };
    if !support::installed("unshare") || on_small_disk("true").try_success().is_err() {
        return eprintln!("skipped: this host lets no test mount a small disk");
    }
    folder.copy("tests/frozen/setting/cases", "old");
    let script =
        r#"cp -r old/. cases; "$0" generate; status=$?; diff -r old cases && exit $status"#;
    let phrases = ["cases/double/secret/bad.ans", "no space left", "free some disk space"];
    assert_says(&on_small_disk(script).code(3), &phrases);
}
