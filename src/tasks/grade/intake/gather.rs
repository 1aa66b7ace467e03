//! Sifting what one student handed in, down to the sources.

use std::collections::BTreeSet;

use super::tree::{Item, Tree};
use super::{Bundle, Clues, HandIn, HandedFile};
use crate::base::files::archive::{self, Bounds, Kind};
use crate::base::{ByteSize, Error, Result, files, text};
use crate::tasks::grade::names::{file_name, has_extension, split_extension};

/// The most that one student's zips may hold together, however they are nested.
const ZIP_BOUNDS: Bounds = Bounds { entries: 100_000, size: ByteSize::mib(512) };
const MAX_NESTING: usize = 5;
const MAX_SOURCE: ByteSize = ByteSize::mib(4);
/// The most that one student's sources may hold together.
const SOURCE_BOUNDS: Bounds = Bounds { entries: 300, size: ByteSize::mib(16) };
/// In bytes. A source has to fit on the teacher's disk, below the folder for the marks.
const MAX_NAME: usize = 255;
const MAX_PATH: usize = 1024;
const MAX_LOGGED: usize = 40;

const HEADERS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inc", "inl", "tpp"];
const OTHER_ARCHIVES: [&str; 7] = ["rar", "7z", "tar", "tgz", "gz", "xz", "bz2"];
/// What tools leave in a project. Some of it holds sources, with a `main` of their own.
const BY_PRODUCTS: [&str; 5] = ["CMakeFiles", "node_modules", "venv", "site-packages", "target"];

pub(super) fn is_archive(name: &str) -> bool {
    has_extension(name, &["zip"]) || has_extension(name, &OTHER_ARCHIVES)
}

/// Notepad saves `main.cpp` as `main.cpp.txt`.
pub(super) fn without_txt<'a>(name: &'a str, clues: &Clues<'_>) -> &'a str {
    let (stem, _) = split_extension(name);
    if has_extension(name, &["txt"]) && is_source(stem, clues) { stem } else { name }
}

fn is_source(name: &str, clues: &Clues<'_>) -> bool {
    has_extension(name, &HEADERS) || (clues.language)(name).is_some()
}

/// Reads a student's sources. Whatever goes wrong is noted, and stops nobody else.
pub(super) fn gather(tree: &mut Tree, bundle: Bundle, clues: &Clues<'_>) -> HandIn {
    let late = bundle.uploads.iter().any(|upload| upload.label.late);
    let mut sieve = Sieve {
        clues,
        hand_in: HandIn { id: bundle.id, name: bundle.name, late, ..HandIn::default() },
        log: BTreeSet::new(),
        zips_left: ZIP_BOUNDS,
        source_size: ByteSize(0),
        upload: 0,
    };
    for upload in &bundle.uploads {
        sieve.upload = upload.label.upload;
        sieve.sift(tree, &upload.item, "", 0);
    }
    let Sieve { mut hand_in, log, .. } = sieve;
    let unlogged = log.len().saturating_sub(MAX_LOGGED);
    hand_in.repairs = bundle.repairs.into_iter().chain(log.into_iter().take(MAX_LOGGED)).collect();
    hand_in.repairs.extend((unlogged > 0).then(|| format!("and {unlogged} more like these")));
    hand_in.files.sort_by(|a, b| natord::compare(&a.file.path, &b.file.path));
    hand_in
}

struct Sieve<'a> {
    clues: &'a Clues<'a>,
    hand_in: HandIn,
    log: BTreeSet<String>,
    zips_left: Bounds,
    source_size: ByteSize,
    upload: u64,
}

impl Sieve<'_> {
    /// `within` is empty, or the path of the enclosing zip and a slash.
    fn sift(&mut self, tree: &mut Tree, item: &Item, within: &str, nesting: usize) {
        if self.is_full() {
            return;
        }
        let path = format!("{within}{}", item.path);
        if let Some(litter) = litter_in(&path) {
            self.log.insert(format!("skipped `{litter}`, which a tool left behind"));
            return;
        }
        if let Some(encoding) = item.name_encoding {
            self.log.insert(format!("read file names as {encoding}"));
        }
        if let Err(error) = self.take(tree, item, &path, nesting) {
            let path = if path.is_empty() { "." } else { &path };
            self.hand_in.obstacles.push(error.in_file(text::clip(path, 120)).headline());
        }
    }

    fn take(&mut self, tree: &mut Tree, item: &Item, path: &str, nesting: usize) -> Result<()> {
        let is_wanted = is_source(without_txt(path, self.clues), self.clues);
        match item.kind {
            Kind::Folder if item.is_unlisted() => return Err(Error::usage("it cannot be listed")),
            Kind::Folder => {}
            Kind::Link => {
                let target = text::decode(&tree.read(item, ByteSize::kib(4))?);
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
                self.hand_in.unopened.push(path.to_owned());
                self.skip(path, "an archive other than a zip");
            }
            Kind::File => self.skip(path, "not a source"),
        }
        Ok(())
    }

    fn skip(&mut self, path: &str, what: &str) {
        self.log.insert(format!("skipped `{path}`, which is {what}"));
        self.hand_in.skipped.push(path.to_owned());
    }

    fn unzip(&mut self, tree: &mut Tree, item: &Item, path: &str, nesting: usize) -> Result<()> {
        if nesting == MAX_NESTING {
            return Err(Error::usage(format!("zips are nested more than {MAX_NESTING} deep")));
        }
        let (mut inner, items) = Tree::of_zip(tree.read(item, ZIP_BOUNDS.size)?, path, ZIP_BOUNDS)?;
        let size = items.iter().fold(ByteSize(0), |total, item| total + item.size);
        let entries = self.zips_left.entries.checked_sub(items.len());
        let Some((entries, size)) = entries.zip(self.zips_left.size.0.checked_sub(size.0)) else {
            return Err(past(ZIP_BOUNDS, "zips"));
        };
        self.zips_left = Bounds { entries, size: ByteSize(size) };
        self.log.insert(format!("unpacked `{path}`"));
        let within = format!("{path}/");
        items.iter().for_each(|item| self.sift(&mut inner, item, &within, nesting + 1));
        Ok(())
    }

    fn take_source(&mut self, item: &Item, path: &str, bytes: &[u8]) -> Result<()> {
        self.source_size = self.source_size + ByteSize(bytes.len() as u64);
        if path.len() > MAX_PATH || path.split('/').any(|name| name.len() > MAX_NAME) {
            return Err(Error::usage("its name is too long"));
        }
        if text::is_binary(bytes) {
            self.skip(path, "not text");
        } else {
            let name = without_txt(path, self.clues);
            if name != path {
                self.log.insert(format!("took `{path}` for `{}`", file_name(name)));
            }
            let encoding = text::detect_encoding(bytes);
            if encoding != encoding_rs::UTF_8 {
                self.log.insert(format!("converted `{path}` from {}", encoding.name()));
            }
            let language = (self.clues.language)(name).filter(|_| !has_extension(name, &HEADERS));
            let file = files::source::decoded(name, bytes);
            self.hand_in.files.push(HandedFile {
                file,
                language,
                upload: self.upload,
                saved: item.saved(),
            });
        }
        if self.is_full() { Err(past(SOURCE_BOUNDS, "sources")) } else { Ok(()) }
    }

    fn is_full(&self) -> bool {
        self.source_size > SOURCE_BOUNDS.size
            || self.hand_in.files.len() > SOURCE_BOUNDS.entries
            || self.hand_in.obstacles.len() > MAX_LOGGED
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
            || ["cmake-build-", "tempCodeRunnerFile.", "~$"].iter().any(|s| part.starts_with(s));
        (files::is_litter(part) || is_by_product).then(|| &path[..end - 1])
    })
}
