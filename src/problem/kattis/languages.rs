//! The format's names for languages, and telling a file's language where its extension does not.

use std::sync::LazyLock;

use regex::Regex;

use super::listing::Entry;
use crate::problem::Format;

/// Our id for one of the format's language codes.
pub(super) fn language_id(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        same => same,
    }
}

/// The language of a file that we would otherwise take for another, or for an executable.
pub(super) fn language<'a>(entry: &'a Entry, text: &str, format: Format) -> Option<&'a str> {
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let is_undeclared = format == Format::KattisLegacy && !shebang.contains("python3");
    match entry.extension() {
        "C" => Some("cpp"),
        "py2" => Some("python2"),
        "py" if shebang.contains("python2") || is_undeclared && is_python2(text) => Some("python2"),
        "py" | "py3" | "sh" => None,
        _ if shebang.is_empty() || shebang.starts_with("#![") => None,
        "js" => Some("javascript"),
        "pl" | "pm" => Some("perl"),
        "rb" => Some("ruby"),
        other => Some(other),
    }
}

/// Legacy packages should say which Python they mean in a `#!` line, but old ones do not.
fn is_python2(text: &str) -> bool {
    static ONLY_IN_2: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?m)^[^#\n"']*(\bprint +[\w"'>]|\b(raw_input|xrange)\()"#).ok()
    });
    // Prose in a docstring, such as "print the sum", is not code.
    let code: String = text.split(r#"""""#).step_by(2).collect();
    let defines_them = code.contains("raw_input =") || code.contains("xrange =");
    !defines_them && ONLY_IN_2.as_ref().is_some_and(|signs| signs.is_match(&code))
}
