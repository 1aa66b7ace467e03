//! How characters and code are spelt in Markdown, and what LaTeX's commands for them stand for.

/// A character that stays text in Markdown.
pub(super) fn escaped(c: char) -> String {
    if "\\`*_[]<>$#|&".contains(c) { format!("\\{c}") } else { c.to_string() }
}

/// A run of backticks longer than any in `code`, and than `least`.
fn backticks(code: &str, least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub(super) fn fenced(code: &str) -> String {
    let fence = backticks(code, 3);
    format!("{fence}\n{}\n{fence}", code.trim_matches('\n'))
}

pub(super) fn inline_code(code: &str) -> String {
    let (fence, pad) = (backticks(code, 1), if code.contains('`') { " " } else { "" });
    if code.is_empty() { String::new() } else { format!("{fence}{pad}{code}{pad}{fence}") }
}

/// The text of a command that takes no argument.
pub(super) fn symbol(command: &str) -> Option<&str> {
    Some(match command {
        "%" | "&" | "_" | "#" | "$" | "{" | "}" | "LaTeX" | "TeX" => command,
        " " | "\n" | ";" | ":" | "quad" | "qquad" | "space" => " ",
        "," => "\u{a0}",
        "ldots" | "dots" | "textellipsis" => "…",
        "textbackslash" => "\\",
        "textasciitilde" => "~",
        "textasciicircum" => "^",
        "textunderscore" => "_",
        "textless" => "<",
        "textgreater" => ">",
        "textbar" => "|",
        "textquotesingle" => "'",
        "textquotedbl" => "\"",
        "textdegree" => "°",
        "textendash" => "–",
        "textemdash" => "—",
        "copyright" | "textcopyright" => "©",
        "pounds" => "£",
        "euro" => "€",
        "ss" => "ß",
        "aa" => "å",
        "AA" => "Å",
        "ae" => "æ",
        "o" => "ø",
        "O" => "Ø",
        "l" => "ł",
        "L" => "Ł",
        "i" => "i",
        _ => return None,
    })
}

/// The combining mark of an accent's command.
pub(super) fn accent(command: &str) -> Option<char> {
    Some(match command {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30a}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "c" => '\u{327}',
        _ => return None,
    })
}

/// What a run of marks at the start of `text` is typeset as, and its length.
pub(super) fn ligature(text: &str) -> Option<(&'static str, usize)> {
    const LIGATURES: [(&str, &str); 8] = [
        ("---", "—"),
        ("--", "–"),
        ("``", "“"),
        ("''", "”"),
        ("`", "'"),
        ("<<", "«"),
        (">>", "»"),
        ("~", " "),
    ];
    LIGATURES
        .iter()
        .find(|(marks, _)| text.starts_with(marks))
        .map(|&(marks, set)| (set, marks.len()))
}
