//! How exactly limits are kept, and whether a long run leaks.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::bench::{Bench, SUM, row};

pub fn limits(bench: &Bench) {
    bench.sums("p", 10, "ans");
    let worst = |arguments: &str, excess: &dyn Fn(&serde_json::Value) -> f64| {
        let document = bench.json(&format!("kibitzer judge p {arguments} --all -j1"));
        document["results"][0]["cases"].as_array().unwrap().iter().map(excess).fold(0.0, f64::max)
    };
    let number = |value: &serde_json::Value| value.as_f64().unwrap();

    bench.c_program("timed", "#include <stdio.h>\n#include <time.h>\nint main() { while (clock() < 300000) {} printf(\"%f\\n\", clock() / 1e3); }");
    let error = worst("timed", &|case| {
        let own: f64 =
            case["evidence"]["difference"]["actual"]["lines"][0].as_str().unwrap().parse().unwrap();
        (number(&case["cpu_ms"]) - own).abs()
    });
    row("CPU time against the kernel's clock", format!("{error:7.1} ms at worst, of 300"));

    bench.c_program("spin", "int main() { for (;;) {} }");
    let late = worst("spin --time-limit 300ms", &|case| number(&case["cpu_ms"]) - 300.0);
    row("a spinning program is stopped after", format!("{late:7.1} ms at worst"));

    let filling = |mib| {
        format!(
            "#include <string.h>\nchar big[{mib} << 20]; int main() {{ memset(big, 1, sizeof big); }}"
        )
    };
    bench.c_program("fill", &filling(30));
    let gnu = bench.peak_mib("./fill");
    let error = worst("fill", &|case| (number(&case["memory_kib"]) / 1024.0 - gnu).abs());
    row("peak memory against GNU time", format!("{error:7.2} MiB at worst, of {gnu:.0}"));

    bench.c_program("hog", &filling(1000));
    let over =
        worst("hog --memory-limit 64MiB", &|case| number(&case["memory_kib"]) / 1024.0 - 64.0);
    row("a filling program is stopped after", format!("{over:7.1} MiB at worst"));
}

pub fn soak(bench: &Bench) {
    const CASES: usize = 10_000;
    const CANDIDATES: usize = 10;
    bench.sums("p", CASES, "ans");
    bench.c_program("sum", SUM);
    bench.write("tmp/.keep", "");
    let count = |folder: &str| fs::read_dir(folder).map_or(0, Iterator::count);
    let mounts = || fs::read_to_string("/proc/self/mountinfo").unwrap().lines().count();
    let mounts_before = mounts();
    for tier in ["namespaces", "landlock"] {
        let mut judge = bench.command(&format!("kibitzer judge p --isolation {tier}"));
        let mut judge = judge
            .args(["sum"; CANDIDATES])
            .env("TMPDIR", bench.join("tmp"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let mut most_descriptors = 0;
        let status = loop {
            most_descriptors = most_descriptors.max(count(&format!("/proc/{}/fd", judge.id())));
            match judge.try_wait().unwrap() {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(100)),
            }
        };
        let names = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .flat_map(|entry| fs::read_to_string(entry.path().join("comm")));
        let processes = names.filter(|name| ["warden", "program"].contains(&name.trim())).count();
        let files = count(bench.join("tmp").to_str().unwrap()) - 1;
        let verdicts = if status.success() { "all AC" } else { "NOT all AC" };
        row(
            &format!("100,000 runs, {tier}"),
            format!("{verdicts}; at most {most_descriptors} descriptors"),
        );
        row(
            "  left behind",
            format!("{processes} processes, {files} files, {} mounts", mounts() - mounts_before),
        );
    }
}
