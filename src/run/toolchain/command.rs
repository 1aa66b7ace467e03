//! Filling in the blanks of a language's commands. No shell is involved, so names stay names.

use std::path::Path;

use super::Toolchain;

/// What a compiled language's build must leave behind.
pub(crate) const PROGRAM: &str = "program";

/// The values for `{name}` in a command.
#[derive(Default)]
pub(crate) struct Blanks {
    words: Vec<(String, String)>,
    lists: Vec<(String, Vec<String>)>,
}

impl Blanks {
    /// A blank that may stand inside a word.
    pub fn word(mut self, name: &str, value: impl ToString) -> Self {
        self.words.push((format!("{{{name}}}"), value.to_string()));
        self
    }

    /// A blank for a path, which is left unfilled if there is none.
    pub fn path(self, name: &str, path: Option<&Path>) -> Self {
        match path {
            Some(path) => self.word(name, path.display()),
            None => self,
        }
    }

    /// A blank that is a word of its own, and becomes any number of words.
    pub fn list(mut self, name: &str, values: &[String]) -> Self {
        self.lists.push((format!("{{{name}}}"), values.to_vec()));
        self
    }

    pub fn fill(&self, template: &[String], toolchain: &Toolchain) -> Vec<String> {
        let mut command = Vec::new();
        for word in template {
            match self.lists.iter().find(|(blank, _)| blank == word) {
                Some((_, values)) => command.extend_from_slice(values),
                None if command.is_empty() => command.push(self.fill_word(&toolchain.tool(word))),
                None => command.push(self.fill_word(word)),
            }
        }
        command
    }

    /// In one pass, so that a blank inside a file's name is left as it is.
    pub fn fill_word(&self, mut rest: &str) -> String {
        let mut word = String::new();
        while let Some(c) = rest.chars().next() {
            let (from, to) = match self.words.iter().find(|(blank, _)| rest.starts_with(blank)) {
                Some((blank, value)) => (blank.len(), value.as_str()),
                None => (c.len_utf8(), &rest[..c.len_utf8()]),
            };
            word.push_str(to);
            rest = &rest[from..];
        }
        word
    }
}
