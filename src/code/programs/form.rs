//! What kind of program a problem asks for.

use std::collections::HashSet;

use super::family::Family;
use super::inventory::Inventory;
use crate::base::SourceFile;
use crate::base::files::paths::stem;

/// What a program has to be, which decides how its files are found.
#[derive(Clone, Debug, Default)]
pub(crate) enum Form {
    /// It starts at its own `main`, or at the top of a script.
    #[default]
    Whole,
    /// It is functions or classes that the teacher's driver calls.
    Driven(Needs),
    /// It is the folder of a Makefile.
    Make,
}

/// What a driver expects of a program.
#[derive(Clone, Debug)]
pub(crate) struct Needs {
    /// The names that it mentions and does not define.
    pub(super) names: HashSet<String>,
    /// The language of an answer that is all in headers.
    pub(super) header_language: &'static str,
}

impl Form {
    /// For a driver of these files, with any calls in a file called `calls`. Files that cannot
    /// start anything are a library or data, for a whole program to use.
    pub fn driven(driver: &[SourceFile]) -> Self {
        let family = |file: &SourceFile| Family::of(&file.path);
        let (mut names, mut can_start) = (HashSet::new(), false);
        let is_start =
            |file: &SourceFile| matches!(stem(&file.path), "main" | "__main__" | "calls");
        for file in driver.iter().filter(|file| family(file) != Family::Script || is_start(file)) {
            let Inventory { words, defines, private, mains, .. } = Inventory::of(file);
            can_start |= (family(file).is_script() && is_start(file)) || !mains.is_empty();
            // A header describes what the program is to define.
            let is_own = |word: &String| {
                family(file) != Family::Header && (defines.contains(word) || private.contains(word))
            };
            names.extend(words.into_iter().filter(|word| word != "main" && !is_own(word)));
        }
        let has = |wanted| driver.iter().any(|file| family(file) == wanted);
        let header_language = if has(Family::C) && !has(Family::Cpp) { "c" } else { "cpp" };
        if can_start { Self::Driven(Needs { names, header_language }) } else { Self::Whole }
    }
}
