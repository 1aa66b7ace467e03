//! What one file defines, and what it needs from others.
//!
//! The text is scanned instead of parsed, since this has to work on sources that do not compile
//! and on languages that a workspace adds. The patterns spell out what `\w` would say, because that
//! class alone takes a millisecond to compile, and every command comes through here.

use std::collections::HashSet;
use std::ops::Range;

use regex::regex;

use super::family::{Family, extension};
use crate::base::SourceFile;
use crate::code::lexical::{Code, Dialect};

#[derive(Debug, Default)]
pub(super) struct Inventory {
    /// The text with blanks for its comments and literals.
    pub code: String,
    /// Where its function `main` is named. One under `#ifdef TEST` is not built, and is left out.
    pub mains: Vec<Range<usize>>,
    pub includes: Vec<Include>,
    /// Its lines that import, with their literals.
    pub imports: String,
    /// The package that it says it is in, with dots.
    pub package: String,
    /// The functions and types that other files can use. A method is written `List::push`.
    pub defines: HashSet<String>,
    /// Its global variables, which another file can use once it declares them.
    pub variables: HashSet<String>,
    /// What it defines for itself alone.
    pub private: HashSet<String>,
    /// Its prototypes and `extern` variables.
    pub declares: HashSet<String>,
    pub words: HashSet<String>,
}

/// One `#include`.
#[derive(Debug)]
pub(super) struct Include {
    /// With `/` between folders, however it was written.
    pub name: String,
    /// The name as it stands in the text, with its quotes or brackets.
    pub range: Range<usize>,
    pub is_quoted: bool,
}

impl Inventory {
    pub fn of(file: &SourceFile) -> Self {
        let (family, text) = (Family::of(&file.path), file.text());
        let code = Code::of(file).text().to_owned();
        let words = code.split(|c| !is_word(c)).filter(|word| !word.is_empty());
        let words = words.collect::<HashSet<_>>().into_iter().map(str::to_owned).collect();
        let mut inventory = Self { words, ..Self::default() };
        let with_literals = Dialect::of(file).without_comments(&text);
        if family.has_headers() {
            inventory.includes = includes(&with_literals);
            inventory.read_declarations(&code, family == Family::Header);
        } else {
            let imports = regex!(
                r"(?im)^[ \t]*(?:(?:import|from|export|source|(?:pub\S* )?mod) .*|uses\s[^;]*)|require\(.*| from .*"
            );
            inventory.imports =
                imports.find_iter(&with_literals).flat_map(|line| [line.as_str(), "\n"]).collect();
            inventory.read_definitions(&code, file);
        }
        if !family.is_script() {
            inventory.mains = mains(&code, file);
        }
        Self { code, ..inventory }
    }

    /// C and C++: looks at each statement outside functions and classes.
    fn read_declarations(&mut self, code: &str, is_header: bool) {
        let tokens = regex!(r"(?m)^[ \t]*#(?:\\\n|.)*|~?[[:word:][:^ascii:]]+|::|[{}();=\[,]")
            .find_iter(code);
        let (mut depth, mut head) = (0_usize, Vec::new());
        for token in tokens.map(|token| token.as_str()).filter(|token| !token.contains('#')) {
            match (token, depth) {
                ("{", 0) if head.first() == Some(&"namespace") || head == ["extern"] => {}
                ("{" | ";", 0) => {
                    self.read_statement(&head, token == "{", is_header);
                    depth += usize::from(token == "{");
                }
                ("{", _) => depth += 1,
                ("}", _) => depth = depth.saturating_sub(1),
                (_, 0) => {
                    head.push(token);
                    continue;
                }
                _ => {}
            }
            head.clear();
        }
    }

    fn read_statement(&mut self, head: &[&str], has_body: bool, is_header: bool) {
        let is_name =
            |token: &str| token.starts_with(|c: char| c.is_alphabetic() || "_~".contains(c));
        let end = head.iter().position(|token| matches!(*token, "(" | "=" | "operator"));
        let name = match end.map(|end| &head[..=end]) {
            Some([.., class, "::", "operator"]) => Some(format!("{class}::operator")),
            // Only the types of its operands tell one operator from another.
            Some(start @ [.., "operator"]) => {
                Some(head[start.len() - 1..].join(" ").replace(":: ", ""))
            }
            Some([.., class, "::", name, "("]) => Some(format!("{class}::{name}")),
            Some([.., class, "::", name, "="]) => Some(format!("{class}::{name}")),
            Some([.., name, "("]) => Some((*name).to_owned()),
            _ => None,
        };
        let is_type = |pair: &&[&str]| matches!(pair[0], "class" | "struct") && is_name(pair[1]);
        let is_static = head.contains(&"static");
        match (name, head.windows(2).rfind(is_type)) {
            _ if matches!(head.first(), Some(&("using" | "typedef"))) => {}
            (Some(name), _) if name == "main" => {}
            // A static member of a class is defined outside it.
            (Some(name), _) if !has_body && end.is_some_and(|end| head[end] == "=") => {
                self.variables.insert(name);
            }
            (Some(name), _) if !has_body => _ = self.declares.insert(name),
            (Some(name), _) if is_static => _ = self.private.insert(name),
            (Some(name), _) => _ = self.defines.insert(name),
            (None, Some(pair)) if has_body && end.is_none() => {
                let types = if is_header { &mut self.defines } else { &mut self.private };
                types.insert(pair[1].to_owned());
            }
            (None, _) => {
                let ends_name =
                    |at: usize| matches!(head.get(at + 1), None | Some(&("=" | "," | "[")));
                let names = (1..head.len()).filter(|&at| is_name(head[at]) && ends_name(at));
                let names = names.map(|at| head[at].to_owned());
                match () {
                    () if head.contains(&"extern") => self.declares.extend(names),
                    () if is_static => self.private.extend(names),
                    () => self.variables.extend(names),
                }
            }
        }
    }

    /// Other languages start a definition with a keyword.
    fn read_definitions(&mut self, code: &str, file: &SourceFile) {
        let definition = regex!(
            r"(?m)[{}]|(?-u:\b)(?:class|interface|enum|record|struct|object|trait|type|fun|fn|function|func(?: \([^)]*\))?|^def)[ \t]+([[:word:][:^ascii:]]+)"
        );
        // C# puts its classes inside the braces of a namespace.
        let outermost = usize::from(extension(&file.path) == "cs");
        let mut depth = 0_usize;
        for found in definition.captures_iter(code) {
            match (&found[0], found.get(1).map(|name| name.as_str().to_owned())) {
                ("{", _) => depth += 1,
                (_, None) => depth = depth.saturating_sub(1),
                (_, Some(name)) if name == "main" => {}
                (_, Some(name)) if depth <= outermost => _ = self.defines.insert(name),
                (_, Some(name)) => _ = self.private.insert(name),
            }
        }
        let package = regex!(r"(?m)^[ \t]*package[ \t]+([[:word:][:^ascii:].]+)").captures(code);
        self.package = package.map(|found| found[1].to_owned()).unwrap_or_default();
    }
}

fn includes(text: &str) -> Vec<Include> {
    let lines =
        regex!(r#"(?m)^[ \t]*#[ \t]*include[ \t]*("[^"\n]+"|<[^>\n]+>)"#).captures_iter(text);
    let include = |found: regex::Match<'_>| {
        let name = &found.as_str()[1..found.len() - 1];
        Include {
            name: name.replace("\\\\", "/").replace('\\', "/"),
            range: found.range(),
            is_quoted: found.as_str().starts_with('"'),
        }
    };
    lines.filter_map(|line| line.get(1)).map(include).collect()
}

fn mains(code: &str, file: &SourceFile) -> Vec<Range<usize>> {
    let self_test = regex!(
        r"(?ms)^[ \t]*#[ \t]*if(?:def|[ \t]+defined)?[ \t(]+[[:word:]]*(?:TEST|_MAIN|STANDALONE).*?^[ \t]*#[ \t]*(?:else|endif)"
    );
    let unbuilt: Vec<_> = self_test.find_iter(code).map(|block| block.range()).collect();
    let name = if extension(&file.path) == "cs" { "Main" } else { "main" };
    let found = regex!(r"(?:^|[[:ascii:]--[[:word:].:>]])([Mm]ain)\s*\(").captures_iter(code);
    let names = found.filter_map(|found| found.get(1)).filter(|found| found.as_str() == name);
    let is_built = |at: &Range<usize>| !unbuilt.iter().any(|block| block.contains(&at.start));
    names.map(|found| found.range()).filter(is_built).collect()
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
