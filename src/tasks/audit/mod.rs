//! Testing the cases: planting mistakes in correct solutions, to see which ones get through.
//!
//! [`operators`] proposes mistakes and [`plan`] orders them. For each, [`examine`] asks [`bench`]
//! whether the cases reject it and, if they do not, asks [`search`] for an input that would.

mod bench;
mod bisect;
mod budget;
mod checker;
mod cover;
mod examine;
mod fix;
mod outcome;
mod plan;
mod search;
mod specimen;

pub(crate) use crate::code::edits::Operator;
use budget::Deadline;
use examine::{Examined, Examiner};
use fix::Fixer;
use outcome::Skipped;
pub(crate) use outcome::{Audit, CaseKills, Fix, Mutant, Status};
use plan::Job;
use search::{Depth, Searcher};
use specimen::Solution;

use crate::base::{Error, Result, Source, TimeSpan};
use crate::judge::Judge;
use crate::judge::jury::Jury;
use crate::problem::{Case, Format, Problem, workspace};
use crate::run::engine::Engine;

pub(crate) struct Options {
    /// With none, the reference and the accepted submissions are taken.
    pub solutions: Vec<Source>,
    /// The cases to test: the problem's, or some of them.
    pub cases: Vec<Case>,
    pub budget: TimeSpan,
    pub fix: bool,
}

pub(crate) fn run(engine: &Engine, problem: &Problem, options: Options) -> Result<Audit> {
    let deadline = Deadline::after(options.budget);
    let tested = Problem { cases: options.cases, ..problem.clone() };
    let (judge, jury) = (Judge::new(engine, problem)?, Jury::for_search(engine, problem));
    let sources =
        if options.solutions.is_empty() { own_solutions(problem)? } else { options.solutions };
    let (solutions, mut skipped) = readable(engine, sources);
    let searcher = Searcher::new(&judge, &jury, &solutions)?;
    if options.fix {
        require_fixable(problem, &searcher)?;
    }

    let jobs = plan::jobs(&solutions);
    for job in &jobs {
        engine.expect_builds(&job.site.solution.code.source, judge.mode(), 1);
    }
    let examiner = Examiner::new(engine, &tested, &solutions, &searcher, deadline)?;
    let checker_flaws = checker::flaws(&examiner.bench.judge)?;
    let (examined, searches_cut_short) = examine(engine, &examiner, &jobs)?;
    let mut audited = Vec::new();
    for solution in &solutions {
        match examiner.bench.objection(solution) {
            Some(reason) => {
                skipped.push(Skipped { file: solution.name().into(), reason: reason.into() })
            }
            None => audited.push(solution),
        }
    }
    if audited.is_empty() {
        return Err(nothing_to_audit(problem, &skipped));
    }

    let deadline = Deadline::after(options.budget);
    let fixer = Fixer { engine, problem, solutions: &solutions, searcher: &searcher, deadline };
    let fix = options.fix.then(|| fixer.fix(&examined)).transpose()?;
    audited.iter().for_each(|solution| warn_if_wrong(engine, solution));

    let not_reached = jobs.len() - examined.len();
    let capacities = examined.iter().filter_map(Examined::demand).collect();
    let mutants = entries(examined);
    Ok(Audit {
        problem: problem.name.clone(),
        solutions: audited.iter().map(|solution| solution.name().to_owned()).collect(),
        skipped,
        not_reached,
        searches_cut_short,
        search_obstacle: searcher.obstacle,
        capacities,
        cases: tested.cases.iter().map(|case| CaseKills::of(&case.name, &mutants)).collect(),
        mutants,
        checker_flaws,
        fix,
    })
}

fn own_solutions(problem: &Problem) -> Result<Vec<Source>> {
    let accepted = problem.submissions.iter().filter(|it| it.expectation.is_accepted());
    problem.reference.iter().chain(accepted.map(|it| &it.program)).map(|it| it.read()).collect()
}

fn readable(engine: &Engine, sources: Vec<Source>) -> (Vec<Solution>, Vec<Skipped>) {
    let (mut solutions, mut skipped) = (Vec::<Solution>::new(), Vec::new());
    for source in sources {
        if solutions.iter().any(|known| known.code.source.digest() == source.digest()) {
            continue;
        }
        let file = source.name.clone();
        match Solution::new(engine, source, solutions.len()) {
            Ok(solution) => solutions.push(solution),
            Err(reason) => skipped.push(Skipped { file, reason }),
        }
    }
    (solutions, skipped)
}

fn require_fixable(problem: &Problem, searcher: &Searcher) -> Result<()> {
    if problem.format != Format::Native {
        return Err(Error::usage(format!(
            "--fix adds cases to problem.toml, and a {} has none",
            problem.format
        ))
        .in_file(&problem.root)
        .fix("leave out --fix; with --json each gap comes with its whole input"));
    }
    match searcher.obstacle {
        Some(obstacle) => Err(Error::problem(format!("--fix cannot make new cases: {obstacle}"))
            .in_file(&problem.root)
            .fix("give the problem an input.ctd and a reference solution")),
        None => workspace::require_writable(&problem.root),
    }
}

/// Every job with a quick search, then the survivors with a full one. Also returns for how many of
/// those there was no time.
fn examine<'j>(
    engine: &Engine,
    examiner: &Examiner,
    jobs: &'j [Job<'j>],
) -> Result<(Vec<Examined<'j>>, usize)> {
    engine.events().stage("judging mutants", Some(jobs.len()));
    let mut examined = examiner.examine_all(&Vec::from_iter(jobs), Depth::Quick)?;
    let doubtful: Vec<_> =
        examined.iter().filter(|it| it.has_survivor()).map(|it| it.job).collect();
    engine.events().stage("searching for inputs that break the survivors", Some(doubtful.len()));
    let searched = examiner.examine_all(&doubtful, Depth::Full)?;
    let cut_short = doubtful.len() - searched.len();
    for better in searched {
        if let Some(quick) = examined.iter_mut().find(|it| std::ptr::eq(it.job, better.job)) {
            *quick = better;
        }
    }
    Ok((examined, cut_short))
}

fn entries(examined: Vec<Examined>) -> Vec<Mutant> {
    let mut mutants: Vec<_> = examined.into_iter().flat_map(|it| it.mutants).collect();
    mutants
        .sort_by_key(|it| (it.specimen.site.solution.index, it.entry.file.clone(), it.entry.line));
    mutants.into_iter().map(|mutant| mutant.entry).collect()
}

fn warn_if_wrong(engine: &Engine, solution: &Solution) {
    if let Some(verdict) = solution.failure.get() {
        engine.events().warn(format!(
            "{} passes the cases, but itself gets {verdict} on a valid input; `kibitzer explain` can show one",
            solution.name()
        ));
    }
}

fn nothing_to_audit(problem: &Problem, skipped: &[Skipped]) -> Error {
    let reasons: Vec<_> = skipped.iter().map(|it| format!("{}: {}", it.file, it.reason)).collect();
    let error = Error::usage(format!(
        "there is no correct solution to {} to plant mistakes in",
        problem.name
    ))
    .fix("name one that passes the cases, as source in C, C++, Rust, Python or Java");
    if reasons.is_empty() { error } else { error.detail(reasons.join("\n")) }
}
