//! Deciding which of a student's files are their answer to which problem.

mod pick;
mod target;
#[cfg(test)]
mod tests;
mod versions;

use std::cmp::Reverse;

pub(crate) use self::pick::{Pattern, Pick};
pub(super) use self::target::Target;
use self::target::{is_for_another_problem, target_of};
use self::versions::Versions;
use super::intake::{HandIn, Layout};
use super::names::listed;
use crate::base::{Result, Source};
use crate::code::programs::{Pool, Program, Sifted, Unit};

/// What a student handed in for one problem.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Choice {
    Program(Source),
    Nothing,
    /// Any of these files could be it.
    Ambiguous(Vec<String>),
}

/// What of one student's files counts.
pub(super) struct Selection {
    /// One for each target.
    pub choices: Vec<Choice>,
    /// The picks that were applied.
    pub picks: Vec<Pick>,
}

/// `picks` are this student's. Repairs are logged in `hand_in`.
pub(super) fn select(
    hand_in: &mut HandIn,
    layout: Layout,
    targets: &[Target],
    picks: &[Pick],
) -> Result<Selection> {
    let versions = Versions::new(layout, targets, &hand_in.work.files);
    let pool_of = |files: &[Sifted]| {
        let files = files.iter().map(|sifted| &sifted.file);
        Pool::of(files.map(|file| Unit::new(file.clone(), versions.original_path(&file.path))))
    };
    let mut every_version = hand_in.work.files.clone();
    every_version.dedup_by(|a, b| a.file.path == b.file.path);
    let picks = Pick::settle(picks, pool_of(&every_version).units(), targets)?;
    let is_picked = |path: &str| picks.values().any(|pick| pick.path() == Some(path));
    versions.keep_latest(hand_in, is_picked);

    let (files, repairs) = (&hand_in.work.files, &mut hand_in.work.repairs);
    let pool = pool_of(files);
    // Brightspace keeps every attempt, and a later program replaces an earlier whatever its name.
    let attempt = |program: &Program| {
        let entry = files.iter().find(|sifted| sifted.file.path == program.entry().path);
        entry.filter(|_| layout == Layout::Brightspace).map(|sifted| sifted.upload)
    };
    let choice = |(index, Target { form, .. }): (usize, &Target)| {
        let Some(pick) = picks.get(&index) else {
            let mut programs = programs(&pool, index, targets)?;
            programs.retain(|program| !is_picked(&program.entry().path));
            return Ok(choose(index, targets, &programs, attempt, repairs));
        };
        let entry = pool.units().iter().find(|unit| pick.path() == Some(&unit.path));
        let program = entry.map(|entry| Program::at(entry, &pool, form)).transpose()?;
        Ok(program.map_or(Choice::Nothing, |it| Choice::Program(it.source(form, repairs))))
    };
    let choices = match targets.iter().enumerate().map(choice).collect::<Result<_>>() {
        Ok(choices) => choices,
        Err(error) if error.is_interrupt() || !picks.is_empty() => return Err(error),
        Err(error) => {
            hand_in.work.obstacles.push(error.headline());
            vec![Choice::Nothing; targets.len()]
        }
    };
    Ok(Selection { choices, picks: picks.into_values().collect() })
}

/// The programs in `pool`. The answer to one problem stays one though another's borrows from it.
fn programs(pool: &Pool, index: usize, targets: &[Target]) -> Result<Vec<Program>> {
    let form = &targets[index].form;
    let mut programs = Program::all(pool.units(), pool, form)?;
    let owner = |program: &Program| target_of(program.entry(), targets);
    if !programs.iter().any(|program| owner(program) == Some(index)) {
        let others = programs.iter().filter(|program| {
            owner(program).is_some() || is_for_another_problem(program.entry(), targets)
        });
        let parts = others.flat_map(Program::startable_parts);
        let lent = parts.filter(|unit| target_of(unit, targets) == Some(index));
        let lent: Vec<_> = lent.map(|unit| Program::at(unit, pool, form)).collect::<Result<_>>()?;
        programs.extend(lent);
    }
    Ok(programs)
}

fn choose(
    index: usize,
    targets: &[Target],
    programs: &[Program],
    attempt: impl Fn(&Program) -> Option<u64>,
    repairs: &mut Vec<String>,
) -> Choice {
    let form = &targets[index].form;
    let owned_by = |owner| -> Vec<_> {
        programs.iter().filter(|program| target_of(program.entry(), targets) == owner).collect()
    };
    let named = owned_by(Some(index));
    let is_certain = !named.is_empty() || matches!(targets, [sole] if sole.patterns.is_empty());
    let mut candidates = if named.is_empty() { owned_by(None) } else { named };
    let is_for_another = |program: &&Program| is_for_another_problem(program.entry(), targets);
    if !is_certain || !candidates.iter().all(is_for_another) {
        candidates.retain(|program| !is_for_another(program));
    }
    candidates.sort_by_key(|program| Reverse(attempt(program)));
    Program::narrow(&mut candidates, form);
    let last = candidates.first().and_then(|program| attempt(program));
    candidates.retain(|program| !is_certain || attempt(program) == last);
    let path = |program: &Program| program.entry().path.clone();
    match candidates[..] {
        [] => Choice::Nothing,
        [program] if is_certain => {
            if targets.len() == 1 && programs.len() > 1 {
                let others = programs.iter().map(path).filter(|other| *other != path(program));
                repairs.push(format!("judged `{}`, not {}", path(program), listed(others)));
            }
            Choice::Program(program.source(form, repairs))
        }
        _ => Choice::Ambiguous(candidates.into_iter().map(path).collect()),
    }
}
