//! Source code as a tree, for the five languages that kibitzer can read and rewrite.
//!
//! Node kinds and field names are those of each language's tree-sitter grammar.

mod arrays;
mod calls;
mod constants;
mod expression;
mod flow;
mod kinds;
mod node;
mod resets;
mod variables;

use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::base::SourceFile;
use crate::base::files::paths;
pub(crate) use arrays::{Array, Size};
pub(crate) use calls::{CallGraph, Definition, Owner};
pub(crate) use constants::Constants;
pub(crate) use expression::integer;
pub(crate) use flow::{Function, Loop};
use node::Entry;
pub(crate) use node::Node;
pub(crate) use variables::{Carried, Variable};

const LARGEST_FILE: usize = 512 * 1024;
const DEEPEST_NESTING: usize = 1000;
/// The parser reports every hundred steps or so, and recovering from errors can take it very many.
const MOST_PROGRESS_REPORTS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Cpp,
    Rust,
    Python,
    Java,
}

pub(crate) fn is_header(path: &str) -> bool {
    paths::has_extension(path, &["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp"])
}

impl Language {
    pub fn with_id(id: &str) -> Option<Self> {
        [Self::C, Self::Cpp, Self::Rust, Self::Python, Self::Java]
            .into_iter()
            .find(|it| it.id() == id)
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "cpp",
            Self::Rust => "rust",
            Self::Python => "python",
            Self::Java => "java",
        }
    }

    /// By a file's extension. A header belongs to none, since C and C++ share them.
    pub fn of_file(path: &str) -> Option<Self> {
        match paths::split_extension(path).1.to_ascii_lowercase().as_str() {
            ".c" => Some(Self::C),
            ".cpp" | ".cc" | ".cxx" | ".c++" => Some(Self::Cpp),
            ".rs" => Some(Self::Rust),
            ".py" | ".py3" => Some(Self::Python),
            ".java" => Some(Self::Java),
            _ => None,
        }
    }

    /// Whether a file can be part of a program in this language.
    pub fn is_code(self, path: &str) -> bool {
        match Self::of_file(path) {
            Some(own) => own == self || (own, self) == (Self::C, Self::Cpp),
            None => self.is_c_family() && is_header(path),
        }
    }

    pub fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::C => tree_sitter_c::LANGUAGE.into(),
            Self::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            Self::Rust => tree_sitter_rust::LANGUAGE.into(),
            Self::Python => tree_sitter_python::LANGUAGE.into(),
            Self::Java => tree_sitter_java::LANGUAGE.into(),
        }
    }
}

/// One parsed file. What the grammar cannot follow becomes `ERROR` nodes, and the rest is still read.
pub(crate) struct Tree {
    language: Language,
    path: String,
    text: String,
    /// In source order, parents first, so that no walk over it needs recursion.
    entries: Vec<Entry>,
}

/// Text that takes the place of some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(range: Range<usize>, text: impl ToString) -> Self {
        Self { range, text: text.to_string() }
    }
}

impl Tree {
    /// `None` for another language, and for a file that is not text, is huge or nests absurdly.
    pub fn parse(file: &SourceFile, language_id: &str) -> Option<Self> {
        let language = Language::with_id(language_id)?;
        let text = str::from_utf8(&file.bytes).ok().filter(|text| text.len() <= LARGEST_FILE)?;
        let mut parser = Parser::new();
        parser.set_language(&language.grammar()).ok()?;
        let mut reports = 0;
        let mut watch = |_: &ParseState| {
            reports += 1;
            if reports > MOST_PROGRESS_REPORTS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let parsed = parser.parse_with_options(
            &mut |at, _| file.bytes.get(at..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut watch)),
        )?;
        let entries = node::flatten(&parsed, DEEPEST_NESTING)?;
        Some(Self { language, path: file.path.clone(), text: text.to_owned(), entries })
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Every node but comments, in source order with parents first.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|index| Node::new(self, index))
    }

    /// The file with the edits made. Of edits that overlap, the one that starts first is taken.
    pub fn rewritten(&self, edits: &[Edit]) -> SourceFile {
        let mut edits: Vec<_> = edits.iter().collect();
        edits.sort_by_key(|edit| edit.range.start);
        let (mut text, mut copied) = (String::new(), 0);
        for edit in edits {
            if let Some(unchanged) = self.text.get(copied..edit.range.start) {
                text.extend([unchanged, &edit.text]);
                copied = edit.range.end;
            }
        }
        text.push_str(self.text.get(copied..).unwrap_or_default());
        SourceFile::new(&self.path, text)
    }
}

#[cfg(test)]
impl Tree {
    pub fn of(language_id: &str, text: &str) -> Self {
        Self::parse(&SourceFile::new("main", text), language_id).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absurd_nesting_is_declined() {
        let nested = |depth| format!("int x = {}1{};", "(".repeat(depth), ")".repeat(depth));
        assert!(Tree::parse(&SourceFile::new("a.c", nested(500)), "c").is_some());
        assert!(Tree::parse(&SourceFile::new("a.c", nested(20_000)), "c").is_none());
    }

    #[test]
    fn edits_apply_in_any_order_and_never_overlap() {
        let tree = Tree::of("python", "a = 1 + 2\n");
        let edits = [Edit::new(8..9, 30), Edit::new(0..5, "b = 4"), Edit::new(4..5, 9)];
        assert_eq!(tree.rewritten(&edits).text(), "b = 4 + 30\n");
    }
}
