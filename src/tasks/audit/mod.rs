//! Testing the cases: planting mistakes in correct solutions, to see which ones get through.
//!
//! [`edits`](crate::code::edits) proposes mistakes and [`plan`] orders them. For each, [`examine`]
//! asks [`runner`] whether the cases reject it and, if they do not, asks [`search`] for an input
//! that would. The same is then done for each of the [`subtasks`].

mod checker;
mod cover;
mod examine;
mod fix;
mod outcome;
mod place;
mod plan;
mod programs;
mod runner;
mod search;
mod subtasks;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use examine::{Examined, Examiner};
pub(crate) use outcome::{Audit, CaseKills, Fix, Mutant, Status};
use outcome::{Skipped, WrongSolution};
use place::Part;
use programs::Solution;
use runner::Baseline;
use search::Searcher;

use crate::base::{Error, Result, Source, TimeSpan};
pub(crate) use crate::code::edits::Operator;
use crate::judge::jury::Jury;
use crate::judge::{self, Judge};
use crate::problem::{Case, Format, Problem, workspace};
use crate::run::engine::Engine;
use crate::search::budget::{Deadline, in_time};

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
    let mut problem = problem.clone();
    judge::settle_time_limit(engine, &mut problem, deadline.share(0.5).0)?;
    let problem = &problem;
    let tested = Problem { cases: options.cases, ..problem.clone() };
    let (judge, jury) = (Judge::new(engine, problem)?, Jury::for_search(engine, problem));
    let sources =
        if options.solutions.is_empty() { own_solutions(problem)? } else { options.solutions };
    let (solutions, mut skipped) = readable(&judge, sources);
    let searcher = Searcher::new(engine, &jury, &solutions)?;
    if options.fix {
        require_fixable(problem, &searcher)?;
    }

    let plan = plan::of(&solutions);
    for planned in &plan {
        planned.site.solution.variant.expect_copies(judge.mode(), 1);
    }
    let examiner = Examiner::new(engine, &tested, &solutions, &searcher, deadline)?;
    let checker_flaws = checker::flaws(&examiner.runner.judge)?;
    let wrong_solutions = wrong_solutions(&solutions, &examiner, &searcher)?;
    let (examined, mut searches_cut_short) = examiner.examine_plan(&plan)?;
    let audited = accepted(&solutions, &examiner, &mut skipped);
    if audited.is_empty() {
        return Err(nothing_to_audit(problem, &skipped));
    }
    let mut not_reached = plan.len() - examined.len();
    let capacities = examined.iter().filter_map(Examined::required_size).collect();

    let groups = subtasks::as_problems(problem);
    let juries: Vec<_> = groups.iter().map(|(_, it)| Jury::for_search(engine, it)).collect();
    let mut parts = Vec::new();
    for ((subtask, narrowed), jury) in groups.iter().zip(&juries) {
        let searcher = Searcher::new(engine, jury, &solutions)?;
        let cases = subtasks::counted(problem, subtask, &tested.cases);
        let tested = Problem { cases, ..narrowed.clone() };
        let plan = if tested.cases.is_empty() { &[] } else { &plan[..] };
        let (examined, cut_short) =
            Examiner::new(engine, &tested, &solutions, &searcher, deadline)?.examine_plan(plan)?;
        not_reached = not_reached.max(plan.len() - examined.len());
        searches_cut_short = searches_cut_short.max(cut_short);
        parts.push(Part { subtask: Some(subtask), jury, searcher, examined });
    }
    let search_obstacle = searcher.obstacle;
    let inferred_grammar = searcher.inputs.inferred_grammar()?.map(str::to_owned);
    drop(examiner);
    parts.push(Part { subtask: None, jury: &jury, searcher, examined });

    let fix = || {
        place::add_cases(
            &judge,
            &solutions,
            &parts,
            &wrong_solutions,
            Deadline::after(options.budget),
        )
    };
    let fix = options.fix.then(fix).transpose()?;
    let mutants = entries(parts);
    Ok(Audit {
        problem: problem.name.clone(),
        solutions: audited.iter().map(|solution| solution.name().to_owned()).collect(),
        skipped,
        wrong_solutions,
        not_reached,
        searches_cut_short,
        search_obstacle,
        inferred_grammar,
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

/// The solutions that pass the cases. The others join `skipped`.
fn accepted<'a>(
    solutions: &'a [Solution<'a>],
    examiner: &Examiner,
    skipped: &mut Vec<Skipped>,
) -> Vec<&'a Solution<'a>> {
    let passes = |solution: &&Solution| {
        let objection = examiner.runner.objection(solution);
        let file = solution.name().into();
        skipped.extend(objection.map(|reason| Skipped { file, reason: reason.into() }));
        objection.is_none()
    };
    solutions.iter().filter(passes).collect()
}

fn readable<'a>(judge: &'a Judge<'a>, sources: Vec<Source>) -> (Vec<Solution<'a>>, Vec<Skipped>) {
    let (mut solutions, mut skipped) = (Vec::<Solution>::new(), Vec::new());
    for source in sources {
        if solutions.iter().any(|known| known.variant.source.digest() == source.digest()) {
            continue;
        }
        let file = source.name.clone();
        match Solution::new(judge, source, solutions.len()) {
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
        None if searcher.inputs.is_inferred()? => {
            Err(Error::problem("--fix does not add cases from a format that is only inferred")
                .in_file(problem.root.join("input.ctd"))
                .fix(
                    "correct the grammar that `audit` shows, save it there, and delete its line \
                      `# kibitzer: inferred`",
                ))
        }
        None => workspace::require_writable(&problem.root),
    }
}

/// The mutants of the whole problem, which is the last part, with the gaps of its groups.
fn entries(parts: Vec<Part>) -> Vec<Mutant> {
    let mut entries = HashMap::new();
    let mut count = 0;
    for part in parts.into_iter().rev() {
        for tested in part.examined.into_iter().flat_map(|it| it.mutants) {
            let (site, entry) = (tested.mutated.site, tested.entry);
            if part.subtask.is_some() && entry.status != Status::Gap {
                continue;
            }
            count += 1;
            let key = (site.solution.index, tested.mutated.variant.source.digest());
            let own = (site.solution.index, count, entry.clone());
            let (.., known) = entries.entry(key).or_insert(own);
            if known.status != Status::Gap {
                *known = Mutant { killed_by: known.killed_by.clone(), ..entry };
            }
            known.groups.splice(..0, part.subtask.map(|subtask| subtask.name.clone()));
        }
    }
    let mut entries: Vec<_> = entries.into_values().collect();
    entries.sort_by_key(|(solution, nth, it)| (*solution, it.file.clone(), it.line, *nth));
    entries.into_iter().map(|(.., entry)| entry).collect()
}

/// The solutions that the cases accept though a valid input breaks them.
fn wrong_solutions(
    solutions: &[Solution],
    examiner: &Examiner,
    searcher: &Searcher,
) -> Result<Vec<WrongSolution>> {
    let runner = &examiner.runner;
    let flaw = |solution| match runner.baseline(solution)? {
        Baseline::Passes(_) => searcher.flaw_in(solution, runner.deadline),
        Baseline::Fails(_) => Ok(None),
    };
    let flaws = runner.judge.engine().parallel(solutions, |solution| in_time(flaw(solution)))?;
    Ok(flaws.into_iter().flatten().flatten().collect())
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
