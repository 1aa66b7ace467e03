//! The one program among the files that one person handed in.

use std::path::Path;

use super::entries::Program;
use super::form::Form;
use super::pool::Pool;
use super::sieve::{Sieve, Wanted};
use super::unit::Unit;
use crate::base::files::archive::Bounds;
use crate::base::files::paths::ends_with;
use crate::base::files::tree::{Item, Tree};
use crate::base::text::{listed, only};
use crate::base::{ByteSize, Error, Result, Source};

/// A server opens many uploads at once, so their zips may hold less than those in a download.
const ZIP_BOUNDS: Bounds = Bounds { entries: 5000, size: ByteSize::mib(32) };

/// A program, and what was skipped or changed on the way to it.
#[derive(Debug)]
pub(crate) struct Upload {
    pub source: Source,
    pub repairs: Vec<String>,
    /// The path of its entry among all the files.
    entry: String,
}

/// Opens the zips among `files`, and finds the program. `entry` is the end of its main file's path.
/// Errors are written for the person who uploaded them.
pub(crate) fn from_upload(
    files: Vec<(String, Vec<u8>)>,
    form: &Form,
    entry: Option<&str>,
    is_source: &dyn Fn(&str) -> bool,
) -> Result<Upload> {
    only_program(Tree::of_files(files), form, entry, is_source)
}

/// The program in a folder that holds one person's work, found as `grade` would find it.
pub(crate) fn from_folder(
    folder: &Path,
    form: &Form,
    is_source: &dyn Fn(&str) -> bool,
) -> Result<Source> {
    let found = only_program(Tree::open(folder, Path::new(""))?, form, None, is_source)?;
    Ok(Source { name: folder.join(found.entry).to_string_lossy().into_owned(), ..found.source })
}

fn only_program(
    (mut tree, items): (Tree, Vec<Item>),
    form: &Form,
    entry: Option<&str>,
    is_source: &dyn Fn(&str) -> bool,
) -> Result<Upload> {
    let mut sieve =
        Sieve::new(Wanted { is_source, has_makefiles: matches!(form, Form::Make) }, ZIP_BOUNDS);
    items.iter().try_for_each(|item| sieve.add(&mut tree, item, 0))?;
    let mut work = sieve.finish();
    work.drop_clashes();
    if !work.obstacles.is_empty() {
        return Err(
            Error::usage(work.obstacles.join("; ")).fix("hand in only the program's sources")
        );
    }
    let pool =
        Pool::of(work.files.iter().map(|it| Unit::new(it.file.clone(), it.file.path.clone())));
    let all = match entry {
        Some(entry) => {
            let exact = pool.units().iter().find(|unit| unit.path == entry);
            let alike = || only(pool.units().iter().filter(|unit| ends_with(&unit.path, entry)));
            let unit = exact.or_else(alike).ok_or_else(|| {
                Error::usage(format!("`{entry}` is not one of the sources"))
                    .fix(format!("choose from {}", listed(pool.units().iter().map(|it| &it.path))))
            })?;
            vec![Program::at(unit, &pool, form)?]
        }
        None => Program::all(pool.units(), &pool, form)?,
    };
    let mut programs = Vec::from_iter(&all);
    Program::narrow(&mut programs, form);
    match programs[..] {
        [program] => Ok(Upload {
            source: program.source(form, &mut work.repairs),
            repairs: work.repairs,
            entry: program.entry().path.clone(),
        }),
        [] if !work.unopened.is_empty() => {
            Err(Error::usage(format!("only zips can be opened, not {}", listed(&work.unopened)))
                .fix("hand in a zip, or the sources themselves"))
        }
        [] => Err(Error::usage("there is no source file in a known language")
            .fix("hand in the program's source, such as main.c or main.py")),
        _ => {
            let entries = listed(programs.iter().map(|program| &program.entry().path));
            Err(Error::usage(format!("there are several programs: {entries}"))
                .fix("hand in only the one that is to be judged"))
        }
    }
}
