//! The ways in which a language's files use each other.

use crate::base::files::paths::{file_name, split_extension};
use crate::code::syntax::{Language, is_header};

/// What a file is, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    C,
    Cpp,
    Header,
    /// Java, Kotlin, C# and Go, where a file uses another's names without naming that file.
    Packaged,
    Python,
    Rust,
    /// Any other language. Its files are taken to be scripts that import each other by name.
    Script,
    /// A Makefile, or something that only a Makefile would use.
    Build,
}

const MAKEFILES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];

impl Family {
    pub fn of(path: &str) -> Self {
        match (Language::of_file(path), extension(path).as_str()) {
            (Some(Language::C), _) => Self::C,
            (Some(Language::Cpp), _) => Self::Cpp,
            (Some(Language::Java), _) | (_, "kt" | "cs" | "go") => Self::Packaged,
            (Some(Language::Python), _) | (_, "pypy") => Self::Python,
            (Some(Language::Rust), _) => Self::Rust,
            (_, "mk" | "l" | "y" | "def") => Self::Build,
            _ if is_header(path) => Self::Header,
            _ if is_makefile(path) => Self::Build,
            _ => Self::Script,
        }
    }

    pub fn has_headers(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::Header)
    }

    /// Whether any file can be run, so that it says nothing to have a `main` or to lack one.
    pub fn is_script(self) -> bool {
        matches!(self, Self::Python | Self::Script)
    }
}

/// In lower case and without the dot.
pub(super) fn extension(path: &str) -> String {
    split_extension(file_name(path)).1.trim_start_matches('.').to_ascii_lowercase()
}

pub(super) fn is_makefile(path: &str) -> bool {
    MAKEFILES.contains(&file_name(path))
}
