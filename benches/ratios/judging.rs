//! The cost of judging, against bare runs, a bare compiler, `cmp` and other judges.

use std::fmt::Write;
use std::process::Stdio;

use crate::bench::{Bench, SUM, in_parallel, plainly, ratio, row, run, seconds, spawn_loop};

const CASES: usize = 2000;

pub fn cost_per_case(bench: &Bench) {
    let (inputs, program) = (bench.sums("p", CASES, "ans"), bench.c_program("sum", SUM));
    for tier in ["namespaces", "landlock"] {
        for jobs in [1, 2] {
            let judge = format!("kibitzer judge p sum -j{jobs} --isolation {tier}");
            let bare = || seconds(|| spawn_loop(&inputs, jobs, || plainly(&program)));
            ratio(
                &format!("{tier}, -j{jobs}"),
                5,
                || seconds(|| run(&mut bench.command(&judge))),
                bare,
            );
        }
    }
}

pub fn peers(bench: &Bench) {
    let (inputs, program) = (bench.sums("test", CASES, "out"), bench.c_program("sum", SUM));
    let bare = || seconds(|| spawn_loop(&inputs, 1, || plainly(&program)));
    bench.sums("p/data/secret", CASES, "ans");
    bench.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: p\nlimits:\n  time_limit: 1\n\
        uuid: 7f1c3a52-0b6e-4c1d-9a57-3e2d8b4f6a10\n",
    );
    bench.write("p/statement/problem.en.tex", "\\problemname{p}\n");
    bench.write("p/submissions/accepted/sum.c", SUM);

    let whole = |words: &'static str| move || run(bench.command(words).stderr(Stdio::null()));
    let wrapped = format!(
        "bwrap --unshare-all --die-with-parent --ro-bind / / --tmpfs /run {}",
        program.display()
    );
    let peers: [(&str, &str, &dyn Fn()); 4] = [
        ("kibitzer", "kibitzer", &whole("kibitzer judge test sum -j1")),
        ("bwrap", "bubblewrap, with no check", &|| {
            spawn_loop(&inputs, 1, || bench.command(&wrapped))
        }),
        ("oj", "oj", &whole("oj test -c ./sum")),
        ("bt", "BAPCtools", &|| {
            // Its exit status also tells of tools that this work has no use for, such as PyPy.
            let ran = bench.command("bt run --problem p --no-generate --no-bar -j 1").output();
            assert!(String::from_utf8_lossy(&ran.unwrap().stderr).contains(" AC "));
        }),
    ];
    for (tool, label, peer) in peers {
        match bench.command(tool).arg("--help").output() {
            Ok(_) => ratio(label, 1, || seconds(peer), bare),
            Err(_) => row(label, "not installed"),
        }
    }
}

pub fn class_of_thirty(bench: &Bench) {
    let inputs = bench.sums("p", 20, "ans");
    let names: Vec<_> = (0..30).map(|number| format!("class/{number}.cpp")).collect();
    // The other half include what students do: a few headers each, in no agreed order.
    let headers = ["iostream", "vector", "queue", "algorithm", "cstdio", "cstring", "string"];
    for (number, name) in names.iter().enumerate() {
        let mut own = headers[..3 + number / 2 % 5].to_vec();
        own.rotate_left(number % 3);
        let own = if number % 2 == 0 { vec!["bits/stdc++.h"] } else { own };
        let includes: String =
            own.iter().flat_map(|header| ["#include <", header, ">\n"]).collect();
        let body = format!(
            "queue<int> q; int a, sum = {number}; while (cin >> a) q.push(a);
            for (; !q.empty(); q.pop()) sum += q.front(); cout << sum - {number} << endl;"
        );
        bench.write(name, format!("{includes}using namespace std;\nint main() {{ {body} }}\n"));
    }
    bench.sums("cases/checked/secret", 20, "ans");
    let manifest = "version = 1\ntitle = 'p'\n[limits]\ntime = '1s'\nmemory = '64MiB'\n[judging]\nbounds_checks = true\n";
    bench.write("problems/checked/problem.toml", manifest);
    let plain = seconds(|| {
        in_parallel(&names, 2, |name| {
            run(&mut bench.command(&format!("g++ -O2 {name} -o {name}.bin")));
            spawn_loop(&inputs, 1, || plainly(&bench.join(format!("{name}.bin"))));
            std::fs::remove_file(bench.join(format!("{name}.bin"))).unwrap();
        });
    });
    for (label, problem) in
        [("empty cache, -j2", "./p"), ("the same, with bounds checks", "checked")]
    {
        bench.empty_cache();
        ratio(
            label,
            1,
            || seconds(|| run(&mut bench.command(&format!("kibitzer judge {problem} class -j2")))),
            || plain,
        );
    }
    let first = || {
        bench.empty_cache();
        seconds(|| run(&mut bench.command("kibitzer judge ./p class/0.cpp")))
    };
    ratio("one file, empty cache, against g++", 3, first, || {
        seconds(|| run(&mut bench.command("g++ -O2 class/0.cpp")))
    });
}

pub fn large_output(bench: &Bench) {
    let mut text = String::new();
    (0_u64..)
        .map_while(|n| {
            (text.len() < 50_000_000).then(|| writeln!(text, "{}", n * 7919 % 1_000_000_007))
        })
        .count();
    bench.write("copy", &text);
    let windows = text.replace('\n', "\r\n");
    let cmp = || seconds(|| run(&mut bench.command("cmp copy p/1.ans")));
    // The program makes its output from nothing, so that no large input has to be handed over.
    let printing = |end: &str| {
        let count = text.lines().count();
        format!(
            "#include <stdio.h>\nint main() {{ for (long n = 0; n < {count}; n++) printf(\"%ld{end}\", n * 7919 % 1000000007); }}"
        )
    };
    bench.c_program("unix", &printing("\\n"));
    bench.c_program("windows", &printing("\\r\\n"));
    for (problem, answer) in [("p", &text), ("crlf", &windows)] {
        bench.write(&format!("{problem}/1.in"), "");
        bench.write(&format!("{problem}/1.ans"), answer);
    }
    let all_but_the_program = |judge: &str| {
        let mut result = serde_json::Value::Null;
        let whole = seconds(|| result = bench.json(judge)["results"][0].take());
        assert_eq!(result["verdict"], "AC");
        whole - result["cases"][0]["wall_ms"].as_f64().unwrap() / 1000.0
    };
    bench.sums("tiny", 1, "ans");
    bench.c_program("sum", SUM);
    let start_up = || all_but_the_program("kibitzer judge tiny sum");
    for (label, arguments) in [
        ("identical", "p unix"),
        ("CRLF in the output", "p windows"),
        ("CRLF in the answer", "crlf unix"),
    ] {
        let judge = format!("kibitzer judge {arguments} --time-limit 20s");
        ratio(label, 9, || all_but_the_program(&judge) - start_up(), cmp);
        ratio("  with kibitzer's start-up", 5, || all_but_the_program(&judge), cmp);
        row("  peak memory", format!("{:7.1} MiB", bench.peak_mib(&judge)));
    }
}

pub fn start_up(bench: &Bench) {
    const SPAWNS: usize = 25;
    let (inputs, program) = (bench.sums("p", 1, "ans"), bench.c_program("sum", SUM));
    let inputs = vec![inputs[0].clone(); SPAWNS];
    let one_spawn = || seconds(|| spawn_loop(&inputs, 1, || plainly(&program))) / SPAWNS as f64;
    for tier in ["auto", "landlock"] {
        let judge = || {
            seconds(|| {
                run(&mut bench.command(&format!("kibitzer judge p sum.c --isolation {tier}")))
            })
        };
        ratio(&format!("cached build, one case, {tier}"), 41, judge, one_spawn);
    }
}

pub fn scale(bench: &Bench) {
    bench.c_program("sum", SUM);
    bench.sums("few", CASES, "ans");
    bench.sums("many", 10 * CASES, "ans");
    let judge = |problem| format!("kibitzer judge {problem} sum");
    let time = |problem| seconds(|| run(&mut bench.command(&judge(problem))));
    ratio("20,000 cases against 2,000", 3, || time("many"), || time("few"));
    row(
        "  peak memory",
        format!(
            "{:7.1} MiB against {:.1} MiB",
            bench.peak_mib(&judge("many")),
            bench.peak_mib(&judge("few"))
        ),
    );
}
