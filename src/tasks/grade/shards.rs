//! Spreading a class over several jobs, and putting their marks together again.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::class::{self, Class, RESULTS};
use super::names::listed;
use super::{Marks, folder, read_roster};
use crate::base::{Error, Events, Result, files};

/// A shard's copy of the roster, from which `merge` makes the upload.
pub(crate) const SHARD_ROSTER: &str = "shard-roster.csv";

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// Students are dealt out in turn, so that shards are the same size.
    pub(super) fn holds(self, position: usize) -> bool {
        position % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write K/N with K from 1 to N, like 2/8"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// The marks of a whole class, from the folders of all of its shards.
pub(crate) fn merge(folders: &[PathBuf], events: &Events) -> Result<Marks> {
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
    class.students.extend(parts.flat_map(|(_, part)| part.students));
    class.students.sort_by(class::by_id);
    warn_of_mixed_compilers(&class, events);
    let copy = class.roster.is_some().then(|| first.join(SHARD_ROSTER));
    let roster = read_roster(copy.as_deref(), &class.problems, &class.settings)?;
    Ok(Marks { class, roster })
}

fn read_shard(folder: &Path) -> Result<(Shard, Class)> {
    let results = folder.join(RESULTS);
    if folder.is_dir() && !results.exists() {
        return Err(Error::usage(format!("it has no {RESULTS}"))
            .in_file(folder)
            .fix("let `grade --shard` finish there, then merge again"));
    }
    let mut class: Class = class::read_json(&results)?;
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
