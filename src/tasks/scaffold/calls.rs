//! Reading the calls of a function exercise.

use regex::regex;

use crate::base::Source;

/// One call to a line. In a list with statements, blank lines part the cases instead.
pub(super) fn split(list: &str) -> Vec<String> {
    let is_comment =
        |line: &&str| ["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
    let lines: Vec<_> = list.lines().filter(|line| !is_comment(line)).map(str::trim_end).collect();
    let is_statement = |line: &&str| {
        let is_open = line.matches(['(', '[', '{']).count() > line.matches([')', ']', '}']).count();
        is_open && !line.ends_with(')') || regex!(r"^[^(]*[^(=!<>]=[^=]|[:;]$").is_match(line)
    };
    let has_paragraphs = lines.join("\n").trim().contains("\n\n");
    if has_paragraphs && lines.iter().any(is_statement) {
        let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
        return paragraphs.map(|lines| lines.join("\n")).collect();
    }
    lines.iter().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
}

/// Whether a test's input is a call of something that `solution` defines, and not text to read.
pub(super) fn is_call(input: &str, solution: &Source) -> bool {
    let Some(call) = regex!(r"^(?:\w+(?:\.|::))?(\w+)\(.*\);?$").captures(input.trim()) else {
        return false;
    };
    let is_definition = |line: &str| {
        let before = line.split_once(&format!(" {}(", &call[1])).map(|(before, _)| before.trim());
        before.is_some_and(|it| regex!(r"^[\w<>\[\]:*& ]+$").is_match(it) && it != "return")
    };
    solution.files.iter().any(|file| file.text().lines().any(is_definition))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::SourceFile;

    #[test]
    fn a_list_has_a_call_to_a_line_or_statements_in_paragraphs() {
        assert_eq!(split("# easy\nf(1)\n f(x=2)\n\nf(3) == 1\n"), ["f(1)", "f(x=2)", "f(3) == 1"]);
        assert_eq!(split("q = Q()\nprint(q.pop())\n\n\nf(1)"), ["q = Q()\nprint(q.pop())", "f(1)"]);
    }

    #[test]
    fn an_input_is_a_call_only_of_what_the_solution_defines() {
        let code = "def area(r):\n  return pow(r, 2)\n";
        let solution = Source::new("s", vec![SourceFile::new("s.py", code)]);
        assert!(is_call("area((1, 2))\n", &solution));
        assert!(!is_call("pow(1, 2)\n", &solution) && !is_call("area 1\n", &solution));
    }
}
