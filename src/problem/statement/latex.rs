//! The LaTeX of Kattis's and Polygon's statements, as Markdown. Formulas stay as they are.
//!
//! A command that is not known is dropped and its arguments are kept, so that no words are lost.

use std::collections::HashMap;

use regex::regex;

use super::reader::Reader;
use super::spelling::{accent, escaped, fenced, inline_code, ligature, symbol};

/// Together these bound the work on a statement whose macros call each other.
const MAX_DEPTH: usize = 40;
const MAX_EXPANDED_BYTES: usize = 1 << 20;

/// Commands about layout, each with the number of arguments to drop.
const LAYOUT: [(&str, usize); 16] = [
    ("label", 1),
    ("vspace", 1),
    ("hspace", 1),
    ("usepackage", 1),
    ("documentclass", 1),
    ("pagestyle", 1),
    ("color", 1),
    ("textcolor", 1),
    ("cline", 1),
    ("phantom", 1),
    ("parbox", 1),
    ("scalebox", 1),
    ("setlength", 2),
    ("setcounter", 2),
    ("multicolumn", 2),
    ("rule", 2),
];

pub(super) fn to_markdown(latex: &str, constant: &dyn Fn(&str) -> Option<String>) -> String {
    let mut converter =
        Converter { constant, macros: HashMap::new(), depth: 0, expanded: 0, is_code: false };
    let rough = converter.text(latex);
    // White space between blocks adds up, but inside a code block it is the author's.
    let (mut tidy, mut in_code) = (String::new(), false);
    for line in rough.lines() {
        in_code ^= line.trim_start().starts_with("```");
        if in_code || !line.trim().is_empty() {
            tidy.extend([if in_code { line } else { line.trim_end_matches(' ') }, "\n"]);
        } else if !tidy.ends_with("\n\n") {
            tidy.push('\n');
        }
    }
    tidy.replace("\\\n\n", "\n\n").trim().to_owned() + "\n"
}

struct Converter<'a> {
    constant: &'a dyn Fn(&str) -> Option<String>,
    /// The statement's own commands: how many arguments each takes, and its text.
    macros: HashMap<String, (usize, String)>,
    depth: usize,
    expanded: usize,
    /// In typewriter text nothing is escaped, and no marks are joined.
    is_code: bool,
}

fn block(markdown: &str) -> String {
    format!("\n\n{}\n\n", markdown.trim())
}

fn one_line(text: &str) -> String {
    text.replace("\\\n", " ").split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

impl Converter<'_> {
    fn text(&mut self, latex: &str) -> String {
        if self.depth >= MAX_DEPTH {
            return self.literal(latex);
        }
        self.depth += 1;
        let (mut reader, mut markdown) = (Reader(latex), String::new());
        while !reader.0.is_empty() {
            let piece = self.piece(&mut reader);
            // An indented line would be code in Markdown.
            let is_indent = piece == " " && markdown.ends_with(['\n', ' ']) && !self.is_code;
            markdown += if is_indent { "" } else { &piece };
        }
        self.depth -= 1;
        markdown
    }

    fn literal(&self, text: &str) -> String {
        if self.is_code { text.to_owned() } else { text.chars().map(escaped).collect() }
    }

    fn piece(&mut self, reader: &mut Reader) -> String {
        if let Some((set, length)) =
            ligature(reader.0).filter(|(set, _)| !self.is_code || *set == " ")
        {
            reader.take(length);
            return set.to_owned();
        }
        for (mark, is_display) in [("$$$$$$", true), ("$$$", false), ("$$", true), ("$", false)] {
            if reader.skip(mark) {
                return self.formula(reader.balanced("\0", mark), is_display);
            }
        }
        match reader.next_char() {
            Some('\\') => self.command(reader),
            Some('{') => self.text(reader.balanced("{", "}")),
            Some('%') => {
                reader.until("\n");
                if reader.0.starts_with('\n') { "\n".to_owned() } else { String::new() }
            }
            Some('\t') => " ".to_owned(),
            Some('}') | None => String::new(),
            Some(c) => self.literal(&c.to_string()),
        }
    }

    fn formula(&mut self, latex: &str, is_display: bool) -> String {
        let formula = one_line(&self.expanded_in(latex));
        match () {
            () if formula.is_empty() || self.is_code => formula,
            () if is_display => block(&format!("$${formula}$$")),
            () => format!("${formula}$"),
        }
    }

    /// A formula with the statement's own commands and constants filled in.
    fn expanded_in(&mut self, latex: &str) -> String {
        let (mut reader, mut filled) = (Reader(latex), String::new());
        while let Some(c) = reader.next_char() {
            if c != '\\' {
                filled.push(c);
                continue;
            }
            let name = reader.command();
            match self.expansion(name, &mut reader).filter(|_| self.depth < MAX_DEPTH) {
                Some(text) => {
                    self.depth += 1;
                    filled += &self.expanded_in(&text);
                    self.depth -= 1;
                }
                None => filled.extend(["\\", name]),
            }
        }
        filled
    }

    fn expansion(&mut self, name: &str, reader: &mut Reader) -> Option<String> {
        if name == "constant" {
            let name = reader.argument();
            return (self.constant)(name).or(Some(name.to_owned()));
        }
        let (count, text) = self.macros.get(name).filter(|_| self.expanded < MAX_EXPANDED_BYTES)?;
        let arguments: Vec<_> = (0..*count).map(|_| reader.argument()).collect();
        let mut parts = text.split('#');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts.take_while(|_| self.expanded < MAX_EXPANDED_BYTES).take(100) {
            let number = part.get(..1).and_then(|digit| digit.parse::<usize>().ok());
            match number.and_then(|number| arguments.get(number.checked_sub(1)?)) {
                Some(argument) => filled.extend([argument, &part[1..]]),
                None => filled.extend(["#", part]),
            }
        }
        self.expanded += filled.len() + 1;
        Some(filled)
    }

    fn command(&mut self, reader: &mut Reader) -> String {
        let name = reader.command();
        if let Some(text) = self.expansion(name, reader) {
            return self.text(&text);
        }
        if let Some(text) = symbol(name) {
            return self.literal(text);
        }
        if let Some(mark) = accent(name) {
            let letter = self.text(reader.argument());
            return if letter.is_empty() { self.literal(name) } else { format!("{letter}{mark}") };
        }
        if name.starts_with(char::is_alphabetic) || name == "\\" {
            reader.skip("*");
        }
        match name {
            "(" => self.formula(reader.until("\\)"), false),
            "[" => self.formula(reader.until("\\]"), true),
            "ensuremath" => self.formula(reader.argument(), false),
            "\\" | "newline" => {
                reader.option();
                reader.0 = reader.0.trim_start_matches([' ', '\t']);
                reader.skip("\n");
                "\\\n".to_owned()
            }
            "par" => block(""),
            "begin" => self.environment(reader),
            "problemname" | "title" => self.heading("#", reader.argument()),
            "section" => self.heading("##", reader.argument()),
            "subsection" | "subsubsection" | "paragraph" => self.heading("###", reader.argument()),
            "InputFile" | "OutputFile" => self.heading("##", name.trim_end_matches("File")),
            "Note" | "Notes" | "Scoring" | "Interaction" | "Explanation" => {
                self.heading("##", name)
            }
            "emph" | "textit" | "textsl" | "underline" => self.marked("*", reader.argument()),
            "textbf" => self.marked("**", reader.argument()),
            "texttt" | "t" => self.code(reader.argument()),
            // These switch the font for the rest of their group, unless they are given one.
            "em" | "it" | "itshape" => self.marked("*", scope(reader)),
            "bf" | "bfseries" => self.marked("**", scope(reader)),
            "tt" | "ttfamily" => self.code(scope(reader)),
            "verb" | "lstinline" => {
                let close = reader.next_char().map(|open| if open == '{' { '}' } else { open });
                inline_code(reader.until(&close.unwrap_or(' ').to_string()))
            }
            "url" => self.literal(reader.argument()),
            "href" => {
                let address = address(reader.argument());
                format!("[{}]({address})", self.text(reader.argument()))
            }
            "footnote" => format!(" ({})", one_line(&self.text(reader.argument()))),
            "caption" => block(&self.marked("*", reader.argument())),
            "includegraphics" => {
                reader.option();
                format!("![]({})", address(reader.argument()))
            }
            "illustration" => {
                let [_width, file, caption] = [(); 3].map(|()| reader.argument());
                block(&format!("![{}]({})", one_line(&self.text(caption)), address(file)))
            }
            "newcommand" | "renewcommand" | "providecommand" | "def" => {
                self.define(reader);
                String::new()
            }
            _ => {
                if let Some(&(_, count)) = LAYOUT.iter().find(|(layout, _)| *layout == name) {
                    reader.option();
                    (0..count).for_each(|_| _ = reader.argument());
                }
                String::new()
            }
        }
    }

    fn define(&mut self, reader: &mut Reader) {
        let name = reader.argument().trim().trim_start_matches('\\').to_owned();
        let stated = reader.option().and_then(|count| count.parse::<usize>().ok());
        reader.option();
        let pattern = reader.take(reader.0.find('{').unwrap_or(0));
        let count = stated.unwrap_or(pattern.matches('#').count()).min(9);
        self.macros.insert(name, (count, reader.argument().to_owned()));
    }

    fn heading(&mut self, level: &str, title: &str) -> String {
        block(&format!("{level} {}", one_line(&self.text(title))))
    }

    fn marked(&mut self, mark: &str, latex: &str) -> String {
        let text = self.text(latex);
        if self.is_code || text.trim().is_empty() || text.contains("\n\n") {
            return text;
        }
        text.replacen(text.trim(), &format!("{mark}{}{mark}", text.trim()), 1)
    }

    fn code(&mut self, latex: &str) -> String {
        let was_code = std::mem::replace(&mut self.is_code, true);
        let code = self.text(latex).replace('\n', " ");
        self.is_code = was_code;
        if was_code { code } else { inline_code(&code) }
    }

    fn environment(&mut self, reader: &mut Reader) -> String {
        let name = reader.argument();
        let (begin, end) = (format!("\\begin{{{name}}}"), format!("\\end{{{name}}}"));
        let name = name.trim_end_matches('*');
        if matches!(name, "verbatim" | "Verbatim" | "lstlisting" | "minted") {
            // Options and the language stand on the first line.
            let code = reader.until(&end);
            return block(&fenced(code.split_once('\n').map_or(code, |(_, code)| code)));
        }
        let mut body = Reader(reader.balanced(&begin, &end));
        match name {
            "equation" | "displaymath" => return self.formula(body.0, true),
            "align" | "eqnarray" | "gather" => {
                return self
                    .formula(&format!("\\begin{{aligned}}{}\\end{{aligned}}", body.0), true);
            }
            _ => _ = body.option(),
        }
        match name {
            "itemize" | "description" => self.list(body, |_| "-".to_owned()),
            "enumerate" => self.list(body, |number| format!("{number}.")),
            "tabular" => {
                body.argument();
                self.table(body)
            }
            "quote" | "quotation" => block(&textwrap::indent(self.text(body.0).trim(), "> ")),
            "Input" | "Output" | "Interaction" => {
                self.heading("##", name) + &block(&self.text(body.0))
            }
            "problem" => {
                // Polygon's files and limits follow the title.
                let [title, ..] = [(); 5].map(|()| body.argument());
                self.heading("#", title) + &block(&self.text(body.0))
            }
            // The samples are shown from their own files.
            "example" | "examplewide" | "comment" => String::new(),
            "tikzpicture" => block("(A drawing that only LaTeX can show.)"),
            "minipage" | "wrapfigure" => {
                (0..if name == "minipage" { 1 } else { 2 }).for_each(|_| _ = body.argument());
                block(&self.text(body.0))
            }
            _ => block(&self.text(body.0)),
        }
    }

    fn list(&mut self, body: Reader, marker: fn(usize) -> String) -> String {
        let mut list = String::new();
        let body = without_comments(body.0);
        for (number, item) in Reader(&body).split("\\item").into_iter().enumerate().skip(1) {
            let mut item = Reader(item);
            let label = item.option().map(|label| self.marked("**", label)).unwrap_or_default();
            let (marker, text) = (marker(number), label + &self.text(item.0));
            let hanging = textwrap::indent(text.trim(), &" ".repeat(marker.len() + 1));
            list += &format!("{marker} {}\n", hanging.trim_start());
        }
        block(&list)
    }

    fn table(&mut self, body: Reader) -> String {
        let mut rows = Vec::new();
        for row in Reader(&without_comments(body.0)).split("\\\\") {
            // A bar in a formula would end its cell.
            let cell = |cell| {
                regex!(r"\\?\|").replace_all(&one_line(&self.text(cell)), "\\|").into_owned()
            };
            let cells: Vec<_> = Reader(row).split("&").into_iter().map(cell).collect();
            rows.extend(Some(cells).filter(|cells| cells.iter().any(|cell| !cell.is_empty())));
        }
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        if let Some(head) = rows.first_mut() {
            head.resize(columns, String::new());
            rows.insert(1, vec!["-".to_owned(); columns]);
        }
        block(&rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect::<String>())
    }
}

/// What a font switch applies to.
fn scope<'a>(reader: &mut Reader<'a>) -> &'a str {
    if reader.0.starts_with('{') {
        reader.argument()
    } else {
        reader.take(reader.0.len()).trim_start()
    }
}

/// A commented-out item or row must not be split off as one.
fn without_comments(latex: &str) -> String {
    regex!(r"(?m)^[ \t]*%.*\n").replace_all(latex, "").into_owned()
}

fn address(latex: &str) -> String {
    let plain = latex.trim().replace(['\\', '<', '>', '\n'], "");
    plain.replace(' ', "%20").replace('(', "%28").replace(')', "%29")
}
