//! Laying a source's files out for its compiler.

use std::collections::BTreeSet;
use std::path::Path;

use super::classes::Declarations;
use super::language::{Language, Layout};
use crate::base::{Source, SourceFile};
use crate::code::lexical::Dialect;

/// The stem of a program's only source file, whatever its own name. Equal programs then share a
/// build, and no name can be taken for an option.
const SOLE_STEM: &str = "kibitzer_main";

/// A source as its compiler sees it.
pub(crate) struct Staged {
    pub files: Vec<SourceFile>,
    /// The files to name on the command line.
    pub sources: Vec<String>,
    /// The file or class to start from; `None` if there is no such thing.
    pub entry: Option<String>,
    pub renames: Renames,
}

/// Staged names, each with the name that its author knows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Renames(Vec<(String, String)>);

impl Renames {
    /// Puts the author's names back into a compiler's or a runtime's messages.
    pub fn undo(&self, text: &str) -> String {
        let undo = |text: String, (staged, own): &(String, String)| text.replace(staged, own);
        self.0.iter().fold(text.to_owned(), undo)
    }
}

impl Staged {
    pub fn new(source: &Source, language: &Language) -> Self {
        let is_code = |file: &SourceFile| {
            language.owns(file)
                || source.files.len() == 1
                || Some(&file.path) == source.entry.as_ref()
                || language.also_compiles.iter().any(|extension| extension == file.extension())
        };
        let (code, others): (Vec<_>, Vec<_>) = source.files.iter().cloned().partition(is_code);
        let mut staged = Self { entry: None, ..Self::unchanged(others) };
        match language.layout {
            Layout::Files => staged.add_files(&code, source, language),
            Layout::Classes => staged.add_classes(&code, source.entry.as_deref()),
        }
        staged
    }

    /// For a build that finds its own way among the files.
    pub fn unchanged(files: Vec<SourceFile>) -> Self {
        Self { files, sources: Vec::new(), entry: Some(String::new()), renames: Renames::default() }
    }

    /// The folders in which an include may be sought: each that holds a file which is not compiled,
    /// and those above it.
    pub fn header_folders(&self) -> BTreeSet<String> {
        let headers = self.files.iter().filter(|file| !self.sources.contains(&file.path));
        let folders = headers.flat_map(|file| Path::new(&file.path).ancestors().skip(1));
        folders
            .map(|folder| format!("./{}", folder.display()).trim_end_matches('/').into())
            .collect()
    }

    fn add(&mut self, file: &SourceFile, name: String, is_compiled: bool) -> String {
        // `./` keeps a name that starts with `-` or `@` from being read as an option.
        let is_plain = name.starts_with(|c: char| c.is_alphanumeric());
        let argument = if is_plain { name.clone() } else { format!("./{name}") };
        if is_compiled {
            self.sources.push(argument.clone());
        }
        if name != file.path {
            self.renames.0.push((name.clone(), file.path.clone()));
        }
        let file = declare_utf8(file, &name);
        self.files.push(SourceFile { path: name, ..file });
        argument
    }

    fn add_files(&mut self, code: &[SourceFile], source: &Source, language: &Language) {
        let extension = language.extensions.first().map_or("", String::as_str);
        let start = starting_file(code, source.entry.as_deref(), language).map(|file| &file.path);
        let included =
            if source.files.len() > 1 { included_names(source) } else { BTreeSet::new() };
        let known = || language.extensions.iter().chain(&language.also_compiles);
        for file in code {
            let is_included = code.len() > 1 && included.contains(file.file_name());
            let name = if code.len() == 1 {
                // It stays in its folder, from which its includes are spelled.
                let folder = file.path.strip_suffix(file.file_name()).unwrap_or_default();
                let own = known().find(|known| *known == file.extension() && language.optional);
                format!("{folder}{SOLE_STEM}.{}", own.map_or(extension, String::as_str))
            } else if is_included || known().any(|known| known == file.extension()) {
                file.path.clone()
            } else {
                format!("{}.{extension}", file.path)
            };
            let argument = self.add(file, name, !is_included);
            if Some(&file.path) == start {
                self.entry = Some(argument);
            }
        }
    }

    /// `entry` is a class, or the path of the file that has it.
    fn add_classes(&mut self, code: &[SourceFile], entry: Option<&str>) {
        let entry_file = entry.filter(|&entry| code.iter().any(|file| file.path == entry));
        let mut startable = Vec::new();
        for (index, file) in code.iter().enumerate() {
            let unnamed = format!("{SOLE_STEM}{index}");
            let declarations = Declarations::read(&file.text(), &unnamed);
            let mut name = format!("{}.java", declarations.public.unwrap_or(unnamed));
            if self.files.iter().any(|other| other.path == name) {
                name = format!("{index}/{name}");
            }
            self.add(file, name, true);
            let is_elsewhere = entry_file != Some(&file.path);
            startable.extend(declarations.startable.into_iter().map(|class| (is_elsewhere, class)));
        }
        let likeliest = startable.into_iter().min_by_key(|(away, class)| (*away, class.rank()));
        let named = entry.filter(|_| entry_file.is_none());
        self.entry = named.map(str::to_owned).or(likeliest.map(|(_, class)| class.name));
    }
}

/// The names, without folders, of the files that any other file includes.
fn included_names(source: &Source) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in &source.files {
        for line in Dialect::C.without_comments(&file.text()).lines() {
            let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
            let path = directive.and_then(|it| it.strip_prefix("include")?.split('"').nth(1));
            let name = path.and_then(|path| path.rsplit(['/', '\\']).next());
            names.extend(name.filter(|&name| name != file.file_name()).map(str::to_owned));
        }
    }
    names
}

fn starting_file<'a>(
    code: &'a [SourceFile],
    entry: Option<&str>,
    language: &Language,
) -> Option<&'a SourceFile> {
    if let Some(named) = code.iter().find(|file| Some(file.path.as_str()) == entry) {
        return Some(named);
    }
    let has_stem = |file: &SourceFile, stem: &str| {
        Path::new(&file.path).file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
    };
    let is_marked = |file: &SourceFile| {
        language.entry_marker.as_ref().is_some_and(|marker| file.text().contains(marker))
    };
    let is_imported = |file: &SourceFile| {
        let stem = file.file_name().split('.').next().unwrap_or_default();
        let imports = [format!("import {stem}"), format!("from {stem} ")];
        code.iter()
            .any(|other| other != file && imports.iter().any(|line| other.text().contains(line)))
    };
    code.iter().min_by_key(|file| {
        (!has_stem(file, "__main__"), !has_stem(file, "main"), is_imported(file), !is_marked(file))
    })
}

/// Python would decode a file with a `# coding: gbk` line a second time, so that line is replaced.
fn declare_utf8(file: &SourceFile, name: &str) -> SourceFile {
    let text = file.text();
    let is_python = Path::new(name).extension().is_some_and(|it| it == "py");
    let mut lines = text.lines().take(2).filter(|line| is_python && line.starts_with('#'));
    match lines.find(|line| line.contains("coding:") || line.contains("coding=")) {
        Some(line) => SourceFile::new(&file.path, text.replacen(line, "# coding: utf-8", 1)),
        None => file.clone(),
    }
}
