//! Time, memory, stack and output.

use std::process::Command;

use crate::support::{Folder, installed};
use crate::{adding, assert_verdict, judged};

const HEADERS: &str = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n";

/// A C program that does `body` and then gives the right answer.
fn doing(globals: &str, body: &str) -> Folder {
    let folder = adding();
    folder.write("a.c", format!("{HEADERS}{globals}\nint main() {{ {body}; puts(\"3\"); }}\n"));
    folder
}

#[test]
fn each_way_of_ending_gets_its_verdict() {
    if !installed("gcc") {
        return;
    }
    let recursion = "int down(int n) { volatile char frame[100]; frame[0] = 0; return n ? down(n - 1) + frame[0] : 0; }";
    for (globals, body, verdict, words) in [
        ("", "for (;;)", "TLE", "CPU time"),
        ("", "sleep(100)", "TLE", "idle"),
        ("char big[200 << 20];", "memset(big, 1, sizeof big)", "MLE", "memory"),
        ("char big[1 << 30];", "big[12345] = 1", "AC", ""),
        ("char big[1LL << 45];", "big[12345] = 1", "MLE", "global variables"),
        ("char *block;", "memset(block = malloc(200 << 20), 1, 200 << 20)", "MLE", "memory"),
        ("char *block;", "*(block = malloc(1LL << 45)) = 1", "MLE", "at once"),
        ("", "assert(0)", "RTE", "assert"),
        ("int *nowhere;", "*nowhere = 1", "RTE", "segmentation fault"),
        ("", "return 3", "RTE", "status 3"),
        (recursion, "down(200000)", "AC", ""),
        (recursion, "down(-1)", "MLE", "memory"),
        ("char line[1 << 16];", "for (;;) write(1, line, sizeof line)", "OLE", "64 MiB"),
        ("char line[1 << 16];", "for (;;) write(2, line, sizeof line)", "OLE", "64 MiB"),
    ] {
        let time = if verdict == "TLE" { "100ms" } else { "5s" };
        let result = judged(
            &doing(globals, body),
            &format!("p a.c --time-limit {time} --memory-limit 48MiB"),
        );
        assert_verdict(&result, verdict, words);
    }
}

#[test]
fn a_refused_allocation_is_mle_in_every_language() {
    for (compiler, file, text) in [
        ("g++", "a.cpp", "char *block; int main() { block = new char[1LL << 45]; }"),
        ("rustc", "a.rs", "fn main() { std::hint::black_box(vec![1u8; 1 << 45]); }"),
        ("python3", "a.py", "block = [0] * (1 << 42)"),
        (
            "javac",
            "a.java",
            "class A { public static void main(String[] a) { long[] block = new long[1 << 30]; } }",
        ),
    ] {
        if installed(compiler) {
            assert_verdict(&judged(adding().write(file, text), &format!("p {file}")), "MLE", "");
        }
    }
}

#[test]
fn usage_agrees_with_the_programs_own_account() {
    if !installed("gcc") || !installed("time") {
        return;
    }
    // Its answer is wrong on purpose, so that the message quotes the CPU time that it saw.
    let body = "int mib = 0; scanf(\"%d\", &mib); memset(block = malloc(mib << 20), 1, mib << 20);
        while (clock() < 200000) {} printf(\"%ld\\n\", clock() / 1000); return 0";
    let folder = doing("char *block;", body);
    assert!(
        Command::new("gcc")
            .args(["-O2", "a.c", "-o", "a"])
            .current_dir(folder.path())
            .status()
            .unwrap()
            .success()
    );
    for mib in [0, 30] {
        folder.write("p/1.in", format!("{mib}\n"));
        let case = &judged(&folder, "p a")["cases"][0];
        let own_ms: f64 =
            case["evidence"]["difference"]["actual"]["lines"][0].as_str().unwrap().parse().unwrap();
        assert!(case["cpu_ms"].as_f64().unwrap() >= own_ms, "{case}");

        let input = std::fs::File::open(folder.join("p/1.in")).unwrap();
        let timed = Command::new("time")
            .args(["-f", "%M"])
            .arg(folder.join("a"))
            .stdin(input)
            .output()
            .unwrap();
        let gnu_kib: u64 = String::from_utf8(timed.stderr).unwrap().trim().parse().unwrap();
        assert!(
            case["memory_kib"].as_u64().unwrap().abs_diff(gnu_kib) <= 1024,
            "{gnu_kib} KiB: {case}"
        );
    }
}

#[test]
fn cpu_time_decides_on_a_busy_machine() {
    if !installed("gcc") {
        return;
    }
    let folder = doing("", "while (clock() < 60000) {}");
    for case in 2..=24 {
        folder.write(&format!("p/{case}.in"), "").write(&format!("p/{case}.ans"), "3\n");
    }
    assert_verdict(&judged(&folder, "p a.c --time-limit 100ms -j 24"), "AC", "24 cases");
}

#[test]
fn a_slow_run_with_company_is_repeated_alone() {
    if !installed("gcc") {
        return;
    }
    let folder = doing("", "for (;;)");
    folder.write("p/2.in", "").write("p/2.ans", "3\n");
    let result = judged(&folder, "p a.c --time-limit 300ms -j 2");
    assert_verdict(&result, "TLE", "1: ");
    assert_eq!(result["cases"][0]["rerun"], true);
}

#[test]
fn runtimes_start_under_a_tiny_memory_limit() {
    for (compiler, file, text) in [
        ("python3", "a.py", "print(sum(map(int, input().split())))"),
        (
            "javac",
            "a.java",
            "class A { public static void main(String[] a) { System.out.println(3); } }",
        ),
    ] {
        if installed(compiler) {
            let result = judged(
                adding().write(file, text),
                &format!("p {file} --memory-limit 10000KiB --time-limit 1s"),
            );
            assert_verdict(&result, "AC", "");
            assert_ne!(result["limits"]["time"], "1 s", "the allowance is visible");
        }
    }
}

#[test]
fn sanitizers_catch_what_passes_by_luck() {
    if !installed("gcc") {
        return;
    }
    let folder = doing("volatile char *volatile block;", "block = malloc(10);\nblock[10] = 1");
    assert_verdict(&judged(&folder, "p a.c"), "AC", "");
    assert_verdict(&judged(&folder, "p a.c --sanitize"), "RTE", "line 9");
    assert_verdict(&judged(&folder, "p sum.c --sanitize --memory-limit 2MiB"), "AC", "");

    let broken = "version = 1\n[c.sanitized]\nflags = ['-fsanitize=nonsense']\n";
    folder.write("problems/.keep", "").write("cases/.keep", "").write("languages.toml", broken);
    folder
        .run("judge ./p a.c --sanitize")
        .success()
        .stderr(predicates::str::contains("without sanitizers"));
}
