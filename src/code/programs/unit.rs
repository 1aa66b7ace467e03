//! One file that may be part of a program.

use std::cell::OnceCell;
use std::path::PathBuf;

use regex::regex;

use super::family::{Family, extension};
use super::inventory::Inventory;
use crate::base::files::paths::{self, file_name, folder_of};
use crate::base::{ByteSize, SourceFile, encoding, files};

/// The largest source that is looked into, or taken along with another.
pub(super) const MAX_SOURCE: ByteSize = ByteSize::mib(4);

/// A file. It is read, and then scanned, only when that is needed.
#[derive(Debug)]
pub(crate) struct Unit {
    /// Where it is. No two files of a pool have the same.
    pub path: String,
    /// The path that other files know it by, from before a course system renamed it.
    pub known_as: String,
    pub(super) family: Family,
    file: OnceCell<SourceFile>,
    inventory: OnceCell<Inventory>,
}

impl Unit {
    pub fn new(file: SourceFile, known_as: String) -> Self {
        Self { path: file.path.clone(), file: file.into(), ..Self::on_disk(known_as) }
    }

    /// `path` is from the root of the file system, without the first slash.
    pub(super) fn on_disk(path: String) -> Self {
        let (family, known_as) = (Family::of(&path), path.clone());
        Self { path, known_as, family, file: OnceCell::new(), inventory: OnceCell::new() }
    }

    /// A neighbour that cannot be read counts as empty, and the compiler says what is missing.
    pub fn file(&self) -> &SourceFile {
        self.file.get_or_init(|| {
            let bytes = files::read(&PathBuf::from("/").join(&self.path), files::MAX_TEXT);
            files::source::decoded(&self.path, &bytes.unwrap_or_default())
        })
    }

    /// Gives it the content that has been read already.
    pub(super) fn hold(&self, file: SourceFile) {
        self.file.get_or_init(|| file);
    }

    pub(super) fn inventory(&self) -> &Inventory {
        self.inventory.get_or_init(|| match self.file() {
            file if file.bytes.len() as u64 > MAX_SOURCE.0 => Inventory::default(),
            file if encoding::is_binary(&file.bytes) => Inventory::default(),
            file => Inventory::of(file),
        })
    }

    /// How many names it offers, if that has been looked into.
    pub(super) fn names_listed(&self) -> usize {
        self.inventory
            .get()
            .map_or(0, |inventory| inventory.defines.len() + inventory.variables.len())
    }

    pub(super) fn folder(&self) -> &str {
        folder_of(&self.known_as)
    }

    pub(super) fn name(&self) -> &str {
        file_name(&self.known_as)
    }

    /// What an import calls it: `list` for `list.h`, `list/mod.rs` and `list/__init__.py`.
    pub(super) fn module(&self) -> &str {
        match paths::stem(&self.known_as) {
            "mod" | "__init__" | "index" if !self.folder().is_empty() => file_name(self.folder()),
            stem => stem,
        }
    }

    /// Whether it is in a language, unlike a header or a Makefile.
    pub fn is_source(&self) -> bool {
        !matches!(self.family, Family::Header | Family::Build)
    }

    pub(super) fn has_main(&self) -> bool {
        !self.inventory().mains.is_empty()
    }

    pub(super) fn can_start(&self) -> bool {
        self.is_source() && (self.family.is_script() || self.has_main())
    }

    /// Whether running it could do anything. A Python file may only define things.
    pub(super) fn acts(&self) -> bool {
        let definition = regex!(r#"^(?:\s|$|(?:def|class|import|from)\s|[@)\]}"']|\w+\s*=[^(]*$)"#);
        let is_idle = || self.inventory().code.lines().all(|line| definition.is_match(line));
        self.can_start() && !(self.family == Family::Python && is_idle())
    }

    /// Whether it tells a build tool about the project.
    pub(super) fn is_configuration(&self) -> bool {
        matches!(self.name(), "module-info.java" | "package-info.java" | "conftest.py")
            || (self.name() == "setup.py" && self.inventory().imports.contains("setuptools"))
    }

    /// Whether one compiler builds both. A header goes with C and with C++.
    pub(super) fn is_built_with(&self, other: &Self) -> bool {
        match (self.family, other.family) {
            (Family::Header, theirs) | (theirs, Family::Header) => theirs.has_headers(),
            (Family::Packaged | Family::Script, _) => {
                extension(&self.known_as) == extension(&other.known_as)
            }
            (own, theirs) => own == theirs,
        }
    }

    /// Whether it is called `test_list`, `ListTester` or the like, or lies in `tests/`.
    pub(super) fn is_named_test(&self) -> bool {
        let test = regex!(
            r"(?:^|[^A-Za-z])(?i:(?:unit|self)?test(?:s|er|ing)?|spec)(?:$|[^a-z])|[a-z]Test(?:s|er)?$"
        );
        test.is_match(self.module()) || matches!(file_name(self.folder()), "test" | "tests")
    }

    pub(super) fn uses_test_framework(&self) -> bool {
        let framework = regex!(r"unittest|pytest|junit|gtest|catch2?[./]|doctest\.h|node:test");
        let Inventory { imports, includes, .. } = self.inventory();
        framework.is_match(imports) || includes.iter().any(|it| framework.is_match(&it.name))
    }
}
