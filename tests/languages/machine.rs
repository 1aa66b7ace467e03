//! The machine's trouble never becomes a verdict.

use std::fs;
use std::process::{Child, Command, Stdio};

use assert_cmd::prelude::*;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, eventually, installed, json};
use crate::{TIERS, adding, codes, judged, verdicts};

fn start(folder: &Folder, arguments: &str) -> Child {
    folder.write("tmp/.keep", "");
    let mut command = Command::new(env!("CARGO_BIN_EXE_kibitzer"));
    command.args(["judge", "--json"]).args(arguments.split(' ')).current_dir(folder.path());
    command.env("KIBITZER_CACHE_DIR", folder.join("cache")).env("TMPDIR", folder.join("tmp"));
    command.stdout(Stdio::piped()).spawn().unwrap()
}

/// A living process of this name that descends from `ancestor`.
fn descendant(ancestor: u32, name: &str) -> Option<Pid> {
    let threads = fs::read_dir(format!("/proc/{ancestor}/task")).ok()?.flatten();
    let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    lists.collect::<String>().split_whitespace().find_map(|child| {
        let stat = fs::read_to_string(format!("/proc/{child}/stat")).ok()?;
        if stat.contains(&format!("({name}) ")) && !stat.contains(") Z ") {
            return Pid::from_raw(child.parse().ok()?);
        }
        descendant(child.parse().ok()?, name)
    })
}

/// Judges while sending `signal` to up to `times` of the judge's own processes named `victim`.
fn disturbed(
    folder: &Folder,
    arguments: &str,
    victim: &str,
    signal: Signal,
    times: usize,
) -> Vec<String> {
    let mut judge = start(folder, arguments);
    let mut hit = Vec::new();
    eventually("the judge ends", || {
        if let Some(pid) =
            descendant(judge.id(), victim).filter(|pid| hit.len() < times && !hit.contains(pid))
        {
            let _ = kill_process(pid, signal);
            hit.push(pid);
        }
        judge.try_wait().unwrap().is_some()
    });
    assert!(!hit.is_empty(), "no {victim} was seen");
    verdicts(&json(&judge.wait_with_output().unwrap().assert()))
}

const NAPPER: &str =
    "#include <stdio.h>\n#include <unistd.h>\nint main() { sleep(1); puts(\"3\"); }";

#[test]
fn a_program_killed_from_outside_is_run_again_or_is_the_judges_error() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    folder.write("a.c", NAPPER);
    for (tier, signal) in TIERS.into_iter().zip([Signal::KILL, Signal::TERM]) {
        let arguments = format!("./p a.c --isolation {tier}");
        assert_eq!(disturbed(&folder, &arguments, "program", signal, 1), ["AC"], "{tier}");
        assert_eq!(codes(&disturbed(&folder, &arguments, "program", signal, 9)), ["JE"], "{tier}");
    }
}

#[test]
fn a_program_that_kills_itself_has_only_itself_to_blame() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    folder
        .write("kill.c", "#include <signal.h>\nint main() { raise(SIGKILL); }")
        .write("status.c", "int main() { return 137; }")
        .write(
            "timer.c",
            "#include <signal.h>\n#include <time.h>\n#include <unistd.h>
            int main() { timer_t t; timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGKILL}, &t);
                timer_settime(t, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, 0); pause(); }",
        );
    for tier in TIERS.into_iter().chain(["none"]) {
        let all = judged(&folder, &format!("./p kill.c status.c timer.c --isolation {tier}"));
        assert_eq!(codes(&all), ["RTE"; 3], "{tier}: {all:#?}");
    }
}

#[test]
fn a_compiler_killed_from_outside_is_never_a_compile_error() {
    if !installed("g++") {
        return;
    }
    let folder = adding();
    folder.write("a.cpp", "#include <iostream>\nint main() { std::cout << 3; }");
    assert_eq!(codes(&disturbed(&folder, "./p a.cpp", "cc1plus", Signal::KILL, 99)), ["JE"]);
    assert_eq!(disturbed(&folder, "./p a.cpp", "cc1plus", Signal::KILL, 1), ["AC"]);
}

#[test]
fn a_source_cannot_pass_its_error_off_as_the_machines() {
    if !installed("gcc") || !installed("python3") {
        return;
    }
    let folder = adding();
    folder
        .write("a.py", "print 'No space left on device'\n")
        .write("b.c", "#error Killed signal terminated program cc1\n")
        .write("c.py", "print(3)\n");
    assert_eq!(codes(&judged(&folder, "./p a.py b.c c.py")), ["CE", "CE", "AC"]);
}

#[test]
fn a_later_command_clears_up_after_a_killed_one() {
    let folder = adding();
    folder.write("a.sh", "#!/bin/sh\necho 3\n").write("tmp/kibitzer-scratch-left/file", "");
    start(&folder, "./p a.sh --isolation landlock").wait_with_output().unwrap().assert().success();
    assert_eq!(fs::read_dir(folder.join("tmp")).unwrap().count(), 1, "only .keep is left");
}

#[test]
fn a_full_disk_is_the_judges_error() {
    if !installed("unshare") || !installed("python3") {
        return;
    }
    let folder = adding();
    folder
        .write("small/.keep", "")
        .write("a.py", "with open('notes', 'w') as f: f.write('x' * 2**22)\nprint(3)\n");
    let judged_with_room = |size: &str| {
        // The small disk is mounted in a namespace of the test's own.
        let script = format!(
            "mount -t tmpfs -o size={size} small small && exec \"$0\" judge --json ./p a.py --isolation landlock"
        );
        let mut command = Command::new("unshare");
        command
            .args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_kibitzer")])
            .current_dir(folder.path());
        command.env("KIBITZER_CACHE_DIR", folder.join("cache")).env("TMPDIR", folder.join("small"));
        verdicts(&json(&command.assert()))
    };
    if !Command::new("unshare").args(["-rm", "true"]).status().unwrap().success() {
        return crate::support::skip("user namespaces are refused");
    }
    let full = judged_with_room("2m");
    assert!(full[0].starts_with("JE") && full[0].contains("disk"), "{full:?}");
    assert_eq!(judged_with_room("16m"), ["AC"]);
}
