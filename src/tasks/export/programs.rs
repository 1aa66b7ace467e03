//! The package's validators. Ours that follow another convention get scripts that translate.

use super::draft::Draft;
use super::portable;
use crate::base::{Comparison, Error, Result, Source, Tolerance};
use crate::problem::{Checker, Checking, Convention, Problem, ProgramFile};
use crate::run::engine::Engine;

const OUTPUT: &str = "output_validators";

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

/// Writes the output validator, if one is needed, and gives the lines of `problem.yaml` for it.
pub(super) fn write_output_validator(
    draft: &Draft,
    engine: &Engine,
    problem: &Problem,
) -> Result<String> {
    match &problem.checking {
        Checking::Compare(comparison) => {
            let (is_custom, flags) = flags(comparison);
            if is_custom {
                draft.write(
                    &format!("{OUTPUT}/lines/lines.cpp"),
                    include_str!("templates/lines.cpp"),
                )?;
            }
            let kind = if is_custom { "custom" } else { "default" };
            Ok(format!("validation: {kind}\nvalidator_flags: \"{}\"", flags.join(" ")))
        }
        Checking::Checkers(checkers) => {
            for (checker, number) in checkers.iter().zip(1..) {
                let folder = format!("{OUTPUT}/checker{number}");
                let script = include_str!("templates/checker.sh");
                write_checker(draft, engine, &folder, script, &[("checker", checker)])?;
            }
            Ok("validation: custom".to_owned())
        }
        Checking::Interactive { interactor, checker } => {
            let checker = checker.as_deref().map(|checker| ("checker", checker));
            let parts: Vec<_> = [("interactor", interactor)].into_iter().chain(checker).collect();
            let script = include_str!("templates/interactor.sh");
            write_checker(draft, engine, &format!("{OUTPUT}/interactor"), script, &parts)?;
            Ok("validation: custom interactive".to_owned())
        }
    }
}

/// Whether the comparison needs our own validator, and the flags for it or for the default one.
fn flags(comparison: &Comparison) -> (bool, Vec<String>) {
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
        case_sensitive.then(|| "case_sensitive".to_owned()),
        space_sensitive.then(|| "space_change_sensitive".to_owned()),
        absolute.map(|bound| format!("float_absolute_tolerance {bound:e}")),
        relative.map(|bound| format!("float_relative_tolerance {bound:e}")),
    ];
    (matches!(comparison, Comparison::Lines { .. }), flags.into_iter().flatten().collect())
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
