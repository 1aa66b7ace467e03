//! Hosts that refuse some of what the sandbox uses, and toolchains in a home folder.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use assert_cmd::assert::Assert;
use assert_cmd::prelude::*;
use predicates::str::contains;

use crate::rig::{Rig, outcomes, rigs};
use crate::support::{installed, json};

fn on_strict_host(rig: &Rig, restrictions: &str, arguments: &str) -> Assert {
    if !rig.folder.join("strict_host").exists() {
        rig.command("gcc").args(["strict_host.c", "-o", "strict_host"]).assert().success();
    }
    let mut command = rig.command(rig.folder.join("strict_host"));
    command.args([restrictions, "./kibitzer"]).args(arguments.split(' ')).assert()
}

#[test]
fn auto_falls_back_to_landlock_and_then_refuses() {
    for rig in rigs().iter().filter(|rig| rig.tiers().contains(&"landlock")) {
        let judged = on_strict_host(rig, "n", "judge cases intruder.c --json").success();
        assert_eq!(json(&judged)["isolation"], "landlock");
        on_strict_host(rig, "n", "judge cases intruder.c --isolation namespaces").code(3);
        on_strict_host(rig, "nl", "judge cases intruder.c")
            .code(3)
            .stderr(contains("--isolation none"));
        on_strict_host(rig, "nl", "judge cases intruder.c --isolation none").success();
    }
}

#[test]
fn guards_hold_where_the_seccomp_listener_is_taken() {
    for rig in rigs() {
        let bystander = rig.bystander();
        for tier in rig.tiers() {
            let signal = format!("signal {}", bystander.0.id());
            rig.set_cases(&[
                "threads 8".into(),
                signal,
                "hoard-in-mapping 8".into(),
                "threads 200".into(),
            ]);
            let judged = on_strict_host(
                &rig,
                "s",
                &format!("judge cases intruder.c --all --json --isolation {tier}"),
            );
            assert_eq!(outcomes(&json(&judged)), ["done", "refused", "refused", "RTE"], "{tier}");
        }
    }
}

#[test]
fn a_toolchain_behind_a_shim_in_a_home_folder_is_all_that_is_seen_of_it() {
    let script = |rig: &Rig, path: &str, body: &str| {
        rig.folder.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(rig.folder.join(path), fs::Permissions::from_mode(0o755)).unwrap();
    };
    for rig in rigs() {
        let home = rig.path("home");
        script(
            &rig,
            "home/.manager/shims/tongue",
            &format!("cat {home}/diary > /dev/null && echo {home}/.manager/1.0"),
        );
        script(
            &rig,
            "home/.manager/1.0/bin/tongue",
            &format!(". {home}/.manager/1.0/lib/start; . \"$1\""),
        );
        rig.folder
            .write("home/.manager/1.0/lib/start", "word=done\n")
            .write("problems/.keep", "")
            .write("languages.toml", "version = 1\n[tongue]\nextensions = ['tng']\nhome = ['tongue']\nrun = ['tongue', '{folder}/{entry}']\n")
            .write("say.tng", format!("cat {home}/diary; echo $word"));
        let path = format!("{home}/.manager/shims:/usr/bin:/bin");
        for tier in rig.tiers() {
            rig.judge(tier, "say.tng").env("PATH", &path).assert().success();
        }
        rig.judge("none", "say.tng").env("PATH", &path).assert().code(1).stdout(contains("secret"));
    }
}

#[test]
fn every_language_works_at_both_tiers_for_both_users() {
    let programs = [
        ("g++", "a.cpp", "#include <cstdio>\nint main() { puts(\"done\"); }"),
        ("rustc", "a.rs", "fn main() { println!(\"done\"); }"),
        ("python3", "a.py", "print('done')"),
        (
            "javac",
            "a.java",
            "class A { public static void main(String[] a) { System.out.println(\"done\"); } }",
        ),
    ];
    for rig in rigs() {
        for (compiler, file, text) in
            programs.into_iter().filter(|(compiler, ..)| installed(compiler))
        {
            for tier in rig.tiers() {
                // The text differs, so that each tier compiles it anew.
                let comment = if compiler == "python3" { "#" } else { "//" };
                rig.folder.write(file, format!("{text} {comment} {tier}\n"));
                rig.judge(tier, file).envs(rig.lend_toolchain(compiler)).assert().success();
            }
        }
    }
}
