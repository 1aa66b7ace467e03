//! Downloads that would pass for a file or folder per student, and are something else.

use std::collections::{BTreeMap, HashSet};

use regex::regex;

use super::clues::Clues;
use super::layout::Layout;
use super::plain::{Top, stem};
use crate::base::text::listed;
use crate::base::{Error, Result};

const ANYWAY: &str = "If these really are the students' names, say so with --layout plain";

/// Refuses the names at the top of a download, if they are not one for each student.
pub(super) fn require_students(top: &Top<'_>, clues: &Clues<'_>) -> Result<()> {
    let work = top.iter().filter(|&(name, &is_folder)| is_folder || clues.is_work(name));
    let names: Vec<_> = work.map(|(&name, _)| name).collect();
    let found = mixed(&names)
        .or_else(|| numbered(top))
        .or_else(|| attempts(&names))
        .or_else(|| named_after_the_task(&names, clues));
    match found {
        Some((cause, fix)) => Err(Error::usage(cause).fix(format!("{fix}. {ANYWAY}"))),
        None => Ok(()),
    }
}

/// What is wrong, and what to do.
type Objection = (String, &'static str);

fn mixed(names: &[&str]) -> Option<Objection> {
    [Layout::Moodle, Layout::Blackboard, Layout::Brightspace].into_iter().find_map(|layout| {
        let name = names.iter().find(|name| layout.label(name).is_some())?;
        let cause =
            format!("`{name}` is named as in {layout}, but most of what is beside it is not");
        Some((cause, "keep the download apart from other files"))
    })
}

fn numbered(top: &Top<'_>) -> Option<Objection> {
    let cause = "it is an export from Gradescope, whose folders are not named after students";
    let fix = "name each folder after its student, as submission_metadata.yml lists them";
    top.contains_key("submission_metadata.yml").then(|| (cause.to_owned(), fix))
}

/// Names that differ only in a date are one student's attempts, in a layout that is not known.
fn attempts(names: &[&str]) -> Option<Objection> {
    let stamp = regex!(
        r"(?x)
        (?i)(?:20[0-9]{2}[-_.][0-9]{2}[-_.][0-9]{2}|[0-9]{1,2}[-_.][0-9]{1,2}[-_.]20[0-9]{2}
        |20[0-9]{2}[01][0-9][0-3][0-9][-_T][0-9]{4}|\p{L}{3,}\ [0-9]{1,2},\ 20[0-9]{2}
        |[0-9]{1,2}\.?\ \p{L}{3,}\ 20[0-9]{2}|attempt[-_\ ]?[0-9]).*"
    );
    let mut seen = BTreeMap::new();
    names.iter().find_map(|&name| {
        let found = stamp.find(stem(name))?;
        let who = &name[..found.start()];
        let (earlier, when) = seen.insert(who, (name, found.as_str()))?;
        // A title and a deadline that every name starts with are not a student.
        let is_everyones = names.iter().all(|other| other.starts_with(who));
        let cause = format!("`{earlier}` and `{name}` seem to be attempts by one student");
        (when != found.as_str() && !is_everyones)
            .then_some((cause, "keep one file or folder for each student, named after them"))
    })
}

/// Google Classroom keeps everyone's files in one folder, under the names that they gave them.
fn named_after_the_task(names: &[&str], clues: &Clues<'_>) -> Option<Objection> {
    let generic = regex!(
        r"(?i)^(?:main|src|source|include|solution|program|code|untitled|homework|hw|assignment|lab|task|exercise)[-_ ]?[0-9]{0,2}$"
    );
    let mut copies = BTreeMap::<_, Vec<_>>::new();
    names.iter().for_each(|&name| copies.entry(stem(name).to_lowercase()).or_default().push(name));
    let is_generic = |stem: &str| generic.is_match(stem) || clues.is_problem(stem);
    let has_copies = |names: &[&str]| names.iter().any(|name| name.contains('('));
    let shared = copies.iter().filter(|(stem, own)| {
        let is_most = own.len() > 2 && own.len() * 2 > names.len();
        has_copies(own) && own.len() > 1 && (is_generic(stem) || is_most)
    });
    let mut suspects: Vec<_> = shared.flat_map(|(_, names)| names).collect();
    let generics: HashSet<_> = copies.keys().filter(|stem| is_generic(stem)).collect();
    if generics.len() > 1 && generics.len() * 2 > copies.len() {
        suspects = names.iter().collect();
    }
    let cause = format!("{} do not say whose work they are", listed(&suspects));
    (!suspects.is_empty())
        .then_some((cause, "put each student's work in a folder named after them"))
}
