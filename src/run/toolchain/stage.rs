//! Laying a source's files out for its compiler.

use std::path::Path;

use super::classes::{Declarations, Startable};
use super::language::{Language, Layout};
use crate::base::{Source, SourceFile};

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
    /// The runtime behind `{bounds_report}`.
    pub fn bounds_report() -> SourceFile {
        SourceFile::new("kibitzer_bounds.c", include_str!("bounds_report.c"))
    }

    /// The header behind `{bounds_guard}`.
    pub fn bounds_guard() -> SourceFile {
        SourceFile::new("kibitzer_bounds.h", include_str!("bounds_guard.h"))
    }

    pub fn new(source: &Source, language: &Language) -> Self {
        let is_code = |file: &SourceFile| language.owns(file) || source.files.len() == 1;
        let (code, others): (Vec<_>, Vec<_>) = source.files.iter().cloned().partition(is_code);
        let mut staged =
            Self { files: others, sources: Vec::new(), entry: None, renames: Renames::default() };
        match language.layout {
            Layout::Files => staged.add_files(&code, source.entry.as_deref(), language),
            Layout::Classes => staged.add_classes(&code, source.entry.as_deref()),
        }
        staged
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
        self.files.push(SourceFile { path: name, ..declare_utf8(file) });
        argument
    }

    fn add_files(&mut self, code: &[SourceFile], entry: Option<&str>, language: &Language) {
        let extension = language.extensions.first().map_or("", String::as_str);
        let start = starting_file(code, entry, language).map(|file| &file.path);
        for file in code {
            let included = format!("#include \"{}\"", file.file_name());
            let is_included =
                code.iter().any(|other| other != file && other.text().contains(&included));
            let name = if code.len() == 1 {
                format!("{SOLE_STEM}.{extension}")
            } else if is_included
                || language.extensions.iter().any(|known| known == file.extension())
            {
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

    fn add_classes(&mut self, code: &[SourceFile], entry: Option<&str>) {
        let mut startable = Vec::new();
        for (index, file) in code.iter().enumerate() {
            let declarations = Declarations::read(&file.text());
            let stem = declarations.public.unwrap_or_else(|| format!("{SOLE_STEM}{index}"));
            let mut name = format!("{stem}.java");
            if self.files.iter().any(|other| other.path == name) {
                name = format!("{index}/{name}");
            }
            self.add(file, name, true);
            startable.extend(declarations.startable);
        }
        let likeliest = startable.into_iter().min_by_key(Startable::rank);
        self.entry = entry.map(str::to_owned).or(likeliest.map(|class| class.name));
    }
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

/// A `# coding: gbk` line would have the text decoded a second time, so it is defused.
fn declare_utf8(file: &SourceFile) -> SourceFile {
    let text = file.text();
    let mut lines = text.lines().take(2).filter(|line| line.starts_with('#'));
    match lines.find(|line| line.contains("coding:") || line.contains("coding=")) {
        Some(line) => SourceFile::new(&file.path, text.replacen(line, "# coding: utf-8", 1)),
        None => file.clone(),
    }
}
