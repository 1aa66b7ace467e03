//! The small working problems that `new` starts from.

use crate::base::{Error, Result};

/// Each language's id and extension, with its template's files.
macro_rules! languages {
    ($($id:literal => $extension:literal,)*) => {
        [$(Sources {
            id: $id,
            extension: $extension,
            program: include_str!(concat!("template/solution.", $extension)),
            function: include_str!(concat!("template/function/solution.", $extension)),
        }),*]
    };
}

struct Sources {
    id: &'static str,
    extension: &'static str,
    program: &'static str,
    function: &'static str,
}

const LANGUAGES: [Sources; 5] = languages! {
    "c" => "c",
    "cpp" => "cpp",
    "java" => "java",
    "python" => "py",
    "rust" => "rs",
};

/// The generator's cases, which are the last in the template's `problem.toml`.
const GENERATED: &str = "# ...or printed by the generator.";
const DRAWN: &str = "[[cases]]\nname = \"secret/medium-drawn\"\ndraw = \"medium\"\n\n\
    [[cases]]\nname = \"secret/large-drawn\"\ndraw = \"large\"\n";

/// The files of a new problem.
pub(crate) struct Template {
    pub files: Vec<TemplateFile>,
}

pub(crate) struct TemplateFile {
    pub path: String,
    pub role: &'static str,
    pub(super) text: String,
}

fn file(path: impl Into<String>, role: &'static str, text: impl Into<String>) -> TemplateFile {
    TemplateFile { path: path.into(), role, text: text.into() }
}

impl Template {
    /// A program that reads its input and prints its answer, by default in C++.
    pub fn program(language: Option<&str>) -> Result<Self> {
        let sources = sources(language.unwrap_or("cpp"))?;
        let mut manifest = include_str!("template/problem.toml").to_owned();
        let mut others = Vec::new();
        if sources.id == "cpp" {
            others.extend([
                file("generator.cpp", "prints an input", include_str!("template/generator.cpp")),
                file("submissions/accepted/sum.py", "must pass", LANGUAGES[3].program),
                file(
                    "submissions/wrong_answer/narrow.cpp",
                    "must fail",
                    include_str!("template/narrow.cpp"),
                ),
            ]);
        } else {
            // Drawing from the grammar needs no second compiler.
            manifest.replace_range(manifest.find(GENERATED).unwrap_or(manifest.len()).., DRAWN);
            manifest = manifest.replace("\"large\")...", "\"large\").");
        }
        let files = [
            file("problem.toml", "the limits and the list of cases", manifest),
            file("statement.md", "what students read", include_str!("template/statement.md")),
            file("input.ctd", "what a valid input looks like", include_str!("template/input.ctd")),
            file(format!("solution.{}", sources.extension), "gives the answers", sources.program),
        ];
        Ok(Self { files: files.into_iter().chain(others).collect() })
    }

    /// A function that each case calls, by default in Python.
    pub fn function(language: Option<&str>) -> Result<Self> {
        let Sources { id, extension, function, .. } = sources(language.unwrap_or("python"))?;
        let (name, signature) = match *id {
            "java" => ("Digits.digitSum", "static int digitSum(int n)` in a class `Digits"),
            "python" => ("digit_sum", "digit_sum(n)"),
            "rust" => ("digit_sum", "fn digit_sum(n: u32) -> u32"),
            _ => ("digit_sum", "int digit_sum(int n)"),
        };
        let fill = |text: &str| {
            text.replace("LANGUAGE", id).replace("FUNCTION", name).replace("SIGNATURE", signature)
        };
        // The solution without its comment, and with a slip at the boundary.
        let wrong = function.split_once('\n').unwrap_or_default().1.replace("n < 10", "n <= 10");
        let files = vec![
            file(
                "problem.toml",
                "the rules and the list of calls",
                fill(include_str!("template/function/problem.toml")),
            ),
            file(
                "statement.md",
                "what students read",
                fill(include_str!("template/function/statement.md")),
            ),
            file(format!("solution.{extension}"), "gives the answers", *function),
            file(format!("submissions/wrong_answer/ten.{extension}"), "must fail", wrong),
        ];
        Ok(Self { files })
    }
}

fn sources(language: &str) -> Result<&'static Sources> {
    LANGUAGES.iter().find(|sources| sources.id == language).ok_or_else(|| {
        Error::usage(format!("there is no template in `{language}`")).fix(format!(
            "choose one of {}, and then replace its solution",
            LANGUAGES.map(|sources| sources.id).join(", ")
        ))
    })
}
