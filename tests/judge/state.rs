//! The cache, interruptions, and long runs.

use std::fs;
use std::process::{Child, Command, Stdio};

use assert_cmd::prelude::*;
use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};

use crate::adding;
use crate::support::{Folder, eventually, installed, processes_named};

/// The binary with a cache and a temporary folder of its own.
fn private(folder: &Folder, arguments: &str) -> Command {
    folder.write("tmp/.keep", "");
    let mut command = Command::new(env!("CARGO_BIN_EXE_kibitzer"));
    command.args(arguments.split(' ')).current_dir(folder.path());
    command.env("KIBITZER_CACHE_DIR", folder.join("cache")).env("TMPDIR", folder.join("tmp"));
    command
}

fn start(mut command: Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn interrupt(child: &Child) {
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
}

#[test]
fn concurrent_runs_share_a_cache_that_heals() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    let all_pass = || {
        let runs: Vec<_> = (0..4).map(|_| start(private(&folder, "judge p sum.c"))).collect();
        runs.into_iter().for_each(|run| _ = run.wait_with_output().unwrap().assert().success());
    };
    all_pass();
    for entry in walkdir::WalkDir::new(folder.join("cache")).into_iter().flatten() {
        if entry.file_name() == "program"
            || entry.path().parent().is_some_and(|kind| kind.ends_with("versions"))
        {
            fs::write(entry.path(), "damaged").unwrap();
        }
    }
    all_pass();
    assert_eq!(fs::read_dir(folder.join("cache/entries-v1/builds")).unwrap().count(), 1);
}

#[test]
fn a_changed_flag_is_never_served_a_stale_build() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    folder.write("problems/.keep", "").write("cases/.keep", "");
    folder.write("a.c", "#include <stdio.h>\nint main() { printf(\"%d\\n\", ANSWER); }\n");
    folder
        .write("languages.toml", "version = 1\nc.flags = ['-DANSWER=3']\n")
        .run("judge ./p a.c")
        .success();
    folder.edit("languages.toml", "=3", "=4").run("judge ./p a.c").code(1);
}

#[test]
fn ctrl_c_leaves_no_process_or_file() {
    if !installed("gcc") {
        return;
    }
    let name = format!("napper{}", std::process::id());
    let folder = adding();
    folder.write("p/1.in", &name).write(
        "a.c",
        "#include <stdio.h>\n#include <sys/prctl.h>\n#include <unistd.h>
        int main() { char name[16]; scanf(\"%15s\", name); fopen(\"litter\", \"w\"); prctl(PR_SET_NAME, name); sleep(60); }",
    );
    for tier in ["auto", "none"] {
        let judge =
            start(private(&folder, &format!("judge p a.c --time-limit 60s --isolation {tier}")));
        eventually("the program runs", || processes_named(&name) == 1);
        interrupt(&judge);
        judge.wait_with_output().unwrap().assert().code(130).stderr(contains("interrupted"));
        assert_eq!(processes_named(&name), 0);
        assert_eq!(fs::read_dir(folder.join("tmp")).unwrap().count(), 1, "only .keep is left");
    }
}

#[test]
fn a_thousand_runs_need_no_more_descriptors_than_a_few() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    for case in 2..=1000 {
        folder
            .write(&format!("p/{case}.in"), format!("{case} 1\n"))
            .write(&format!("p/{case}.ans"), (case + 1).to_string());
    }
    let mut command = Command::new("sh");
    command.args([
        "-c",
        "ulimit -n 64 && exec \"$0\" judge p sum.c -j2",
        env!("CARGO_BIN_EXE_kibitzer"),
    ]);
    command.current_dir(folder.path()).env("KIBITZER_CACHE_DIR", folder.join("cache"));
    command.assert().success().stdout(contains("1,000 cases passed"));
}

#[test]
fn watching_judges_again_on_each_save() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    let screen = fs::File::create(folder.join("screen")).unwrap();
    let mut watch = private(&folder, "judge p sum.c --watch").stdout(screen).spawn().unwrap();
    eventually("it has judged once", || folder.read("screen").contains("watching"));
    folder.edit("sum.c", "a + b", "a - b");
    eventually("it has judged again", || folder.read("screen").matches("watching").count() == 2);
    interrupt(&watch);
    assert_eq!(watch.wait().unwrap().code(), Some(1));
    assert!(
        folder.read("screen").contains("AC  sum.c") && folder.read("screen").contains("WA  sum.c")
    );
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    private(&folder, "judge p sum.c").stdout(writer).assert().success().stderr("");
    let full = fs::File::create("/dev/full").unwrap();
    private(&folder, "judge p sum.c")
        .stdout(full)
        .assert()
        .code(3)
        .stderr(contains("free some disk space"));
}
