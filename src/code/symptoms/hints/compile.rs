//! Slips that stop a program from compiling.

use regex::regex;

use super::Slip;
use crate::base::{FindingKind, Source, SourceLine, text};
use crate::code::symptoms::{Code, own_file, quote};

/// Standard headers, by their C++ name, with the names that students forget them for.
const HEADERS: [(&str, &str); 19] = [
    ("cstring", "memset memcpy memcmp memmove strlen strcmp strncmp strcpy strncpy strcat strchr"),
    ("cstdio", "scanf printf puts getchar putchar sscanf sprintf fgets freopen EOF stdin stdout"),
    ("cstdlib", "abs malloc calloc free exit atoi qsort rand system"),
    ("cmath", "sqrt pow fabs floor ceil round log exp sin cos"),
    ("climits", "INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX"),
    ("cstdint", "int64_t uint64_t int32_t uint32_t uint8_t"),
    ("cctype", "isdigit isalpha isspace tolower toupper"),
    ("cassert", "assert"),
    ("iostream", "cin cout cerr endl"),
    ("iomanip", "setprecision setw setfill"),
    (
        "algorithm",
        "sort min max fill reverse unique lower_bound upper_bound max_element min_element",
    ),
    ("numeric", "accumulate iota gcd"),
    ("string", "string getline to_string stoi"),
    ("vector", "vector"),
    ("queue", "queue priority_queue"),
    ("deque", "deque"),
    ("stack", "stack"),
    ("map", "map multimap"),
    ("set", "set multiset"),
];

/// What only Windows compilers have, and what to do instead.
const WINDOWS_ONLY: [(&str, &str); 7] = [
    ("conio.h", "Remove it, and any `getch()`."),
    ("windows.h", "Remove it."),
    ("stdafx.h", "Remove it."),
    ("pch.h", "Remove it."),
    ("scanf_s", "Use `scanf`."),
    ("gets_s", "Use `fgets`."),
    ("__int64", "Use `long long`."),
];

/// One error of a compiler's log, in the candidate's own code.
pub(crate) struct CompileError {
    pub place: SourceLine,
    pub message: String,
}

/// The error to mend first, since later ones often follow from it.
pub(crate) fn first_error(log: &str, source: &Source) -> Option<CompileError> {
    errors(log, source).into_iter().next()
}

/// Each error that a compiler's log places in the candidate's own code.
pub(crate) fn errors(log: &str, source: &Source) -> Vec<CompileError> {
    let layouts = [
        regex!(r"(?m)^(?<path>[^:\n]+):(?<line>[0-9]+):(?:[0-9]+:)? (?:fatal )?error: (?<text>.*)"),
        regex!(r"(?m)^error(?:\[.*?\])?: (?<text>.*)\n *--> (?<path>.*):(?<line>[0-9]+):[0-9]+$"),
        regex!(r#"File "(?<path>.*)", line (?<line>[0-9]+).*\n(?: .*\n)*.*?Error: (?<text>.*)"#),
    ];
    let found = layouts.iter().flat_map(|layout| layout.captures_iter(log)).take(100);
    found
        .filter_map(|error| {
            let place = quote(own_file(source, &error["path"])?, error["line"].parse().ok()?)?;
            Some(CompileError { place, message: text::clip(&error["text"], 200) })
        })
        .collect()
}

pub(super) fn slips(code: &Code, errors: &[CompileError]) -> Vec<Slip> {
    let errors: Vec<_> = errors.iter().filter(|error| error.place.file == code.file.path).collect();
    let mut slips = pasted_characters(code, &errors);
    for error in errors {
        let Some((what, fix)) = advice(code, &error.message) else { continue };
        if slips.iter().all(|told| told.fix != fix) {
            slips.push(Slip::new(FindingKind::Compile, Some(error.place.clone()), what, fix));
        }
    }
    slips
}

/// Characters that look like spaces or punctuation, on lines that the compiler rejects.
fn pasted_characters(code: &Code, errors: &[&CompileError]) -> Vec<Slip> {
    let odd = code.find(regex!(r"[^\x00-\x7f]")).filter_map(|found| {
        let (offset, c) = (found.get_match().start(), found[0].chars().next()?);
        Some((offset, c, lookalike(c)?))
    });
    let odd: Vec<_> = odd.collect();
    let first_of = |spaces: bool| {
        let mut alike = odd.iter().filter(move |(.., plain)| (*plain == ' ') == spaces);
        let &(offset, c, plain) = alike.next()?;
        let line = code.place(offset)?.line;
        errors.iter().find(|error| error.place.line.abs_diff(line) <= 1)?;
        let what = match c {
            '\u{a0}' => "a no-break space".to_owned(),
            _ if spaces => "a special space".to_owned(),
            _ => format!("`{c}` in place of `{plain}`"),
        };
        let what = format!("The code has {what} (U+{:04X}).", u32::from(c));
        let others = match alike.count() {
            0 => String::new(),
            more => format!(", and the {} more like it", text::thousands(more)),
        };
        let fix =
            format!("Such characters come from web pages and input methods. Retype it{others}.");
        Some(Slip::new(FindingKind::Compile, code.place(offset), what, fix))
    };
    [true, false].into_iter().filter_map(first_of).collect()
}

/// The ASCII character that `c` passes for.
fn lookalike(c: char) -> Option<char> {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '–' | '—' | '−' => Some('-'),
        '【' => Some('['),
        '】' => Some(']'),
        '。' => Some('.'),
        '\u{200b}' | '\u{feff}' => Some(' '),
        _ => c.is_whitespace().then_some(' '),
    }
}

/// The slip behind an error, and what to do about it.
fn advice(code: &Code, error: &str) -> Option<(String, String)> {
    let ambiguous = regex!(r"^reference to .([A-Za-z0-9_]+). is ambiguous").captures(error);
    if let Some(found) = ambiguous.filter(|_| code.has(regex!(r"using\s+namespace\s+std"))) {
        let name = &found[1];
        return Some((
            format!(
                "Your `{name}` clashes with `std::{name}`, which `using namespace std` brings in."
            ),
            format!("Give yours another name, or write `::{name}`."),
        ));
    }
    let name = unknown_name(error)?;
    let told = |what: &str, fix: &str| Some((format!("`{name}` {what}."), fix.to_owned()));
    if let Some((_, fix)) = WINDOWS_ONLY.into_iter().find(|(known, _)| *known == name) {
        return told("exists only on Windows", fix);
    }
    let is_c = code.file.extension() == "c";
    match name {
        "gets" => told(
            "was removed from the language, since it cannot know the buffer's size",
            "Use `fgets(line, sizeof line, stdin)`, which keeps the line break.",
        ),
        "system" if code.text().to_ascii_lowercase().contains("\"pause\"") => told(
            "is declared in <cstdlib>, which is not included",
            "Remove `system(\"pause\")`: nobody is there to press a key.",
        ),
        "bool" | "true" | "false" if is_c => {
            told("needs a header in C", "Add `#include <stdbool.h>`.")
        }
        _ => missing_header(code, name, is_c).and_then(|(what, fix)| told(what, &fix)),
    }
}

/// The name or header that a C or C++ compiler says it does not know.
fn unknown_name(error: &str) -> Option<&str> {
    const PHRASES: [&str; 7] = [
        "not declared",
        "undeclared",
        "is not a member of",
        "does not name a",
        "unknown type name",
        "implicit declaration",
        "no member named",
    ];
    if let Some(header) = error.strip_suffix(": No such file or directory") {
        return Some(header);
    }
    let known = PHRASES.iter().any(|phrase| error.contains(phrase));
    error.split(['\'', '‘', '’']).nth(1).filter(|_| known)
}

fn missing_header(code: &Code, name: &str, is_c: bool) -> Option<(&'static str, String)> {
    let (header, _) =
        HEADERS.into_iter().find(|(_, names)| names.split(' ').any(|it| it == name))?;
    let c_header = header.strip_prefix('c').map(|stem| format!("{stem}.h"));
    let included = code.find(regex!(r"#[ \t]*include[ \t]*<(.*?)>")).any(|include| {
        [Some(header), c_header.as_deref(), Some("bits/stdc++.h")].contains(&Some(&include[1]))
    });
    if included {
        let fix = "Write `std::` in front of such names, or add `using namespace std;`.";
        let is_unqualified = !is_c && !code.text().contains("namespace std");
        return is_unqualified.then(|| ("is in the namespace `std`", fix.to_owned()));
    }
    let spelt = if is_c { c_header? } else { header.to_owned() };
    let fix = format!("Add `#include <{spelt}>`; only some compilers let you leave it out.");
    Some(("is declared in a header that is not included", fix))
}
