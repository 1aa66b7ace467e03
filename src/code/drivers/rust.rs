//! Drivers and calls in Rust.

use regex::{Captures, regex};

use super::call::{self, Call};
use super::names;
use super::parts::{Files, Parts, relative};
use crate::base::{Source, SourceFile};
use crate::code::lexical::Dialect;
use crate::code::syntax::Language;

const CALLS: &str = "kibitzer_calls.rs";

pub(super) fn assemble(parts: &Parts, mut files: Files) -> Source {
    let has_main = |file: &&SourceFile| {
        parts.definitions(file).iter().any(|it| it.name == "main" && !it.is_member)
    };
    let main = files.driver.iter().find(has_main).cloned();
    let code = files.own.iter().filter(|file| file.extension() == "rs");
    let Some(host) = parts.host(code.clone()).cloned() else { return parts.source(files, None) };
    let root = code.clone().find(has_main).unwrap_or(&host).clone();
    match (parts.calls, main) {
        (Some(calls), _) => {
            let cases =
                call::each(calls, Dialect::Rust, |place, Call { statements, expression }| {
                    let shown = expression.map(|it| format!("kibitzer_show(|| {it});"));
                    format!("\"{place}\" => {{ {statements} {} }}", shown.unwrap_or_default())
                });
            let text = include_str!("calls.rs.txt").replace("// CALLS", &cases);
            files.driver.push(SourceFile::new(CALLS, text));
            start_from(parts, files, &root, CALLS)
        }
        (None, Some(main)) => match with_modules_found(&main, &host, &files) {
            Some(found) => {
                files.driver.retain(|file| file.path != main.path);
                files.driver.push(found);
                parts.source(files, Some(main.path))
            }
            None => start_from(parts, files, &root, &main.path),
        },
        (None, None) => parts.source(files, Some(root.path)),
    }
}

/// The driver, with each `mod name;` that is not the teacher's pointed at a student's file. `None`
/// if it declares no such module.
fn with_modules_found(main: &SourceFile, host: &SourceFile, files: &Files) -> Option<SourceFile> {
    let mut is_any_found = false;
    let point = |line: &Captures| {
        let is_it = |file: &&SourceFile| {
            file.file_name() == format!("{}.rs", &line[1])
                || file.path.ends_with(&format!("{}/mod.rs", &line[1]))
        };
        if files.driver.iter().any(|file| is_it(&file)) {
            return line[0].to_owned();
        }
        is_any_found = true;
        let module = files.own.iter().find(is_it).unwrap_or(host);
        format!("#[path = {:?}] {}", relative(&main.path, &module.path), &line[0])
    };
    let text = regex!(r"(?m)^(?:pub )?mod (\w+);").replace_all(&main.text(), point).into_owned();
    is_any_found.then(|| SourceFile::new(&main.path, text))
}

/// Makes the student's file the crate's root, with `start` as a module that sees its private items.
fn start_from(parts: &Parts, mut files: Files, root: &SourceFile, start: &str) -> Source {
    let renamed = names::parse(root, Language::Rust).map(|tree| {
        let outermost = tree.nodes().filter(|node| node.ancestors().count() == 1);
        let functions = outermost.filter(|node| node.kind() == "function_item");
        let mains = functions.filter_map(names::name_of).filter(|name| name.text() == "main");
        let edits: Vec<_> = mains.map(|name| name.replaced_by("_kibitzer_unused_main")).collect();
        tree.rewritten(&edits)
    });
    let text = format!(
        "{}\n#[allow(warnings)] mod kibitzer_start {{ use super::*; include!({:?}); \
         pub fn kibitzer_main() -> impl std::process::Termination {{ main() }} }}\n\
         fn main() -> impl std::process::Termination {{ kibitzer_start::kibitzer_main() }}\n",
        renamed.as_ref().unwrap_or(root).text(),
        relative(&root.path, start),
    );
    files.own.retain(|file| file.path != root.path);
    files.own.insert(0, SourceFile::new(&root.path, text));
    parts.source(files, Some(root.path.clone()))
}
