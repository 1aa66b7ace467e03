//! Building a project with its own Makefile.

use super::Engine;
use super::plan::BuildPlan;
use super::rejection::Rejection;
use super::step::{Compiled, Step};
use super::support;
use crate::base::{Result, SourceFile, files};

/// Holds the scripts that stand in for the compiler. It comes first on `PATH`.
const WRAPPERS: &str = ".kibitzer";
/// The target is asked for by name only if the default one does not make it.
const SCRIPT: &str =
    r#"PATH=$HOME/.kibitzer:$PATH; make -s && { [ -e "$0" ] || make -s -- "$0"; }"#;

impl Engine {
    pub(super) fn make(&self, plan: &BuildPlan, target: &str) -> Result<Compiled> {
        let target = target.trim_start_matches("./");
        let staged = &plan.staged.files;
        let is_makefile =
            |file: &SourceFile| ["Makefile", "makefile", "GNUmakefile"].contains(&&*file.path);
        if !staged.iter().any(is_makefile) {
            return Ok(Err(Rejection::because(
                "there is no Makefile, and the problem runs `make`",
            )));
        }
        // What was built on the author's machine must not pass for up to date.
        let mut inputs: Vec<_> = staged.iter().filter(|file| !is_binary(file)).cloned().collect();
        let runtimes = self.runtimes(plan)?;
        inputs.extend(wrappers(plan, &runtimes));
        inputs.extend(
            runtimes
                .into_iter()
                .map(|it| SourceFile { path: format!("{WRAPPERS}/{}", it.path), ..it }),
        );
        let command = ["/bin/sh", "-c", SCRIPT, target].map(String::from).into();
        let built = self.compile_step(plan, Step::new(&plan.installed, command, inputs, "./"))?;
        Ok(built.and_then(|mut built| {
            built.retain(|file| {
                !file.path.split('/').any(files::is_litter) && file.extension() != "o"
            });
            match built.iter().find(|file| file.path == target) {
                Some(file) if is_binary(file) || file.bytes.starts_with(b"#!") => Ok(built),
                Some(_) => Err(Rejection::because(format!("`{target}` is not a program"))),
                None => Err(Rejection::because(format!("`make` did not make the file `{target}`"))),
            }
        }))
    }
}

fn is_binary(file: &SourceFile) -> bool {
    [&b"\x7fELF"[..], b"!<arch>\n"].iter().any(|magic| file.bytes.starts_with(magic))
}

/// A script for each name of the compiler, so that the problem's flags and the build mode's apply
/// whatever the Makefile says.
fn wrappers(plan: &BuildPlan, runtimes: &[SourceFile]) -> Vec<SourceFile> {
    let (language, toolchain) = (&plan.installed.language, &plan.installed.toolchain);
    let Some(compiler) = language.compile.first() else { return Vec::new() };
    let quoted = |words: Vec<&String>| {
        let words = words.into_iter().filter(|flag| !support::is_request(flag));
        words.filter_map(|word| shlex::try_quote(word).ok()).collect::<Vec<_>>().join(" ")
    };
    let tool = toolchain.tool(compiler);
    let quirks = language.quirks().iter().flat_map(|quirk| &quirk.flags);
    let before = quoted([&tool].into_iter().chain(quirks).collect());
    let flags = plan.spec.problem_flags(language).iter().chain(language.mode_flags(plan.spec.mode));
    let after = quoted(flags.collect());
    let objects: String =
        runtimes.iter().map(|file| format!(r#" "$HOME/{WRAPPERS}/{}""#, file.path)).collect();
    let script = format!(
        r#"#!/bin/sh
for word; do
  case $word in -c|-S|-E|-M|-MM|-r|-shared|-v|--version|-dump*|-print-*) exec {before} "$@" {after};; esac
done
exec {before} "$@" {after}{objects}
"#
    );
    let names = language.aliases.iter();
    names.map(|name| SourceFile::new(format!("{WRAPPERS}/{name}"), &script)).collect()
}
