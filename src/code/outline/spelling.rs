//! How each language writes the few things that edits add.

use crate::code::syntax::Language;

impl Language {
    pub fn and(self) -> &'static str {
        if self == Self::Python { "and" } else { "&&" }
    }

    pub fn or(self) -> &'static str {
        if self == Self::Python { "or" } else { "||" }
    }

    pub fn not(self) -> &'static str {
        if self == Self::Python { "not " } else { "!" }
    }

    pub fn truth(self, value: bool) -> &'static str {
        let [no, yes] = match self {
            Self::C => ["0", "1"],
            Self::Python => ["False", "True"],
            _ => ["false", "true"],
        };
        if value { yes } else { no }
    }

    /// `code` as a statement.
    pub fn statement(self, code: &str) -> String {
        if self == Self::Python { code.to_owned() } else { format!("{code};") }
    }

    /// A statement that runs `statement` if `test` holds.
    pub fn guarded(self, test: &str, statement: &str) -> String {
        match self {
            Self::Python => format!("if {test}:\n    {}", statement.replace('\n', "\n    ")),
            Self::Rust => format!("if {test} {{ {statement} }}"),
            _ => format!("if ({test}) {statement}"),
        }
    }

    /// An expression that is `yes` if `test` holds, and `no` otherwise. It binds loosely.
    pub fn choice(self, test: &str, yes: &str, no: &str) -> String {
        match self {
            Self::Python => format!("{yes} if {test} else {no}"),
            Self::Rust => format!("if {test} {{ {yes} }} else {{ {no} }}"),
            _ => format!("{test} ? {yes} : {no}"),
        }
    }

    /// A statement that prints `text`, which is already escaped, and nothing after it.
    /// `uses_printf` picks between the two ways of C++.
    pub(super) fn print_text(self, text: &str, uses_printf: bool) -> String {
        let line = text.strip_suffix("\\n");
        match (self, line) {
            (Self::Cpp, _) if !uses_printf => format!("std::cout << \"{text}\";"),
            (Self::C | Self::Cpp, _) => format!("printf(\"{text}\");"),
            (Self::Python, Some("")) => "print()".to_owned(),
            (Self::Python, Some(line)) => format!("print(\"{line}\")"),
            (Self::Python, None) => format!("print(\"{text}\", end=\"\")"),
            (Self::Java, Some("")) => "System.out.println();".to_owned(),
            (Self::Java, Some(line)) => format!("System.out.println(\"{line}\");"),
            (Self::Java, None) => format!("System.out.print(\"{text}\");"),
            (Self::Rust, Some("")) => "println!();".to_owned(),
            (Self::Rust, Some(line)) => format!("println!(\"{line}\");"),
            (Self::Rust, None) => format!("print!(\"{text}\");"),
        }
    }
}
