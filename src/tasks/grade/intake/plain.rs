//! Finding the students where each has a file or a folder named after them.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::clues::Clues;
use super::layout::Label;
use crate::base::files;
use crate::base::files::tree::Item;
use crate::tasks::grade::names::{self, has_extension, split_extension};

/// What a student may hand in by mistake, instead of a program.
const MISTAKES: [&str; 10] =
    ["pdf", "doc", "docx", "odt", "rtf", "txt", "png", "jpg", "jpeg", "exe"];
/// Names that belong inside one student's work, and are no student's own.
const PROJECT_NAMES: [&str; 7] = ["main", "src", "solution", "include", "lib", "test", "tests"];
const NOTES: [&str; 6] = ["readme", "license", "licence", "roster", "notes", "cmakelists"];

/// Each name at the top, and whether it is a folder.
pub(super) type Top<'a> = BTreeMap<&'a str, bool>;

pub(super) fn top(items: &[Item]) -> Top<'_> {
    let names = items.iter().map(|item| (item.split().0, item.is_in_folder()));
    names.filter(|(name, _)| !files::is_litter(name)).collect()
}

/// Whether these are several students' names, rather than the parts of one student's work.
pub(super) fn looks_like_class(top: &Top<'_>, clues: &Clues<'_>) -> bool {
    let work = top.iter().filter(|&(name, &is_folder)| is_folder || clues.is_work(name));
    let stems: HashSet<_> = work.map(|(name, _)| split_extension(name).0.to_lowercase()).collect();
    let is_part = |stem: &&String| PROJECT_NAMES.contains(&stem.as_str()) || clues.is_problem(stem);
    stems.len() > 1 && stems.iter().filter(is_part).count() * 3 < stems.len()
}

/// Whether each name is a folder for one problem, to be searched for students in turn.
pub(super) fn is_by_problem(top: &Top<'_>, clues: &Clues<'_>) -> bool {
    let mut folders = top.iter().filter(|&(_, &is_folder)| is_folder).peekable();
    folders.peek().is_some()
        && folders.all(|(name, _)| clues.is_problem(name))
        && !top.keys().any(|name| clues.is_work(name))
}

/// The label of each name that is a student's.
pub(super) fn labels(top: &Top<'_>, clues: &Clues<'_>) -> HashMap<String, Label> {
    let folders = top.values().filter(|&&is_folder| is_folder).count();
    let works = top.keys().filter(|name| clues.is_work(name)).count();
    let tagged = top.keys().filter(|name| without_problem(name, clues).is_some()).count();
    let owner = |name: &str, is_folder: bool| {
        let stem = if is_folder { name } else { stem(name) };
        // One `student_1915` among many is a student's number, and not the problem's.
        let short = without_problem(stem, clues).filter(|_| tagged * 2 > top.len());
        short.unwrap_or_else(|| stem.to_owned())
    };
    let is_student = |name: &str, is_folder: bool| {
        let is_note = NOTES.contains(&stem(name).to_lowercase().as_str());
        let is_mistake = works > folders && has_extension(name, &MISTAKES) && !is_note;
        is_folder || clues.is_work(name) || is_mistake
    };
    let students: HashSet<_> = top
        .iter()
        .filter(|&(name, &is_folder)| is_student(name, is_folder))
        .map(|(name, &is_folder)| owner(name, is_folder))
        .collect();
    let label = |(&name, &is_folder): (&&str, &bool)| {
        let id = students.get(&owner(name, is_folder))?.clone();
        // A folder's name is kept only where it says which problem is inside.
        let file = if is_folder && id == name { String::new() } else { name.to_owned() };
        Some((name.to_owned(), Label { name: id.clone(), id, file, ..Label::default() }))
    };
    top.iter().filter_map(label).collect()
}

/// `alice (1).cpp.txt` and `alice.tar.gz` as `alice`.
pub(super) fn stem(name: &str) -> &str {
    let (mut stem, _) = split_extension(name);
    if has_extension(name, &["txt", "gz", "xz", "bz2"]) && split_extension(stem).1.len() <= 5 {
        stem = split_extension(stem).0;
    }
    names::split_copy_number(stem).map_or(stem, |(original, _)| original)
}

/// `alice_1915` as `alice`.
fn without_problem(stem: &str, clues: &Clues<'_>) -> Option<String> {
    const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];
    let found = clues.problems.iter().find_map(|problem| names::find_name(stem, problem))?;
    let sides =
        [&stem[..found.start], &stem[found.end..]].map(|side| side.trim_matches(SEPARATORS));
    let rest: Vec<_> = sides.into_iter().filter(|side| !side.is_empty()).collect();
    (!rest.is_empty()).then(|| rest.join("_"))
}
