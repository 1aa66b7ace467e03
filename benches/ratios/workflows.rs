//! `grade`, `explain` and `audit`.

use std::path::Path;

use crate::bench::{Bench, SUM, median, ratio, row, run, seconds};

const PROBLEMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/problems");

pub fn grade(bench: &Bench) {
    bench.sums("p", 10, "ans");
    // Every source differs, and every fifth is wrong.
    for (class, size) in [("small", 200), ("large", 2000)] {
        for student in 0..size {
            let text =
                if student % 5 == 0 { SUM.replace("a + b", "a - b") } else { SUM.to_owned() };
            bench.write(
                &format!("{class}/student{student}.c"),
                format!("{text}int number = {student};\n"),
            );
        }
    }
    let grade = |class: &str| {
        seconds(|| {
            run(&mut bench
                .command(&format!("kibitzer grade {class} --problem p --out {class}-marks")))
        })
    };
    let cold = grade("small");
    ratio("200 unchanged, against the cold run", 5, || grade("small"), || cold);
    bench.empty_cache();
    ratio("2,000 students against 200", 1, || grade("large"), || cold);
    let page = bench.join("large-marks/index.html").metadata().unwrap().len();
    row("  index.html", format!("{:7.1} MiB", page as f64 / f64::from(1 << 20)));
}

pub fn explain(bench: &Bench) {
    let mut ratios = Vec::new();
    for entry in walkdir::WalkDir::new(PROBLEMS).sort_by_file_name().into_iter().flatten() {
        let path = entry.path();
        let is_wrong = path.parent().is_some_and(|folder| !folder.ends_with("accepted"));
        if is_wrong && path.extension().is_some_and(|extension| extension == "cpp") {
            let cold = |command: &str| {
                bench.empty_cache();
                let problem = path.ancestors().nth(3).unwrap();
                seconds(|| {
                    _ = bench
                        .command(&format!("kibitzer {command}"))
                        .args([problem, path])
                        .output()
                        .unwrap()
                })
            };
            ratios.push(cold("explain") / cold("judge"));
        }
    }
    let (count, worst) = (ratios.len(), ratios.iter().copied().fold(0.0, f64::max));
    row(
        "cold explain against cold judge",
        format!("{:7.3}x  (median of {count}; at worst {worst:.1}x)", median(ratios)),
    );
}

pub fn audit(bench: &Bench) {
    let problem = Path::new(PROBLEMS).join("1915");
    let solution = problem.join("submissions/accepted/array_queue.cpp");
    let audit = || seconds(|| run(bench.command("kibitzer audit").args([&problem, &solution])));
    let cold = audit();
    ratio("a second audit against the first", 3, audit, || cold);
}
