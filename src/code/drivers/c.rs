//! Drivers and calls in C and C++.

use regex::{Captures, regex};

use super::call::{self, Call};
use super::names::{self, is_header};
use super::parts::{Files, Parts, relative};
use crate::base::{Source, SourceFile};
use crate::code::lexical::Dialect;
use crate::code::syntax::{Edit, Language, Node};

/// The file that holds the calls.
pub(crate) const CALLS_HEADER: &str = "kibitzer_calls.h";
/// Headers that a driver may include in quotes without meaning a student's file.
const STANDARD: [&str; 12] = [
    "assert.h",
    "ctype.h",
    "limits.h",
    "math.h",
    "stdbool.h",
    "stddef.h",
    "stdint.h",
    "stdio.h",
    "stdlib.h",
    "string.h",
    "time.h",
    "unistd.h",
];

pub(super) fn assemble(parts: &Parts, mut files: Files) -> Source {
    let language = parts.dialect().unwrap_or(Language::C);
    let has_main = |file| parts.definitions(file).iter().any(|it| it.name == "main");
    let unused: Vec<_> = match parts.calls {
        Some(_) => files.own.iter_mut().chain(&mut files.driver).collect(),
        None if files.driver.iter().any(has_main) => files.own.iter_mut().collect(),
        None => Vec::new(),
    };
    for (place, file) in unused.into_iter().enumerate() {
        rename_main(file, language, &format!("kibitzer_unused_main{place}"));
    }
    find_missing_includes(&mut files);
    if let Some(calls) = parts.calls {
        add_calls(parts, &mut files, language, calls);
    }
    parts.source(files, None)
}

/// Only `main` may end without a `return`, so its renamed form is given one.
fn rename_main(file: &mut SourceFile, language: Language, new_name: &str) {
    let Some(tree) = names::parse(file, language) else { return };
    let is_main = |node: &Node| node.kind() == "identifier" && node.text() == "main";
    let mut edits: Vec<_> =
        tree.nodes().filter(is_main).map(|it| it.replaced_by(new_name)).collect();
    for function in tree.nodes().filter(|node| node.kind() == "function_definition") {
        if names::name_of(function).is_some_and(|name| is_main(&name))
            && function.field_text("type") != "void"
            && function.text().ends_with('}')
        {
            let brace = function.range().end - 1;
            // The braces keep `return` from looking like part of an `if` on that line.
            edits.push(Edit::new(brace..brace, "{ return 0; } "));
        }
    }
    *file = tree.rewritten(&edits);
}

/// A driver that includes `queue.h` gets the student's only header, or only file, by any name.
fn find_missing_includes(Files { own, driver }: &mut Files) {
    let headers: Vec<_> = own.iter().filter(|file| is_header(file)).collect();
    let provided: Vec<_> = driver.iter().map(|file| file.file_name().to_owned()).collect();
    let stand_in = |wanted: &str| {
        let name = wanted.rsplit('/').next().unwrap_or_default();
        if !name.contains('.') || STANDARD.contains(&name) || provided.iter().any(|it| it == name) {
            return None;
        }
        let named = own.iter().find(|file| file.file_name().eq_ignore_ascii_case(name));
        named.or(match (&own[..], &headers[..]) {
            ([only], _) | (_, &[only]) => Some(only),
            _ => None,
        })
    };
    for file in driver.iter_mut().filter(|file| str::from_utf8(&file.bytes).is_ok()) {
        let respell = |line: &Captures| match stand_in(&line[1]) {
            Some(found) => format!("#include \"{}\"", relative(&file.path, &found.path)),
            None => line[0].to_owned(),
        };
        let include = regex!(r#"(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)""#);
        *file = SourceFile::new(&file.path, &*include.replace_all(&file.text(), respell));
    }
}

/// The calls are included at the end of the student's file, where they see even what is `static`.
fn add_calls(parts: &Parts, files: &mut Files, language: Language, calls: &[String]) {
    let is_code = |file: &&SourceFile| !is_header(file) && names::parse(file, language).is_some();
    let host = parts.host(files.own.iter().filter(is_code)).cloned();
    let host =
        host.unwrap_or_else(|| SourceFile::new(format!("kibitzer_calls.{}", parts.language), ""));
    let headers: Vec<_> =
        files.driver.iter().chain(&files.own).filter(|it| is_header(it)).collect();
    let mut text = String::new();
    let mut seen: Vec<_> = headers.iter().map(|file| file.text()).chain([host.text()]).collect();
    for header in &headers {
        if !seen.iter().any(|text| text.contains(&format!("{}\"", header.file_name()))) {
            text += &format!("#include \"{}\"\n", header.path);
            seen.push(text.clone().into());
        }
    }
    let template =
        if language == Language::C { include_str!("calls.h") } else { include_str!("calls.hpp") };
    let cases = call::each(calls, Dialect::C, |place, Call { statements, expression }| {
        let shown = expression.map(|it| format!("KIBITZER_SHOW(({it}));")).unwrap_or_default();
        format!("case {place}: {{\n#line 1 \"the call\"\n{statements} {shown}\n}} break;")
    });
    text += &template.replace("/* CALLS */", &cases);

    let ending = format!("\n\n#include \"{}\"\n", relative(&host.path, CALLS_HEADER));
    files.own.retain(|file| file.path != host.path);
    files.own.insert(0, SourceFile::new(&host.path, host.text().into_owned() + &ending));
    files.driver.push(SourceFile::new(CALLS_HEADER, text));
}
