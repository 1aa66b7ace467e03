//! Reading `problem.xml`, with errors that point at the element.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use roxmltree::{Document, Node};

use crate::base::{Error, Result, text};

const FIX: &str = "mend the file, or download the package from Polygon again";

pub(super) fn parse<'a>(text: &'a str, path: &Path) -> Result<Document<'a>> {
    Document::parse(text)
        .map_err(|error| Error::problem(format!("it is not XML: {error}")).in_file(path).fix(FIX))
}

/// An element, with the file that it is in.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a Path,
}

impl<'a> Element<'a> {
    pub fn top(document: &'a Document<'a>, file: &'a Path) -> Self {
        Self { node: document.root_element(), file }
    }

    /// The elements at a path of tag names, such as `assets/solutions/solution`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let nodes = path.split('/').fold(vec![self.node], |nodes, tag| {
            nodes.iter().flat_map(Node::children).filter(|node| node.has_tag_name(tag)).collect()
        });
        nodes.into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn required(self, path: &str) -> Result<Self> {
        self.first(path).ok_or_else(|| self.error(format!("<{path}> is missing here")))
    }

    /// An empty attribute counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn number<T: FromStr>(self) -> Result<T> {
        self.parsed(self.text())
    }

    pub fn number_in<T: FromStr>(self, attribute: &str) -> Result<Option<T>> {
        self.attribute(attribute).map(|value| self.parsed(value)).transpose()
    }

    fn parsed<T: FromStr>(self, value: &str) -> Result<T> {
        let is_plain = value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let number = value.parse().ok().filter(|_| is_plain);
        number.ok_or_else(|| {
            self.error(format!("`{}` is not a usable number", text::clip(value, 40)))
        })
    }

    pub fn error(self, cause: impl Display) -> Error {
        let text = self.node.document().input_text().as_bytes();
        Error::problem(cause).in_file(self.file).at(text, self.node.range().start).fix(FIX)
    }
}
