//! Reading the programs that a user names by their paths.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::entries::Program;
use super::family::{Family, is_makefile};
use super::form::Form;
use super::pool::{Folders, Pool, home};
use super::unit::Unit;
use crate::base::files::paths::join;
use crate::base::files::source::{files_below, read_file, read_folder};
use crate::base::{IoContext, Result, Source, check_interrupt, encoding};

/// Reads a file with what it uses, or a folder as one program.
pub(crate) fn read(path: &Path, name: impl Into<String>, form: &Form) -> Result<Source> {
    let source = match form {
        Form::Make if path.is_dir() => project(path)?,
        _ if path.is_dir() => whole_folder(path)?,
        _ => Reader::new(form).file(path)?,
    };
    Ok(Source { name: name.into(), ..source })
}

/// Reads many programs, and lists each folder once. A source is named by the path that led to it.
pub(crate) struct Reader<'a> {
    form: &'a Form,
    pool: Pool,
}

impl<'a> Reader<'a> {
    pub fn new(form: &'a Form) -> Self {
        Self { form, pool: Pool::Disk(Folders::default()) }
    }

    /// The program that starts at a file.
    pub fn file(&self, path: &Path) -> Result<Source> {
        let entry = self.unit(path)?;
        let folders =
            || [entry.folder(), home(&entry)].map(|it| Path::new("/").join(it)).into_iter();
        let has_makefile = |folder: &PathBuf| {
            let mut files = folder.read_dir().into_iter().flatten().flatten();
            files.any(|file| is_makefile(&file.file_name().to_string_lossy()))
        };
        let made_in =
            matches!(self.form, Form::Make).then(|| folders().find(has_makefile)).flatten();
        let source = match made_in {
            Some(folder) => project(&folder)?,
            None => Program::at(&entry, &self.pool, self.form)?.source(self.form, &mut Vec::new()),
        };
        Ok(named(source, path))
    }

    /// Every program below a folder. `is_program` is asked about each file on its own.
    pub fn below(
        &self,
        folder: &Path,
        is_program: impl Fn(&Source) -> bool,
    ) -> Result<Vec<Source>> {
        let mut paths = files_below(folder)?;
        let mut sources = Vec::new();
        if matches!(self.form, Form::Make) {
            let makefiles = paths.iter().filter(|path| is_makefile(&path.to_string_lossy()));
            let roots: Vec<_> =
                makefiles.filter_map(|path| Some(path.parent()?.to_owned())).collect();
            for root in &roots {
                if !roots.iter().any(|other| other != root && root.starts_with(other)) {
                    sources.push(named(project(root)?, root));
                }
            }
            sources.dedup();
            paths.retain(|path| !roots.iter().any(|root| path.starts_with(root)));
        }
        let (mut units, mut places) = (Vec::new(), HashMap::new());
        for path in &paths {
            check_interrupt()?;
            let unit = self.unit(path)?;
            if unit.family == Family::Header
                || is_program(&Source::new("", vec![unit.file().clone()]))
            {
                places.insert(unit.path.clone(), path);
                units.push(unit);
            }
        }
        for program in Program::all(&units, &self.pool, self.form)? {
            let source = program.source(self.form, &mut Vec::new());
            sources.push(named(source, places[&program.entry().path]));
        }
        Ok(sources)
    }

    /// The file at `path`. Unlike its neighbours it may be a link, or large, and it must be there.
    fn unit(&self, path: &Path) -> Result<Rc<Unit>> {
        let mut file = read_file(path)?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new(".")).canonicalize().reading(path)?;
        file.path = join(&folder.to_string_lossy(), &file.path).unwrap_or_default();
        let listed = if let Pool::Disk(disk) = &self.pool { disk.unit(&file.path) } else { None };
        let unit = listed.unwrap_or_else(|| Unit::on_disk(file.path.clone()).into());
        unit.hold(file);
        Ok(unit)
    }
}

fn named(source: Source, path: &Path) -> Source {
    Source { name: path.to_string_lossy().into_owned(), ..source }
}

/// Every file of a folder, data and scripts too. If several have a `main` and only one starts a
/// program, the others are tests, and are left out.
fn whole_folder(folder: &Path) -> Result<Source> {
    let files = read_folder(folder)?;
    let compiled = files.iter().filter(|file| !Family::of(&file.path).is_script());
    let pool = Pool::of(compiled.map(|file| Unit::new(file.clone(), file.path.clone())));
    let mut source = Source::new("", files);
    let has_own_build = source.file("build").or(source.file("run")).is_some();
    let mains: Vec<_> = pool.units().iter().filter(|unit| unit.can_start()).collect();
    if mains.len() > 1 && !has_own_build {
        let mut programs = Program::all(pool.units(), &pool, &Form::Whole)?;
        programs.retain(|program| program.entry().can_start());
        if let [program] = &programs[..] {
            source.files.retain(|file| mains.iter().all(|unit| unit.path != file.path));
            let own = program.files_from("", &Form::Whole, &mut Vec::new());
            source = own.into_iter().fold(source, |source, file| source.with_file(file));
            source.entry = Some(program.entry().path.clone());
        }
    }
    Ok(source)
}

/// A Makefile's folder without what was built in it, which `make` would take to be up to date.
fn project(folder: &Path) -> Result<Source> {
    let mut files = read_folder(folder)?;
    files.retain(|file| !encoding::is_binary(&file.bytes));
    let pool = Pool::of(files.iter().map(|file| Unit::new(file.clone(), file.path.clone())));
    let sources = pool.units().iter().filter(|it| it.is_source() && it.family != Family::Script);
    let start = sources.min_by_key(|unit| (unit.is_named_test(), !unit.can_start()));
    Ok(Source { entry: start.map(|unit| unit.path.clone()), ..Source::new("", files) })
}
