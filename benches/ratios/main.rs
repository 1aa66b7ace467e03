//! kibitzer's costs as ratios to a baseline that is measured beside them. See `docs/performance.md`.

mod bench;
mod classes;
mod judging;
mod measurement;
mod workflows;

use bench::Bench;

type Section = (&'static str, fn(&Bench));

const SECTIONS: [Section; 14] = [
    ("cases", judging::cost_per_case),
    ("peers", judging::peers),
    ("class", judging::class_of_thirty),
    ("java", classes::java),
    ("python", classes::python),
    ("c", classes::c),
    ("compare", judging::large_output),
    ("start", judging::start_up),
    ("scale", judging::scale),
    ("limits", measurement::limits),
    ("soak", measurement::soak),
    ("grade", workflows::grade),
    ("explain", workflows::explain),
    ("audit", workflows::audit),
];

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let wanted: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| *wanted == name) {
            println!("\n{name}");
            section(&Bench::new());
        }
    }
}
