//! Changing the cases that `problem.toml` lists, while keeping its comments and order.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use toml_edit::{
    ArrayOfTables, Decor, DocumentMut, InlineTable, Item, Key, RawString, Table, TableLike, Value,
    value,
};

use crate::base::{Error, Result, encoding, files, text};
use crate::problem::native::{CaseName, Definition, Side, link_error};
use crate::problem::{Case, CaseSettings};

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

    /// Lists a case last, as a secret one, under the first free name that begins with its own.
    pub fn add(&mut self, case: &Case) -> Result<CaseName> {
        let stem = case.name.strip_prefix("secret/").unwrap_or(&case.name);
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
        if let Some(call) = &case.settings.call {
            self.entry(&name)?.insert("call", value(""));
            if !call.stdin.is_empty() {
                self.entry(&name)?.insert("input", value(&call.stdin));
            }
        }
        self.pin(&name, Side::Input, &case.input.read()?)?;
        self.add_setup(&name, &case.settings)?;
        Ok(name)
    }

    fn add_setup(&mut self, case: &CaseName, settings: &CaseSettings) -> Result<()> {
        let CaseSettings { args, files, writes, exit_status, .. } = settings;
        let mut given = InlineTable::new();
        for (name, data) in files {
            let (bytes, root) = (data.read()?, &self.definition.problem.root);
            let file = |path: &str| InlineTable::from_iter([("file", path)]).into();
            given.insert(
                name,
                match (data.path().strip_prefix(root), Self::inline(&bytes)) {
                    (Ok(path), _) => file(&path.to_string_lossy()),
                    (_, Some(text)) => text.into(),
                    _ => file(&self.store(case, Side::Input, &bytes)?),
                },
            );
        }
        let keys = [
            (!args.is_empty()).then(|| ("arguments", Value::from_iter(args))),
            (!files.is_empty()).then(|| ("files", given.into())),
            (!writes.is_empty()).then(|| ("writes", writes.iter().map(|(name, _)| name).collect())),
            (*exit_status != 0).then(|| ("exit_status", i64::from(*exit_status).into())),
        ];
        let entry = self.entry(case)?;
        for (key, content) in keys.into_iter().flatten() {
            entry.insert(key, value(content));
        }
        Ok(())
    }

    /// Lists a case in a group, unless one of the group's patterns matches it already.
    pub fn join(&mut self, case: &CaseName, group: &str) -> Result<()> {
        let mut subtasks = self.definition.problem.subtasks.iter();
        if !subtasks.any(|it| it.name == group && it.cases.is_match(case.as_str()))
            && let Some(patterns) =
                self.named("groups", group)?.get_mut("cases").and_then(Item::as_array_mut)
        {
            patterns.push(case.as_str());
        }
        Ok(())
    }

    /// Makes `bytes` one side of a listed case, in place of whatever gave it before.
    pub fn pin(&mut self, case: &CaseName, side: Side, bytes: &[u8]) -> Result<()> {
        let (text_key, file_key, others): (_, _, &[_]) = match side {
            Side::Input if self.entry(case)?.contains_key("call") => {
                let call = String::from_utf8_lossy(bytes);
                self.entry(case)?.insert("call", value(call.trim_end()));
                return Ok(());
            }
            Side::Written => return Ok(()),
            Side::Input => ("input", "file", &["args", "draw", "seed"]),
            Side::Answer => ("answer", "answer_file", &[]),
        };
        let (key, content) = match Self::inline(bytes) {
            Some(text) => (text_key, text.to_owned()),
            None => (file_key, self.store(case, side, bytes)?),
        };
        let entry = self.entry(case)?;
        let replaced = [others, &[text_key, file_key]].concat();
        let remarks: String = replaced.iter().map(|old| remove_key(entry, old)).collect();
        let key = Key::new(key).with_leaf_decor(Decor::new(remarks, " "));
        entry.entry_format(&key).or_insert(value(content));
        Ok(())
    }

    /// The problem as it will be once this is saved.
    pub fn definition(&self) -> Result<Definition> {
        self.definition.with_text(self.document.to_string())
    }

    /// Writes `problem.toml` in UTF-8, with the line ends and the BOM that it had.
    pub fn save(mut self) -> Result<()> {
        let path = self.definition.manifest.path();
        let old = files::read(path, files::MAX_TEXT)?;
        if encoding::decode(&old) != self.definition.manifest.text() {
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
        self.named("cases", case.as_str())
    }

    fn named(&mut self, list: &str, name: &str) -> Result<&mut dyn TableLike> {
        let entries: Vec<&mut dyn TableLike> = match self.document.get_mut(list) {
            Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|t| t as _).collect(),
            Some(Item::Value(Value::Array(array))) => {
                array.iter_mut().filter_map(Value::as_inline_table_mut).map(|t| t as _).collect()
            }
            _ => Vec::new(),
        };
        entries
            .into_iter()
            .find(|entry| entry.get("name").and_then(Item::as_str) == Some(name))
            .ok_or_else(|| Error::harness(format!("problem.toml has no entry for {name}")))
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

/// Removes a key, and gives the comments that were above and beside it, a line each.
fn remove_key(entry: &mut dyn TableLike, key: &str) -> String {
    let above = entry.key(key).and_then(|key| key.leaf_decor().prefix().cloned());
    let beside = entry.remove(key).and_then(|item| item.as_value()?.decor().suffix().cloned());
    let remarks = above.iter().chain(&beside).filter_map(RawString::as_str).map(str::trim);
    remarks.filter(|text| !text.is_empty()).map(|text| format!("{text}\n")).collect()
}

/// `stem`, else `stem-2`, `stem-3` and so on.
fn first_free(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    text::numbered(stem, |name| !is_taken(name))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tempfile::TempDir;

    use super::*;
    use crate::problem::Data;
    use crate::problem::native::InputRecipe;
    use crate::tasks::generate::origins::content;

    fn case(name: &str, input: &[u8]) -> Case {
        Case::new(name, Data::of(input), Data::of(""))
    }

    fn problem(manifest: &str) -> (TempDir, Definition) {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("problem.toml"), manifest).unwrap();
        let definition = Definition::read(folder.path()).unwrap();
        (folder, definition)
    }

    #[test]
    fn adds_under_free_names_and_changes_nothing_else() {
        let old = "# top\nversion  = 1\n\n# first\n[[cases]]\nname = 'secret/a' # why\nargs = []\n";
        let (folder, definition) = problem(old);
        files::write(&folder.path().join("cases/secret/a-2.in"), "by hand").unwrap();
        files::write(&folder.path().join("inputs/a-4.in"), "mine").unwrap();
        let mut amendment = Amendment::new(&definition).unwrap();
        amendment.add(&case("a", b"1 2\n")).unwrap();
        amendment.add(&case("a", "1\n".repeat(21).as_bytes())).unwrap();
        assert!(amendment.add(&case("../a", b"")).is_err());
        amendment.save().unwrap();
        let added = "\n[[cases]]\nname = \"secret/a-3\"\ninput = \"\"\"\n1 2\n\"\"\"\n\
                     \n[[cases]]\nname = \"secret/a-4\"\nfile = \"inputs/a-4-2.in\"\n";
        assert_eq!(fs::read_to_string(definition.manifest.path()).unwrap(), [old, added].concat());
    }

    #[test]
    fn a_case_keeps_its_setup_and_joins_its_group() {
        let groups = "version = 1\n[[groups]]\nname = 'g'\npoints = 1\ncases = ['secret/g-*']\n";
        let (folder, definition) = problem(groups);
        let settings = CaseSettings {
            args: vec!["-n".into()],
            files: vec![("a".into(), Data::of("text\n")), ("b".into(), Data::of("\0"))],
            writes: vec![("out".into(), Data::of("stale"))],
            exit_status: 3,
            ..CaseSettings::default()
        };
        let mut amendment = Amendment::new(&definition).unwrap();
        for name in ["g-1", "other"] {
            let new = Case { settings: settings.clone().into(), ..case(name, b"1\n") };
            let name = amendment.add(&new).unwrap();
            amendment.join(&name, "g").unwrap();
        }
        amendment.save().unwrap();
        let saved = Definition::read(folder.path()).unwrap();
        assert!(saved.manifest.text().contains("cases = ['secret/g-*', \"secret/other\"]"));
        let read = saved.settings(&saved.manifest.cases[1]).unwrap();
        assert_eq!((read.args, read.exit_status, &*read.writes[0].0), (settings.args, 3, "out"));
        assert_eq!(&*read.files[1].1.read().unwrap(), b"\0");
    }

    #[test]
    fn an_edit_made_meanwhile_is_not_overwritten() {
        let (folder, definition) = problem("version = 1");
        let mut amendment = Amendment::new(&definition).unwrap();
        amendment.add(&case("a", b"no final line break")).unwrap();
        fs::write(definition.manifest.path(), "version = 1 # edited").unwrap();
        assert!(amendment.save().is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_input_comes_back_unchanged(
            input in "[a'\"\\\\ \t\r\n#骑\u{feff}\0]{0,8}\n?",
            cases in "|cases = \\[\\]|cases = \\[\\{ name = 'sample/1', input = '' \\}\\]",
        ) {
            let (_folder, definition) = problem(&format!("version = 1\n{cases}"));
            let mut amendment = Amendment::new(&definition).unwrap();
            amendment.add(&case("new", input.as_bytes())).unwrap();
            amendment.save().unwrap();
            let mut saved = Definition::read(&definition.problem.root).unwrap();
            let InputRecipe::Given(literal) = saved.manifest.cases.pop().unwrap().input else {
                panic!("the input is not given");
            };
            prop_assert_eq!(content(&saved, &literal).unwrap(), input.as_bytes());
        }
    }
}
