//! Putting the marks of a class's shards together again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::adjustments::Adjustments;
use super::class::Class;
use super::earlier::Earlier;
use super::lookup::Lookup;
use super::marks::{self, Marks};
use super::names::listed;
use super::shard::Shard;
use super::stored::{self, RESULTS};
use super::{folder, student};
use crate::base::{Error, Events, Result, files};

/// A shard's copy of the roster, from which `merge` makes the upload.
pub(crate) const SHARD_ROSTER: &str = "shard-roster.csv";

/// The marks of a whole class, from the folders of all of its shards and the adjustments in `out`.
pub(crate) fn merge(
    folders: &[PathBuf],
    out: &Path,
    earlier: Option<&Earlier>,
    events: &Events,
) -> Result<Marks> {
    let mut parts = BTreeMap::<usize, (&Path, Class)>::new();
    for folder in folders {
        let (shard, class) = read_shard(folder)?;
        if let Some((first, other)) = parts.values().next() {
            require_match(&class, other, first).map_err(|error| error.in_file(folder))?;
        }
        if let Some((twin, _)) = parts.insert(shard.index, (folder, class)) {
            return Err(Error::usage(format!("it is shard {shard}, and so is {}", twin.display()))
                .in_file(folder)
                .fix("name each shard once"));
        }
    }
    let present: BTreeSet<_> = parts.keys().copied().collect();
    let mut parts = parts.into_values();
    let (first, mut class) = parts.next().ok_or_else(|| Error::usage("no shard was named"))?;
    require_all(&present, class.shard.take().map_or(0, |shard| shard.count))?;
    let assignment = class.settings.assignment.as_deref();
    earlier.iter().try_for_each(|it| it.require_same_assignment(assignment, out, events))?;
    class.students.extend(parts.flat_map(|(_, part)| part.students));
    class.students.sort_by(student::by_id);
    warn_of_mixed_compilers(&class, events);
    let copy = class.roster.is_some().then(|| first.join(SHARD_ROSTER));
    let roster = marks::read_roster(copy.as_deref(), &class.problems, &class.settings)?;
    let adjustments = Adjustments::read(out, &Lookup::new(&class.students), &class.problems)?;
    adjustments.apply(&mut class.students, earlier, events);
    Ok(Marks::new(class, roster, earlier))
}

fn read_shard(folder: &Path) -> Result<(Shard, Class)> {
    let results = folder.join(RESULTS);
    if folder.is_dir() && !results.exists() {
        return Err(Error::usage(format!("it has no {RESULTS}"))
            .in_file(folder)
            .fix("let `grade --shard` finish there, then merge again"));
    }
    let mut class: Class = stored::read_json(&results)?;
    let shard = class.shard.filter(|shard| (1..=shard.count).contains(&shard.index));
    let shard = shard.ok_or_else(|| {
        Error::usage("it is not a shard").in_file(folder).fix("name folders made with --shard")
    })?;
    for student in &mut class.students {
        for (path, file) in student.sources(class.problems.len()) {
            file.bytes = files::read(&folder::inside(folder, &path)?, files::MAX_TEXT)?.into();
        }
    }
    Ok((shard, class))
}

fn require_match(one: &Class, other: &Class, other_folder: &Path) -> Result<()> {
    let count = |class: &Class| class.shard.map(|shard| shard.count);
    let differences = [
        (count(one) != count(other), "the number of shards"),
        (one.kibitzer != other.kibitzer, "the version of kibitzer"),
        (one.problems != other.problems, "the problems, their cases or their weights"),
        (one.settings != other.settings, "the options"),
        (one.deadline != other.deadline, "the deadline, the extensions or the late penalty"),
        (one.isolation != other.isolation, "the isolation"),
        (one.submissions_digest != other.submissions_digest, "the submissions or the roster"),
    ];
    match differences.into_iter().find(|&(differs, _)| differs) {
        Some((_, what)) => {
            Err(Error::usage(format!("it differs from {} in {what}", other_folder.display()))
                .fix("grade every shard from the same files with the same options"))
        }
        None => Ok(()),
    }
}

fn require_all(present: &BTreeSet<usize>, count: usize) -> Result<()> {
    if present.len() == count {
        return Ok(());
    }
    let missing = (1..=count).filter(|index| !present.contains(index)).take(1000);
    let missing = listed(missing.map(|index| Shard { index, count }.to_string()));
    Err(Error::usage(format!("shards are missing: {missing}"))
        .fix("grade them, and name their folders too"))
}

fn warn_of_mixed_compilers(class: &Class, events: &Events) {
    let mut compilers = BTreeMap::<_, BTreeSet<_>>::new();
    for result in class.attempts().map(|attempt| &attempt.result) {
        if let Some((language, compiler)) = result.language.as_ref().zip(result.compiler.as_ref()) {
            compilers.entry(language).or_default().insert(compiler);
        }
    }
    for (language, versions) in compilers.into_iter().filter(|(_, versions)| versions.len() > 1) {
        events.warn(format!("the shards built {language} differently: {}", listed(versions)));
    }
}
