//! Drivers and calls in Python. A script of ours starts the program, so no file is rewritten.

use regex::regex;
use serde_json::json;

use super::parts::{Files, MOVED, Parts};
use crate::base::{Source, SourceFile};

/// The file in a run's working folder that holds its call.
pub(crate) const CALL_FILE: &str = "kibitzer_call.txt";
const START: &str = "kibitzer_start.py";

pub(super) fn assemble(parts: &Parts, mut files: Files) -> Source {
    let is_module = |file: &&SourceFile| matches!(file.extension(), "py" | "py3");
    let own: Vec<_> = files.own.iter().filter(is_module).collect();
    let host = parts.host(own.iter().copied()).or(files.own.first());
    let teacher: Vec<_> =
        files.driver.iter().filter(is_module).filter(|file| !file.path.contains('/')).collect();
    let is_named = |file: &SourceFile, stem: &str| {
        file.path.strip_prefix(MOVED).unwrap_or(&file.path) == format!("{stem}.py")
    };
    let named = |stem| teacher.iter().copied().find(|file| is_named(file, stem));
    let main = named("__main__").or_else(|| named("main"));
    let helpers: Vec<_> = teacher.iter().filter(|file| Some(**file) != main).collect();
    let main = match teacher[..] {
        [only] if parts.calls.is_none() && is_driver(only) => Some(only),
        _ => main.or_else(|| named("driver")),
    };
    if main.is_none() && parts.calls.is_none() {
        // The teacher only gives modules for the student's own program to import.
        let entry = parts.own.entry.clone().or(host.map(|file| file.path.clone()));
        return parts.source(files, entry);
    }
    let import = regex!(r"(?m)^\s*(?:from|import)\s+(\w+)");
    let imported = teacher.iter().flat_map(|file| {
        import.captures_iter(&file.text()).map(|line| line[1].to_owned()).collect::<Vec<_>>()
    });
    let settings = json!({
        "own": own.iter().map(|file| &file.path).collect::<Vec<_>>(),
        "host": host.iter().map(|file| &file.path).collect::<Vec<_>>(),
        "main": main.iter().map(|file| &file.path).collect::<Vec<_>>(),
        "helpers": helpers.iter().map(|file| &file.path).collect::<Vec<_>>(),
        "imported": imported.collect::<Vec<_>>(),
        "call": [CALL_FILE],
    });
    // Lists of strings are written alike in JSON and in Python.
    let script = include_str!("start.py").replace("{}  # SETTINGS", &settings.to_string());
    files.driver.push(SourceFile::new(START, script));
    parts.source(files, Some(START.into()))
}

/// Whether a teacher's only file does something when it is run, unlike a library.
fn is_driver(file: &SourceFile) -> bool {
    regex!(r"(?m)^((if|for|while|with|try)\b|[\w.]+\()").is_match(&file.text())
}
