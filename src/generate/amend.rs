//! Changing the cases that `problem.toml` lists, while keeping its comments and order.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value, value};

use crate::model::{Error, Result};
use crate::problem::native::{CaseName, Definition, Side, link_error};
use crate::{files, text};

/// An edit of `problem.toml`. If it is dropped unsaved, the files that it made are removed.
pub(super) struct Amendment<'a> {
    definition: &'a Definition,
    document: DocumentMut,
    new_files: Vec<PathBuf>,
    new_names: HashSet<String>,
}

impl<'a> Amendment<'a> {
    /// The folder, in the problem's, for content that is too long for `problem.toml`.
    const FOLDER: &'static str = "inputs";
    const MAX_INLINE_BYTES: usize = 600;
    const MAX_INLINE_LINES: usize = 20;

    pub fn new(definition: &'a Definition) -> Result<Self> {
        let manifest = &definition.manifest;
        let document = manifest.text().parse();
        let document = document.map_err(|error| Error::problem(error).in_file(manifest.path()))?;
        Ok(Self { definition, document, new_files: Vec::new(), new_names: HashSet::new() })
    }

    /// Lists a secret case last, under the first free name that begins with `stem`.
    pub fn add(&mut self, stem: &str, input: &[u8]) -> Result<CaseName> {
        let stem = stem.strip_prefix("secret/").unwrap_or(stem);
        let name = first_free(&format!("secret/{stem}"), |name| self.is_taken(name));
        let name = CaseName::try_from(name).map_err(Error::usage)?;
        self.new_names.insert(name.to_string());
        let cases = self.document.entry("cases").or_insert(ArrayOfTables::new().into());
        let entry = [("name", name.as_str())];
        match cases {
            Item::ArrayOfTables(tables) => tables.push(Table::from_iter(entry)),
            Item::Value(Value::Array(array)) => array.push(InlineTable::from_iter(entry)),
            _ => {}
        }
        self.pin(&name, Side::Input, input)?;
        Ok(name)
    }

    /// Makes `bytes` one side of a listed case, in place of whatever gave it before.
    pub fn pin(&mut self, case: &CaseName, side: Side, bytes: &[u8]) -> Result<()> {
        let (text_key, file_key, others): (_, _, &[_]) = match side {
            Side::Input => ("input", "file", &["args", "draw", "seed"]),
            Side::Answer => ("answer", "answer_file", &[]),
        };
        let (key, content) = match Self::inline(bytes) {
            Some(text) => (text_key, text.to_owned()),
            None => (file_key, self.store(case, side, bytes)?),
        };
        let entry = self.entry(case)?;
        for old in others.iter().chain(&[text_key, file_key]).filter(|&&old| old != key) {
            entry.remove(old);
        }
        *entry.entry(key).or_insert(Item::None) = value(content);
        Ok(())
    }

    /// The problem as it will be once this is saved.
    pub fn definition(&self) -> Result<Definition> {
        let mut amended = self.definition.clone();
        amended.manifest = amended.manifest.with_text(self.document.to_string())?;
        Ok(amended)
    }

    /// Writes `problem.toml` in UTF-8, with the line ends and the BOM that it had.
    pub fn save(mut self) -> Result<()> {
        let path = self.definition.manifest.path();
        let old = files::read(path, files::MAX_TEXT)?;
        if text::decode(&old) != self.definition.manifest.text() {
            return Err(Error::problem("it was edited while the new cases were being made")
                .in_file(path)
                .fix("run the command again"));
        }
        let bom = if old.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        let line_end = if old.contains(&b'\r') { "\r\n" } else { "\n" };
        files::write(path, format!("{bom}{}", self.document).replace('\n', line_end))?;
        self.new_files.clear();
        Ok(())
    }

    /// The bytes as text, if they are short and TOML would give them back unchanged.
    fn inline(bytes: &[u8]) -> Option<&str> {
        str::from_utf8(bytes).ok().filter(|text| {
            text.len() <= Self::MAX_INLINE_BYTES
                && text.lines().count() <= Self::MAX_INLINE_LINES
                && (text.is_empty() || text.ends_with('\n'))
                && text.chars().all(|c| c == '\n' || !c.is_control())
        })
    }

    /// Writes a new file in the problem's folder, and gives its path from there.
    fn store(&mut self, case: &CaseName, side: Side, bytes: &[u8]) -> Result<String> {
        let root = &self.definition.problem.root;
        if root.join(Self::FOLDER).is_symlink() {
            return Err(link_error(&root.join(Self::FOLDER)));
        }
        let last = case.as_str().rsplit('/').next().unwrap_or_default();
        let file = |stem: &str| side.file(format_args!("{}/{stem}", Self::FOLDER));
        let file = file(&first_free(last, |stem| root.join(file(stem)).symlink_metadata().is_ok()));
        self.new_files.push(root.join(&file));
        files::write(&root.join(&file), bytes)?;
        Ok(file)
    }

    fn is_taken(&self, name: &str) -> bool {
        let mut listed = self.definition.manifest.cases.iter();
        self.new_names.contains(name)
            || listed.any(|recipe| recipe.name.as_str().eq_ignore_ascii_case(name))
            || Side::BOTH.iter().any(|s| self.definition.cases_folder.join(s.file(name)).exists())
    }

    fn entry(&mut self, case: &CaseName) -> Result<&mut dyn TableLike> {
        let entries: Vec<&mut dyn TableLike> = match self.document.get_mut("cases") {
            Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|t| t as _).collect(),
            Some(Item::Value(Value::Array(array))) => {
                array.iter_mut().filter_map(Value::as_inline_table_mut).map(|t| t as _).collect()
            }
            _ => Vec::new(),
        };
        entries
            .into_iter()
            .find(|entry| entry.get("name").and_then(Item::as_str) == Some(case.as_str()))
            .ok_or_else(|| Error::harness(format!("problem.toml has no entry for {case}")))
    }
}

impl Drop for Amendment<'_> {
    fn drop(&mut self) {
        for path in &self.new_files {
            let _ = fs::remove_file(path);
            let _ = fs::remove_dir(self.definition.problem.root.join(Self::FOLDER));
        }
    }
}

/// `stem`, else `stem-2`, `stem-3` and so on.
fn first_free(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = stem.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}
