//! `#include "Inc\List.h"` finds `inc/list.h` on Windows, so it is made to find it here.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::SourceFile;
use crate::tasks::grade::names::{only, pattern};

static INCLUDE: LazyLock<Regex> = pattern!(r#"(?m)^([ \t]*#[ \t]*include[ \t]*)"([^"\n]+)""#);

/// Spells each include of one of `files` as that file is named, and logs it.
pub(super) fn respell(files: &mut [SourceFile], repairs: &mut Vec<String>) {
    let paths: Vec<_> = files.iter().map(|file| format!("/{}", file.path)).collect();
    for file in files {
        let logged = repairs.len();
        let text = file.text();
        let mended = INCLUDE.replace_all(&text, |line: &Captures<'_>| {
            let Some(name) = spelling(&line[2], &paths).filter(|name| *name != line[2]) else {
                return line[0].to_owned();
            };
            repairs.push(format!("in `{}`, took `{}` for `{name}`", file.path, &line[2]));
            format!("{}\"{name}\"", &line[1])
        });
        if repairs.len() > logged {
            *file = SourceFile::new(&file.path, mended.as_bytes());
        }
    }
}

/// `written` with the slashes and the case of the one path that ends in it.
fn spelling(written: &str, paths: &[String]) -> Option<String> {
    let written = written.replace("\\\\", "/").replace('\\', "/");
    let below = written.trim_start_matches("../").trim_start_matches("./");
    let ending = format!("/{below}").to_ascii_lowercase();
    let path = only(paths.iter().filter(|path| path.to_ascii_lowercase().ends_with(&ending)))?;
    Some([&written[..written.len() - below.len()], &path[path.len() - below.len()..]].concat())
}
