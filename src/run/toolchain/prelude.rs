//! The part of a source that can be precompiled without changing its meaning.

/// The header that brings in the whole library, after which others add nothing.
const EVERYTHING: &str = "bits/stdc++.h";

/// The system headers that a source includes before it says anything else. Reading them early is
/// the same as reading them in place, since no macro or pragma of the source can come first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Prelude(Vec<String>);

impl Prelude {
    pub fn of(mut text: &str) -> Option<Self> {
        let mut headers = Vec::new();
        while let Some((header, rest)) = skip_comments(text).and_then(system_include) {
            headers.push(header.to_owned());
            text = rest;
            if header == EVERYTHING {
                break;
            }
        }
        (!headers.is_empty()).then_some(Self(headers))
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|header| format!("#include <{header}>\n")).collect()
    }

    /// How many builds repay precompiling it; `None` for C's headers, which are quick anyway.
    pub fn break_even(&self) -> Option<usize> {
        let is_from_c = |header: &String| {
            header != EVERYTHING
                && (header.ends_with(".h")
                    || header.starts_with('c') && !matches!(header.as_str(), "chrono" | "complex"))
        };
        (!self.0.iter().all(is_from_c)).then_some(5)
    }
}

/// `None` where a line splice makes a comment's end uncertain.
fn skip_comments(mut text: &str) -> Option<&str> {
    loop {
        text = text.trim_ascii_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return Some(text),
        };
        let (comment, rest) = text[2..].split_once(end)?;
        if comment.contains('\\') {
            return None;
        }
        text = rest;
    }
}

fn system_include(text: &str) -> Option<(&str, &str)> {
    let blank = [' ', '\t'];
    let directive = text.strip_prefix('#')?.trim_start_matches(blank).strip_prefix("include")?;
    let (header, rest) = directive.trim_start_matches(blank).strip_prefix('<')?.split_once('>')?;
    let is_name = header.chars().all(|c| c.is_ascii_alphanumeric() || "_./+".contains(c));
    let after = rest.trim_start_matches(blank);
    (is_name
        && !header.contains("..")
        && !header.starts_with('/')
        && (after.starts_with('\n') || after.starts_with("//")))
    .then_some((header, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prelude(text: &str) -> Option<String> {
        Prelude::of(text).map(|prelude| prelude.text())
    }

    #[test]
    fn takes_only_the_headers_that_nothing_precedes() {
        assert_eq!(
            prelude("/* a */ // b\n#include<queue> // c\n # include <map>\n#define int long\n#include <set>\n").as_deref(),
            Some("#include <queue>\n#include <map>\n")
        );
        for text in [
            "#define NDEBUG\n#include <bits/stdc++.h>\n",
            "#pragma GCC optimize(3)\n#include <bits/stdc++.h>\n",
            "// spliced \\\n#include <bits/stdc++.h>\n",
            "#include \"own.h\"\n#include <queue>\n",
            "#include <queue> int x;\n",
        ] {
            assert_eq!(prelude(text), None, "{text}");
        }
    }
}
