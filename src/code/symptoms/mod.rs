//! Reading a failure: what a crash report says in plain words, and which well-known slip a
//! failure bears out. Everything here works on text alone; nothing is built or run.

mod crash;
mod hints;

pub(crate) use crash::{Cause, Crash, Overrun, crash, has_dead_thread};
pub(crate) use hints::{Slip, Symptoms, errors, first_error, hints, slips};

use crate::base::files::paths;
use crate::base::{Source, SourceFile, SourceLine, text};
use crate::code::lexical::{Code, quote};
use crate::code::syntax::{Language, Tree};

/// The candidate's file that a tool calls `path`, perhaps with the build folder in front.
pub(crate) fn own_file<'a>(source: &'a Source, path: &str) -> Option<&'a SourceFile> {
    const SYSTEM: [&str; 4] = ["/usr/include/", "/rustc/", "/lib/python", "/lib/gcc/"];
    let path = paths::join("", path).filter(|_| !SYSTEM.iter().any(|it| path.contains(it)))?;
    let named = source.files.iter().filter(|file| paths::ends_with(&path, &file.path));
    // Java names a file without its package's folders.
    (named.max_by_key(|file| file.path.len()))
        .or_else(|| source.files.iter().find(|file| paths::ends_with(&file.path, &path)))
}
fn language_of(file: &SourceFile) -> Option<&'static str> {
    // To GCC a `.C` file is C++, whose grammar reads C too.
    if file.extension() == "C" {
        Some("cpp")
    } else {
        Language::of_file(&file.path).map(Language::id)
    }
}

fn tree_of(file: &SourceFile) -> Option<Tree> {
    Tree::parse(file, language_of(file)?)
}

/// `line 36`, with the file's name if the program has several.
pub(crate) fn line_name(source: &Source, place: &SourceLine) -> String {
    match source.files.len() {
        1 => format!("line {}", place.line),
        _ => format!("line {} of {}", place.line, text::visible(&place.file)),
    }
}

#[cfg(test)]
fn program(path: &str, text: &str) -> Source {
    Source::new(path, vec![SourceFile::new(path, text)])
}
