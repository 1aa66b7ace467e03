//! Sifting what one student handed in, down to the sources.

use std::collections::{BTreeSet, HashSet};

use super::family::Family;
use super::unit::MAX_SOURCE;
use crate::base::files::archive::{self, Bounds, Kind, Minute};
use crate::base::files::paths::{file_name, has_extension, split_extension};
use crate::base::files::tree::{Item, Tree};
use crate::base::{ByteSize, Error, Result, SourceFile, check_interrupt, encoding, files, text};

const MAX_NESTING: usize = 5;
/// The most that one student's sources may hold together.
const SOURCE_BOUNDS: Bounds = Bounds { entries: 300, size: ByteSize::mib(16) };
/// In bytes. A source has to fit on the teacher's disk, below the folder for the marks.
const MAX_NAME: usize = 255;
const MAX_PATH: usize = 1024;
const MAX_LOGGED: usize = 40;

const OTHER_ARCHIVES: [&str; 7] = ["rar", "7z", "tar", "tgz", "gz", "xz", "bz2"];
/// What tools leave in a project. Some of it holds sources, with a `main` of their own.
const BY_PRODUCTS: [&str; 5] = ["CMakeFiles", "node_modules", "venv", "site-packages", "target"];

/// Where documentation tools put pages, whose scripts are nobody's program.
const GENERATED_PAGES: [&str; 6] = ["html", "doc", "docs", "javadoc", "htmlcov", "coverage"];

pub(crate) fn is_archive(name: &str) -> bool {
    has_extension(name, &["zip"]) || has_extension(name, &OTHER_ARCHIVES)
}

/// Which files can be part of a program.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    /// Whether a file of this name is in a known language.
    pub is_source: &'a dyn Fn(&str) -> bool,
    /// Whether Makefiles are run.
    pub has_makefiles: bool,
}

impl Wanted<'_> {
    /// Notepad saves `main.cpp` as `main.cpp.txt`.
    pub fn without_txt(self, name: &str) -> &str {
        let (stem, _) = split_extension(name);
        if has_extension(name, &["txt"]) && self.covers(stem) { stem } else { name }
    }

    fn covers(self, name: &str) -> bool {
        match Family::of(name) {
            Family::Header => true,
            Family::Build => self.has_makefiles,
            _ => (self.is_source)(name),
        }
    }
}

/// What was found in one student's files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    /// Sources and headers. A path runs through the zips that held it: `work.zip/main.c`.
    pub files: Vec<Sifted>,
    /// Files that are neither sources nor litter.
    pub skipped: Vec<String>,
    /// Archives of kinds that cannot be opened, and may hold work.
    pub unopened: Vec<String>,
    /// Why a source or a zip could not be read.
    pub obstacles: Vec<String>,
    pub repairs: Vec<String>,
}

/// A source or a header, decoded.
#[derive(Clone, Debug)]
pub(crate) struct Sifted {
    pub file: SourceFile,
    /// Later uploads have higher numbers, where the course system says.
    pub upload: u64,
    pub saved: Option<Minute>,
}

impl Work {
    /// A zip can hold a name twice, or as both a file and a folder. A disk cannot.
    pub fn drop_clashes(&mut self) {
        let folders = |path: &str| -> Vec<_> {
            path.match_indices('/').map(|(end, _)| path[..end].to_owned()).collect()
        };
        let mut taken: HashSet<_> = self.files.iter().flat_map(|f| folders(&f.file.path)).collect();
        for clash in self.files.extract_if(.., |file| !taken.insert(file.file.path.clone())) {
            self.repairs.push(format!("skipped a second `{}`", clash.file.path));
        }
    }
}

/// Reads one student's sources. Whatever is wrong with a file is noted, and stops nobody else.
pub(crate) struct Sieve<'a> {
    wanted: Wanted<'a>,
    work: Work,
    log: BTreeSet<String>,
    zip_bounds: Bounds,
    zips_left: Bounds,
    source_size: ByteSize,
    upload: u64,
}

impl<'a> Sieve<'a> {
    /// The most that one student's zips may hold together in a download, however they are nested.
    pub const DOWNLOAD: Bounds = Bounds { entries: 100_000, size: ByteSize::mib(512) };

    pub fn new(wanted: Wanted<'a>, zip_bounds: Bounds) -> Self {
        let (work, log, source_size) = (Work::default(), BTreeSet::new(), ByteSize(0));
        Self { wanted, work, log, zip_bounds, zips_left: zip_bounds, source_size, upload: 0 }
    }

    /// Takes in an item of the student's upload of this number. Only Ctrl-C is an error.
    pub fn add(&mut self, tree: &mut Tree, item: &Item, upload: u64) -> Result<()> {
        self.upload = upload;
        self.sift(tree, item, "", 0)
    }

    pub fn finish(self) -> Work {
        let Self { mut work, log, .. } = self;
        let unlogged = log.len().saturating_sub(MAX_LOGGED);
        work.repairs = log.into_iter().take(MAX_LOGGED).collect();
        work.repairs.extend((unlogged > 0).then(|| format!("and {unlogged} more like these")));
        work.files.sort_by(|a, b| natord::compare(&a.file.path, &b.file.path));
        work
    }

    /// `within` is empty, or the path of the enclosing zip and a slash.
    fn sift(&mut self, tree: &mut Tree, item: &Item, within: &str, nesting: usize) -> Result<()> {
        check_interrupt()?;
        if self.is_full() {
            return Ok(());
        }
        let path = format!("{within}{}", item.path);
        if let Some(litter) = litter_in(&path) {
            self.log.insert(format!("skipped `{litter}`, which a tool left behind"));
            return Ok(());
        }
        if let Some(encoding) = item.name_encoding {
            self.log.insert(format!("read file names as {encoding}"));
        }
        if let Err(error) = self.take(tree, item, &path, nesting) {
            check_interrupt()?;
            let path = if path.is_empty() { "." } else { &path };
            self.work.obstacles.push(error.in_file(text::clip(path, 120)).headline());
        }
        Ok(())
    }

    fn take(&mut self, tree: &mut Tree, item: &Item, path: &str, nesting: usize) -> Result<()> {
        let is_wanted = self.wanted.covers(self.wanted.without_txt(path));
        match item.kind {
            Kind::Folder if item.is_unlisted() => return Err(Error::usage("it cannot be listed")),
            Kind::Folder => {}
            Kind::Link => {
                let target = encoding::decode(&tree.read(item, ByteSize::kib(4))?);
                let is_work = is_wanted || is_archive(path) || path.is_empty();
                if is_work && (path.is_empty() || archive::follow(path, &target).is_none()) {
                    return Err(Error::usage("it is a link that leaves the folder"));
                }
                self.skip(path, "a link");
            }
            Kind::File if is_wanted => {
                self.take_source(item, path, &tree.read(item, MAX_SOURCE)?)?
            }
            Kind::File if has_extension(path, &["zip"]) => self.unzip(tree, item, path, nesting)?,
            Kind::File if is_archive(path) => {
                self.work.unopened.push(path.to_owned());
                self.skip(path, "an archive other than a zip");
            }
            Kind::File => self.skip(path, "not a source"),
        }
        Ok(())
    }

    fn skip(&mut self, path: &str, what: &str) {
        self.log.insert(format!("skipped `{path}`, which is {what}"));
        self.work.skipped.push(path.to_owned());
    }

    fn unzip(&mut self, tree: &mut Tree, item: &Item, path: &str, nesting: usize) -> Result<()> {
        if nesting == MAX_NESTING {
            return Err(Error::usage(format!("zips are nested more than {MAX_NESTING} deep")));
        }
        let (mut inner, items) =
            Tree::of_zip(tree.read(item, self.zip_bounds.size)?, path, self.zip_bounds)?;
        let size = items.iter().fold(ByteSize(0), |total, item| total + item.size);
        let entries = self.zips_left.entries.checked_sub(items.len());
        let Some((entries, size)) = entries.zip(self.zips_left.size.0.checked_sub(size.0)) else {
            return Err(past(self.zip_bounds, "zips"));
        };
        self.zips_left = Bounds { entries, size: ByteSize(size) };
        self.log.insert(format!("unpacked `{path}`"));
        let within = format!("{path}/");
        items.iter().try_for_each(|item| self.sift(&mut inner, item, &within, nesting + 1))
    }

    fn take_source(&mut self, item: &Item, path: &str, bytes: &[u8]) -> Result<()> {
        self.source_size = self.source_size + ByteSize(bytes.len() as u64);
        if path.len() > MAX_PATH || path.split('/').any(|name| name.len() > MAX_NAME) {
            return Err(Error::usage("its name is too long"));
        }
        if encoding::is_binary(bytes) {
            self.skip(path, "not text");
        } else {
            let name = self.wanted.without_txt(path);
            if name != path {
                self.log.insert(format!("took `{path}` for `{}`", file_name(name)));
            }
            let encoding = encoding::detect(bytes);
            if encoding != encoding_rs::UTF_8 {
                self.log.insert(format!("converted `{path}` from {}", encoding.name()));
            }
            let file = files::source::decoded(name, bytes);
            self.work.files.push(Sifted { file, upload: self.upload, saved: item.saved() });
        }
        if self.is_full() { Err(past(SOURCE_BOUNDS, "sources")) } else { Ok(()) }
    }

    fn is_full(&self) -> bool {
        self.source_size > SOURCE_BOUNDS.size
            || self.work.files.len() > SOURCE_BOUNDS.entries
            || self.work.obstacles.len() > MAX_LOGGED
    }
}

fn past(bounds: Bounds, what: &str) -> Error {
    let (files, size) = (text::thousands(bounds.entries), bounds.size);
    Error::usage(format!("with it, the student's {what} pass the limit of {files} files or {size}"))
}

/// The start of `path`, up to the first part of it that is litter.
fn litter_in(path: &str) -> Option<&str> {
    let mut end = 0;
    path.split('/').find_map(|part| {
        end += part.len() + 1;
        let is_by_product = BY_PRODUCTS.contains(&part)
            || (GENERATED_PAGES.contains(&part) && has_extension(path, &["js"]))
            || ["cmake-build-", "tempCodeRunnerFile.", "~$"].iter().any(|s| part.starts_with(s));
        (files::is_litter(part) || is_by_product).then(|| &path[..end - 1])
    })
}
