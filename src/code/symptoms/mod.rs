//! Reading a failure: what a crash report says in plain words, and which well-known slip a
//! failure bears out. Everything here works on text alone; nothing is built or run.

mod crash;
mod hints;

pub(crate) use crash::{Cause, Crash, Overrun, crash, has_dead_thread};
pub(crate) use hints::{Slip, Symptoms, errors, first_error, hints, slips};

use crate::base::{Source, SourceFile, SourceLine, text};
use crate::code::lexical::{Code, quote};
use crate::code::syntax::Tree;

/// The candidate's file that a tool calls `path`, perhaps with the build folder in front.
pub(crate) fn own_file<'a>(source: &'a Source, path: &str) -> Option<&'a SourceFile> {
    const SYSTEM: [&str; 5] = ["/usr/include/", "/rustc/", "/lib/python", "/lib/gcc/", "../"];
    if SYSTEM.iter().any(|folder| path.contains(folder)) {
        return None;
    }
    let ends_with = |whole: &str, end: &str| {
        whole.strip_suffix(end).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    };
    // Java names a file without its package's folders.
    (source.files.iter().find(|file| ends_with(path, &file.path)))
        .or_else(|| source.files.iter().find(|file| ends_with(&file.path, path)))
}

/// The id of the built-in language that a file's extension stands for.
fn language_of(file: &SourceFile) -> Option<&'static str> {
    match file.extension() {
        "c" => Some("c"),
        "cpp" | "cc" | "cxx" | "c++" | "C" => Some("cpp"),
        "rs" => Some("rust"),
        "py" | "py3" => Some("python"),
        "java" => Some("java"),
        _ => None,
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
