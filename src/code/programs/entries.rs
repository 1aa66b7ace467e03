//! Telling programs apart: which files start one, and which only serve or test another.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::family::{Family, is_makefile};
use super::form::{Form, Needs};
use super::pool::Pool;
use super::unit::Unit;
use super::uses::files_of;
use crate::base::Result;
use crate::base::files::paths::below;

/// The files of one program, where they were found.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// The entry first. There is always one.
    pub(super) units: Vec<Rc<Unit>>,
}

impl Program {
    /// The program that starts at `entry`.
    pub fn at(entry: &Rc<Unit>, pool: &Pool, form: &Form) -> Result<Self> {
        match form {
            Form::Make if pool.has_one_author() => Ok(Self::project(entry, pool.units())),
            _ => Ok(Self { units: files_of(entry, pool)? }),
        }
    }

    /// Every program that starts among `units`, in their order.
    pub fn all(units: &[Rc<Unit>], pool: &Pool, form: &Form) -> Result<Vec<Self>> {
        let driven = match form {
            Form::Make if pool.has_one_author() => return Ok(projects(units)),
            Form::Driven(needs) => driven(units, pool, needs)?,
            _ => Vec::new(),
        };
        if driven.is_empty() { whole(units, pool) } else { Ok(driven) }
    }

    pub fn entry(&self) -> &Rc<Unit> {
        &self.units[0]
    }

    /// The files beside the entry that could be run on their own too.
    pub fn startable_parts(&self) -> impl Iterator<Item = &Rc<Unit>> {
        self.units[1..].iter().filter(|unit| unit.can_start())
    }

    /// One author's programs without copies, and without scraps if there is anything else.
    pub fn narrow(programs: &mut Vec<&Self>, form: &Form) {
        let is_scrap = |program: &Self| {
            let entry = program.entry();
            matches!(form, Form::Whole) && !entry.acts()
                || entry.file().bytes.trim_ascii().is_empty()
        };
        if !programs.iter().all(|program| is_scrap(program)) {
            programs.retain(|program| !is_scrap(program));
        }
        let mut seen = HashSet::new();
        programs.retain(|it| seen.insert(Vec::from_iter(it.units.iter().map(|u| &u.file().bytes))));
    }

    /// Everything below the nearest Makefile above `entry`. The problem may bring the Makefile.
    fn project(entry: &Rc<Unit>, units: &[Rc<Unit>]) -> Self {
        let roots = units.iter().filter(|unit| is_makefile(&unit.path)).map(|unit| unit.folder());
        let above = roots.filter(|root| below(root, &entry.known_as).is_some());
        let root = above.max_by_key(|root| root.len()).unwrap_or_default();
        let mut names = HashSet::new();
        let inside =
            [entry].into_iter().chain(units).filter(|it| below(root, &it.known_as).is_some());
        Self { units: inside.filter(|unit| names.insert(&unit.known_as)).cloned().collect() }
    }

    fn has(&self, unit: &Unit) -> bool {
        self.units.iter().any(|own| own.path == unit.path)
    }
}

/// A program for each Makefile that is not in a folder below another's.
fn projects(units: &[Rc<Unit>]) -> Vec<Program> {
    let makefiles: Vec<_> = units.iter().filter(|unit| is_makefile(&unit.path)).collect();
    let is_top = |own: &&&Rc<Unit>| {
        !makefiles
            .iter()
            .any(|it| it.folder() != own.folder() && below(it.folder(), own.folder()).is_some())
    };
    let mut entries: Vec<_> = makefiles.iter().filter(is_top).copied().collect();
    if entries.is_empty() {
        let sources = units.iter().filter(|unit| unit.is_source());
        entries.extend(sources.min_by_key(|unit| (!unit.can_start(), unit.is_named_test())));
    }
    entries.into_iter().map(|entry| Program::project(entry, units)).collect()
}

fn programs_at<'a>(
    entries: impl Iterator<Item = &'a Rc<Unit>>,
    pool: &Pool,
) -> Result<Vec<Program>> {
    entries.map(|entry| Program::at(entry, pool, &Form::Whole)).collect()
}

/// A program for each source, but for those that cannot start and that another uses.
fn possible(units: &[Rc<Unit>], pool: &Pool) -> Result<Vec<Program>> {
    let sources = units.iter().filter(|unit| unit.is_source());
    let mut all = programs_at(sources.clone().filter(|unit| unit.can_start()), pool)?;
    let used: HashSet<_> = all.iter().flat_map(|it| &it.units).map(|unit| &unit.path).collect();
    let unused = programs_at(sources.filter(|unit| !used.contains(&unit.path)), pool)?;
    all.extend(unused);
    let order: HashMap<_, _> =
        units.iter().enumerate().map(|(at, unit)| (&unit.path, at)).collect();
    all.sort_by_key(|program| order.get(&program.entry().path).copied());
    Ok(all)
}

/// The programs that run by themselves, and the files that nothing uses, which will not compile.
fn whole(units: &[Rc<Unit>], pool: &Pool) -> Result<Vec<Program>> {
    let all = possible(units, pool)?;
    let (tests, programs): (Vec<_>, Vec<_>) = all.iter().partition(|it| is_test(it, &all));
    let starts = || programs.iter().filter(|program| program.entry().can_start());
    let mut users = HashMap::<_, Vec<&Program>>::new();
    for user in starts().chain(&tests) {
        user.units[1..].iter().for_each(|unit| users.entry(&unit.path).or_default().push(user));
    }
    let is_part = |program: &Program| {
        let entry = program.entry();
        let is_main = entry.can_start() && entry.module().eq_ignore_ascii_case("main");
        // Of files that use each other, none is known to come first.
        let rules_over = |user: &&Program| {
            !entry.can_start()
                || (!is_main && !user.entry().is_named_test() && !program.has(user.entry()))
        };
        entry.name() == "__init__.py"
            || entry.is_configuration()
            || users.get(&entry.path).is_some_and(|users| users.iter().any(rules_over))
    };
    let mut entries: Vec<Program> =
        programs.iter().filter(|it| !is_part(it)).map(|&it| it.clone()).collect();
    let mains: Vec<_> = entries
        .iter()
        .map(Program::entry)
        .filter(|it| it.module().eq_ignore_ascii_case("main"))
        .cloned()
        .collect();
    let is_in_circle = |program: &Program, main: &Rc<Unit>| {
        let uses_it = |user: &&Program| Rc::ptr_eq(user.entry(), main);
        program.has(main)
            && users.get(&program.entry().path).is_some_and(|it| it.iter().any(uses_it))
    };
    entries.retain(|program| !mains.iter().any(|main| is_in_circle(program, main)));
    Ok(if entries.is_empty() { all } else { entries })
}

/// A name is not enough, since `test.c` is also what people call their only program.
fn is_test(program: &Program, all: &[Program]) -> bool {
    let entry = program.entry();
    let is_tested = |other: &Program| {
        !other.entry().is_named_test()
            && other.entry().can_start()
            && program.units[1..].iter().any(|unit| other.has(unit))
    };
    entry.is_named_test()
        && all.len() > 1
        && (entry.uses_test_framework() || all.iter().any(is_tested))
}

/// The files that define what a driver needs. Those of one folder that each define another part
/// of it are one program.
fn driven(units: &[Rc<Unit>], pool: &Pool, needs: &Needs) -> Result<Vec<Program>> {
    let offers = |unit: &Unit| -> HashSet<String> {
        let is_needed = |name: &&String| name.split("::").any(|part| needs.names.contains(part));
        unit.inventory().defines.iter().filter(is_needed).cloned().collect()
    };
    let answers = |unit: &&Rc<Unit>| {
        unit.family != Family::Build && !unit.uses_test_framework() && !offers(unit).is_empty()
    };
    let mut all = programs_at(units.iter().filter(answers), pool)?;
    let folders: HashSet<_> = all
        .iter()
        .map(Program::entry)
        .filter(|it| !it.is_named_test())
        .map(|it| it.folder().to_owned())
        .collect();
    all.retain(|it| {
        !(it.entry().is_named_test() && it.units.len() > 1 && folders.contains(it.entry().folder()))
    });
    let mut programs = Vec::<Program>::new();
    for (at, program) in all.iter().enumerate() {
        // A header and its source use each other, and then the source stands for both.
        let rules_over = |(other_at, other): (usize, &Program)| {
            let rank = |it: &Program, at| (it.entry().is_source(), usize::MAX - at);
            other_at != at
                && other.has(program.entry())
                && (!program.has(other.entry()) || rank(other, other_at) > rank(program, at))
        };
        if !all.iter().enumerate().any(rules_over) {
            programs.push(program.clone());
        }
    }
    let mut merged = Vec::new();
    for neighbours in programs.chunk_by(|a, b| a.entry().folder() == b.entry().folder()) {
        let mut names = HashSet::new();
        let are_parts = neighbours.iter().all(|program| {
            program.entry().is_built_with(neighbours[0].entry())
                && offers(program.entry()).into_iter().all(|name| names.insert(name))
        });
        if are_parts {
            let mut paths = HashSet::new();
            let units = neighbours.iter().flat_map(|program| &program.units);
            merged.push(Program {
                units: units.filter(|it| paths.insert(&it.path)).cloned().collect(),
            });
        } else {
            merged.extend_from_slice(neighbours);
        }
    }
    Ok(merged)
}
