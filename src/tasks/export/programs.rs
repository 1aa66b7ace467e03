//! The package's validators. Ours that follow another convention get scripts that translate.

use super::draft::{Draft, portable};
use super::version::Version;
use crate::base::{Comparison, Error, Ignore, Result, Source, SourceFile, Tolerance};
use crate::problem::{Checker, Checking, Convention, Problem, ProgramFile, StaticCheck};
use crate::run::engine::Engine;
use crate::run::toolchain::Language;

pub(super) fn write_input_validators(
    draft: &Draft,
    engine: &Engine,
    problem: &Problem,
) -> Result<()> {
    for grammar in &problem.grammars {
        let name = portable(&grammar.file_name().unwrap_or_default().to_string_lossy());
        draft.write(&format!("input_validators/{name}"), problem.grammar_text(grammar)?)?;
    }
    for validator in &problem.validators {
        let folder =
            format!("input_validators/{}", portable(&validator.program.name).replace('.', "_"));
        let script = include_str!("templates/input_validator.sh");
        write_wrapped(draft, engine, &folder, script, &[("validator", &validator.program)])?;
    }
    Ok(())
}

/// How the package's output is validated.
pub(super) struct Validation {
    /// Whether it has a validator of its own.
    pub is_custom: bool,
    pub flags: Vec<String>,
}

/// Writes the output validator, if one is needed.
pub(super) fn write_output_validator(
    draft: &Draft,
    engine: &Engine,
    problem: &Problem,
    version: Version,
) -> Result<Validation> {
    let folder = |name: &str| match version {
        Version::Legacy => format!("output_validators/{name}"),
        Version::Current => "output_validator".to_owned(),
    };
    let (name, script) = match &problem.checking {
        Checking::Compare(comparison) => {
            let validation = validation(comparison, problem.leniency.ignores(Ignore::Case));
            if validation.is_custom {
                draft.write(
                    &(folder("lines") + "/lines.cpp"),
                    include_str!("templates/lines.cpp"),
                )?;
            }
            return Ok(validation);
        }
        Checking::Checkers(_) => ("checker1", include_str!("templates/checker.sh")),
        Checking::Interactive { .. } => ("interactor", include_str!("templates/interactor.sh")),
    };
    let script = format!("{script}\n{}", include_str!("templates/testlib_verdict.sh"));
    write_checker(draft, engine, &folder(name), &script, &problem.checking.roles())?;
    Ok(Validation { is_custom: true, flags: Vec::new() })
}

/// Writes the driver as included files, and gives the ids of the only languages that are allowed.
pub(super) fn write_driver<'a>(
    draft: &Draft,
    engine: &'a Engine,
    problem: &Problem,
) -> Result<Vec<&'a str>> {
    let driver = problem.driver_files()?;
    let is_own = |file: &SourceFile, language: &Language| {
        file.path.starts_with(&format!("{}/", language.id))
    };
    let all = engine.languages();
    let shared: Vec<_> =
        driver.iter().filter(|file| !all.iter().any(|it| is_own(file, it))).cloned().collect();
    let is_served = |language: &&Language| {
        driver.iter().any(|file| is_own(file, language))
            || shared.iter().any(|file| language.owns(file))
    };
    let mut allowed: Vec<_> = all.iter().filter(|it| problem.languages.contains(&it.id)).collect();
    if allowed.is_empty() {
        allowed.extend(all.iter().filter(is_served));
    }
    if allowed.is_empty() {
        draft.write_files("include/default/", &shared)?;
    }
    for language in &allowed {
        let folder = format!("include/{}/", StaticCheck::language_code(&language.id));
        draft.write_files(&folder, &shared)?;
        for file in driver.iter().filter(|file| is_own(file, language)) {
            draft
                .write(&format!("{folder}{}", &file.path[language.id.len() + 1..]), &file.bytes)?;
        }
    }
    Ok(allowed.into_iter().map(|language| language.id.as_str()).collect())
}

/// Only `lines` needs a validator of our own.
fn validation(comparison: &Comparison, ignores_case: bool) -> Validation {
    let is_custom = matches!(comparison, Comparison::Lines { .. });
    let (case_sensitive, space_sensitive, tolerance) = match *comparison {
        Comparison::Exact => (true, true, None),
        Comparison::Lines { tolerance } => (false, false, tolerance),
        Comparison::Tokens { tolerance } => (true, false, tolerance),
        Comparison::Kattis { case_sensitive, space_sensitive, tolerance } => {
            (case_sensitive, space_sensitive, tolerance)
        }
    };
    let Tolerance { absolute, relative } = tolerance.unwrap_or_default();
    let flags = [
        (case_sensitive && !ignores_case).then(|| "case_sensitive".to_owned()),
        (is_custom && ignores_case).then(|| "ignore case".to_owned()),
        space_sensitive.then(|| "space_change_sensitive".to_owned()),
        absolute.map(|bound| format!("float_absolute_tolerance {bound:e}")),
        relative.map(|bound| format!("float_relative_tolerance {bound:e}")),
    ];
    let words = flags.iter().flatten().flat_map(|flag| flag.split(' '));
    Validation { is_custom, flags: words.map(str::to_owned).collect() }
}

fn write_checker(
    draft: &Draft,
    engine: &Engine,
    folder: &str,
    script: &str,
    parts: &[(&str, &Checker)],
) -> Result<()> {
    match parts {
        [(_, only)] if only.convention == Convention::Kattis => {
            draft.write_source(folder, &only.program.read()?)
        }
        _ if parts.iter().all(|(_, part)| part.convention == Convention::Testlib) => {
            let programs: Vec<_> =
                parts.iter().map(|&(role, part)| (role, &part.program)).collect();
            write_wrapped(draft, engine, folder, script, &programs)
        }
        _ => Err(Error::usage(
            "an interactor with a checker can be exported only if both are testlib's",
        )
        .fix("let the interactor decide alone, or use the testlib convention in both")),
    }
}

/// Writes each program in a subfolder named for its role, where `script` finds it as `ROLE/run`.
fn write_wrapped(
    draft: &Draft,
    engine: &Engine,
    folder: &str,
    script: &str,
    programs: &[(&str, &ProgramFile)],
) -> Result<()> {
    let mut build = "#!/bin/sh\nset -e\n".to_owned();
    for (role, program) in programs {
        let source = program.read()?;
        draft.write_source(&format!("{folder}/{role}"), &source)?;
        let commands = build_commands(engine.language_of(&source), &source).ok_or_else(|| {
            Error::usage("export cannot write a build script for this program's language")
                .in_file(&program.path)
                .fix("write it in C, C++, Rust, Python or Java, or give it build and run scripts")
        })?;
        build += &format!("(\ncd {role}\n{commands}\n)\n");
    }
    draft.write(&format!("{folder}/build"), build)?;
    draft.write(&format!("{folder}/run"), script)
}

/// Shell commands that turn the source, in the current folder, into an executable called `run`.
fn build_commands(language: Option<&str>, source: &Source) -> Option<String> {
    if source.file("build").is_some() || source.file("run").is_some() {
        return Some("if [ -f build ]; then sh build; fi\nchmod +x run".to_owned());
    }
    let with = |extensions: &[&str]| -> Vec<&str> {
        let files = source
            .files
            .iter()
            .filter(|file| extensions.contains(&&*file.extension().to_lowercase()));
        let mut paths: Vec<_> = files.map(|file| file.path.as_str()).collect();
        paths.sort_by_key(|path| !path.to_lowercase().contains("main"));
        paths
    };
    let all = |extensions| shlex::try_join(with(extensions)).ok();
    let main = |extensions| shlex::try_quote(with(extensions).first()?).ok().map(String::from);
    let launcher = |command: String| {
        format!(
            "cat > run <<'END'\n#!/bin/sh\nhere=$(dirname \"$0\")\nexec {command} \"$@\"\nEND\nchmod +x run"
        )
    };
    Some(match language? {
        "c" => format!("cc -O2 -o run {} -lm", all(&["c"])?),
        "cpp" => format!("c++ -O2 -o run {}", all(&["cpp", "cc", "cxx", "c++"])?),
        "rust" => format!("rustc -O --edition 2021 -o run {}", main(&["rs"])?),
        "python" => launcher(format!("python3 \"$here\"/{}", main(&["py"])?)),
        "java" => launcher(format!("java \"$here\"/{}", main(&["java"])?)),
        _ => return None,
    })
}
