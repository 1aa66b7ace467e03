//! Scores `explain` on wrong programs whose authors' own fixes are known. See `docs/explain.md`.
//!
//! `cargo bench --bench mending -- SET [--every N] [--details FILE]`
//!
//! SET is a workspace. For each of its problems, `programs/PROBLEM/wrong/` holds wrong programs,
//! `fixed/` their fixes under the same names where those are known, and `right/` correct programs.

mod located;
mod trial;

use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;

use trial::{Outcome, Set};

#[derive(Parser)]
struct Arguments {
    /// The workspaces to score
    sets: Vec<PathBuf>,
    /// Take only every Nth program
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    every: u16,
    /// Write each program's outcome and findings here, as lines of JSON
    #[arg(long)]
    details: Option<PathBuf>,
    /// Cargo passes this, except under `cargo test --all-targets`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let arguments = Arguments::parse();
    let mut details = String::new();
    for root in arguments.sets.iter().filter(|_| arguments.bench) {
        let set = Set::new(root);
        let programs = |kind| programs(root, kind).into_iter().step_by(arguments.every.into());
        let wrong: Vec<_> =
            programs("wrong").filter_map(|(problem, path)| set.wrong(&problem, &path)).collect();
        let right: Vec<_> =
            programs("right").filter_map(|(problem, path)| set.right(&problem, &path)).collect();
        println!("\n{}", root.display());
        summarise(&wrong, &right);
        details
            .extend(wrong.iter().chain(&right).map(|it| serde_json::to_string(it).unwrap() + "\n"));
    }
    if let Some(path) = arguments.details {
        fs::write(path, details).unwrap();
    }
}

/// Each program of one kind, with the name of its problem.
fn programs(root: &Path, kind: &str) -> Vec<(String, PathBuf)> {
    let entries =
        |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
    let of_problem = |folder: PathBuf| {
        let problem = folder.file_name().unwrap().to_string_lossy().into_owned();
        entries(folder.join(kind)).map(move |path| (problem.clone(), path))
    };
    let mut all: Vec<_> = entries(root.join("programs")).flat_map(of_problem).collect();
    all.sort();
    all
}

fn summarise(wrong: &[Outcome], right: &[Outcome]) {
    let share = |label: &str, answers: Vec<bool>| {
        let count = answers.iter().filter(|&&it| it).count();
        if !answers.is_empty() {
            println!(
                "  {label:44}{:3.0}%  ({count} of {})",
                100.0 * count as f64 / answers.len() as f64,
                answers.len()
            );
        }
    };
    share("gets a line", wrong.iter().map(|it| it.line.is_some()).collect());
    share("located", wrong.iter().filter_map(|it| it.is_located).collect());
    share("a mend is offered", wrong.iter().map(|it| it.is_offered).collect());
    share("mended", wrong.iter().map(|it| it.is_mended).collect());
    share("right, and told of a fault", right.iter().map(|it| !it.findings.is_empty()).collect());
    share("right, and accused without reserve", right.iter().map(Outcome::accuses).collect());
    let median = |cost: fn(&Outcome) -> f64| {
        let mut costs: Vec<_> = wrong.iter().map(cost).collect();
        costs.sort_by(f64::total_cmp);
        costs.get(costs.len() / 2).copied()
    };
    if let Some(ratio) = median(|it| it.explain_seconds / it.judge_seconds)
        && let Some(seconds) = median(|it| it.explain_seconds)
    {
        println!("  {:44}{ratio:.1} cold judgings ({seconds:.2} s)", "median time");
    }
}
