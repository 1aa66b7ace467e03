//! One source file, as the tokens that the compiler acts on.

use crate::base::{Error, Result, SourceFile, SourceLine};
use crate::code::lexical;
use crate::code::syntax::{Language, Node, Tree};

/// GCC's header that includes every standard one.
const EVERY_HEADER: &str = "bits/stdc++.h";

/// A parsed file.
pub(super) struct Unit {
    pub tree: Tree,
    /// The body of each C macro with its line. The grammar leaves those as raw text.
    macros: Vec<(usize, Tree)>,
}

/// A word or a mark outside comments and strings.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub node: Node<'a>,
    pub line: usize,
}

/// A line that uses what a rule is about.
pub(super) struct Sighting {
    pub place: SourceLine,
    /// How it does, where the line does not show that.
    pub remark: Option<String>,
}

impl<'a> Token<'a> {
    pub fn text(self) -> &'a str {
        self.node.text()
    }

    pub fn is_name(self) -> bool {
        self.node.kind().ends_with("identifier")
    }
}

impl Unit {
    /// Those of `files` that are code in this language.
    pub fn all(files: &[SourceFile], language: &str) -> Result<Vec<Self>> {
        let is_code = |file: &&SourceFile| files.len() == 1 || is_code(file, files, language);
        files.iter().filter(is_code).map(|file| Self::parse(file, language)).collect()
    }

    /// The same for the teacher's files, whose faults are not held against a student.
    pub fn readable(files: &[SourceFile], language: &str) -> Vec<Self> {
        let code = files.iter().filter(|file| is_code(file, files, language));
        code.filter_map(|file| Self::parse(file, language).ok()).collect()
    }
    fn parse(file: &SourceFile, language: &str) -> Result<Self> {
        let tree = Tree::parse(file, language).ok_or_else(|| {
            Error::usage(
                "it is too large or too deeply nested to check against the problem's rules",
            )
            .in_file(&file.path)
            .fix("shorten it, or check it by eye")
        })?;
        let is_body = |node: &Node| {
            node.is(&["preproc_arg"]) && node.role() == "value" && !is_switched_off(*node)
        };
        let parsed = |body: Node| {
            let text = body.text().replace("\\\n", " \n");
            Some((body.line(), Tree::parse(&SourceFile::new(&file.path, text), language)?))
        };
        let macros = tree.nodes().filter(is_body).filter_map(parsed).collect();
        Ok(Self { tree, macros })
    }

    pub fn language(&self) -> Language {
        self.tree.language()
    }

    /// The nodes that are compiled.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        let may_switch = self.language().is_c_family() && self.tree.text().contains("#if");
        self.tree.nodes().filter(move |&node| !may_switch || !is_switched_off(node))
    }

    /// The file's tokens in order, and then those of its macros.
    pub fn tokens(&self) -> Vec<Token<'_>> {
        let own = self.nodes().map(|node| Token { node, line: node.line() });
        let in_macros = self.macros.iter().flat_map(|(first, body)| {
            body.nodes().map(move |node| Token { node, line: first + node.line() - 1 })
        });
        let is_token = |token: &Token| {
            let kind = token.node.kind();
            let is_text = ["content", "fragment", "_arg"].iter().any(|end| kind.ends_with(end));
            token.node.subtree().nth(1).is_none() && !is_text && !token.text().is_empty()
        };
        own.chain(in_macros).filter(is_token).collect()
    }

    pub fn sighting(&self, line: usize) -> Sighting {
        let text = lexical::quoted_line(self.tree.text(), line).unwrap_or_default();
        Sighting { place: SourceLine { file: self.tree.path().into(), line, text }, remark: None }
    }

    /// The first use of any of these keywords or built-in types.
    pub fn keyword(&self, words: &[&str]) -> Option<Sighting> {
        let is_keyword = |token: &Token| {
            // Rust's `impl Trait for Type` is not a loop.
            let is_in_type = token.text() == "for"
                && token.node.parent().is_some_and(|p| p.is(&["impl_item", "for_lifetimes"]));
            words.contains(&token.text()) && !token.is_name() && !is_in_type
        };
        let lines = self.tokens().into_iter().filter(is_keyword).map(|token| token.line);
        lines.min().map(|line| self.sighting(line))
    }

    pub fn inclusion_of(&self, header: &str) -> Option<Sighting> {
        self.nodes().filter(|node| node.is(&["preproc_include"])).find_map(|include| {
            let path = include.field_text("path").trim_matches(['<', '>', '"', ' ']);
            if is_same_header(path, header) || is_same_header(header, path) {
                return Some(self.sighting(include.line()));
            }
            (path == EVERY_HEADER && !header.contains('/')).then(|| Sighting {
                remark: Some(format!("<{EVERY_HEADER}> includes every standard header")),
                ..self.sighting(include.line())
            })
        })
    }
}

fn is_code(file: &SourceFile, all: &[SourceFile], language: &str) -> bool {
    let mention = format!("{}\"", file.file_name());
    let includes = |line: &str| line.contains("include") && line.contains(&mention);
    let is_included = || all.iter().any(|other| other.text().lines().any(includes));
    Language::with_id(language)
        .is_some_and(|it| it.is_code(&file.path) || it.is_c_family() && is_included())
}

/// C++ calls `<string.h>` `<cstring>` too.
fn is_same_header(one: &str, other: &str) -> bool {
    one == other || one.strip_suffix(".h").is_some_and(|stem| other.strip_prefix('c') == Some(stem))
}

/// Whether it stands under `#if 0`, which is a comment in all but name.
fn is_switched_off(node: Node) -> bool {
    let upwards = std::iter::once(node).chain(node.ancestors());
    upwards.zip(node.ancestors()).any(|(child, parent)| {
        parent.is(&["preproc_if"])
            && parent.field_text("condition") == "0"
            && child.role() != "alternative"
    })
}
