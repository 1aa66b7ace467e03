//! Deciding which of a student's files are their answer to which problem.

mod pick;
mod target;
#[cfg(test)]
mod tests;
mod versions;

use std::collections::HashMap;

pub(crate) use self::pick::{Pattern, Pick};
pub(super) use self::target::Target;
use self::target::target_of;
use self::versions::Versions;
use super::intake::{HandIn, Layout};
use super::names::listed;
use crate::base::{Result, Source};
use crate::code::programs::{Form, Pool, Program, Unit};

/// What a student handed in for one problem.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Choice {
    Program(Source),
    Nothing,
    /// Any of these files could be it.
    Ambiguous(Vec<String>),
}

/// One choice for each target. `picks` are this student's, and repairs are logged in `hand_in`.
pub(super) fn select(
    hand_in: &mut HandIn,
    layout: Layout,
    targets: &[Target],
    picks: &[&Pick],
) -> Result<Vec<Choice>> {
    let versions = Versions::new(layout, targets, &hand_in.work.files);
    versions.keep_latest(hand_in, |path| picks.iter().any(|pick| pick.names(path)));
    let files = hand_in.work.files.iter().map(|sifted| &sifted.file);
    let pool =
        Pool::of(files.map(|file| Unit::new(file.clone(), versions.original_path(&file.path))));
    let picked: HashMap<_, _> =
        picks.iter().map(|pick| pick.resolve(pool.units(), targets)).collect::<Result<_>>()?;
    let is_picked = |unit: &Unit| picked.values().flatten().any(|it| it.path == unit.path);

    let repairs = &mut hand_in.work.repairs;
    let choice = |index: usize| {
        let form = &Form::Whole;
        Ok(match picked.get(&index) {
            Some(Some(entry)) => {
                Choice::Program(Program::at(entry, &pool, form).source(form, repairs))
            }
            Some(None) => Choice::Nothing,
            None => {
                let mut programs = programs(&pool, form, index, targets)?;
                programs.retain(|program| !is_picked(program.entry()));
                choose(index, targets, &programs, form, repairs)
            }
        })
    };
    (0..targets.len()).map(choice).collect()
}

/// The programs in `pool`. The answer to one problem stays one though another's borrows from it.
fn programs(pool: &Pool, form: &Form, index: usize, targets: &[Target]) -> Result<Vec<Program>> {
    let mut programs = Program::all(pool.units(), pool, form)?;
    let owner = |program: &Program| target_of(program.entry(), targets);
    if !programs.iter().any(|program| owner(program) == Some(index)) {
        let others = programs.iter().filter(|program| owner(program).is_some());
        let parts = others.flat_map(Program::startable_parts);
        let lent = parts.filter(|unit| target_of(unit, targets) == Some(index));
        let lent: Vec<_> = lent.map(|unit| Program::at(unit, pool, form)).collect();
        programs.extend(lent);
    }
    Ok(programs)
}

fn choose(
    index: usize,
    targets: &[Target],
    programs: &[Program],
    form: &Form,
    repairs: &mut Vec<String>,
) -> Choice {
    let owned_by = |owner| -> Vec<_> {
        programs.iter().filter(|program| target_of(program.entry(), targets) == owner).collect()
    };
    let named = owned_by(Some(index));
    let is_certain = !named.is_empty() || matches!(targets, [sole] if sole.patterns.is_empty());
    let mut candidates = if named.is_empty() { owned_by(None) } else { named };
    Program::narrow(&mut candidates, form);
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
