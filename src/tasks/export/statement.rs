//! The statement, from Markdown to the LaTeX that the legacy version asks for.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::draft::Draft;
use super::version::Version;
use crate::base::{Result, SourceFile};
use crate::problem::{Problem, statement};

pub(super) fn write(draft: &Draft, problem: &Problem, version: Version) -> Result<()> {
    let folder = if version == Version::Legacy { "problem_statement/" } else { "statement/" };
    let files =
        problem.statement.as_deref().map(statement::published).transpose()?.unwrap_or_default();
    let markdown = files.first().map(|file| file.text()).unwrap_or_default();
    let pictures = files.get(1..).unwrap_or_default();
    draft.write_files(folder, pictures)?;
    let body = latex(&markdown, pictures);
    let text = format!("\\problemname{{{}}}\n\n{}\n", escaped(&problem.title), body.trim());
    draft.write(&format!("{folder}problem.en.tex"), text)
}

fn latex(markdown: &str, pictures: &[SourceFile]) -> String {
    let mut events =
        Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES).peekable();
    // The title is already in `\problemname`.
    if let Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })) = events.peek() {
        events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    let mut latex = String::new();
    let mut is_verbatim = false;
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::Image { dest_url, .. })
                if pictures.iter().any(|picture| *picture.path == *dest_url) =>
            {
                events.find(|event| matches!(event, Event::End(TagEnd::Image)));
                latex += &format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}");
            }
            Event::Start(tag) => {
                is_verbatim = matches!(tag, Tag::CodeBlock(_));
                latex += &opening(&tag);
            }
            Event::End(tag) => {
                is_verbatim = false;
                if matches!(tag, TagEnd::TableHead | TagEnd::TableRow) {
                    latex.truncate(latex.strip_suffix(" & ").map_or(latex.len(), str::len));
                }
                latex += closing(tag);
            }
            Event::Text(text) if is_verbatim => latex += &text.replace("\\end{verb", "\\end {verb"),
            Event::Text(text) | Event::InlineHtml(text) => latex += &escaped(&text),
            Event::Code(code) => latex += &format!("\\texttt{{{}}}", escaped(&code)),
            Event::InlineMath(formula) => latex += &format!("${formula}$"),
            Event::DisplayMath(formula) => latex += &format!("\\[{formula}\\]"),
            Event::SoftBreak => latex += "\n",
            Event::HardBreak => latex += "\\newline\n",
            _ => {}
        }
    }
    latex
}

fn opening(tag: &Tag) -> String {
    match tag {
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{",
        Tag::Heading { .. } => "\\subsection*{",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::CodeBlock(_) => "\\begin{verbatim}\n",
        Tag::List(Some(_)) => "\\begin{enumerate}\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::Item => "\\item{} ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        Tag::Table(columns) => {
            return format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()));
        }
        _ => "",
    }
    .to_owned()
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::CodeBlock => "\\end{verbatim}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong => "}",
        TagEnd::Table => "\\end{tabular}\n\n",
        TagEnd::TableHead => " \\\\ \\hline\n",
        TagEnd::TableRow => " \\\\\n",
        TagEnd::TableCell => " & ",
        _ => "",
    }
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' | '>' | '|' => format!("${c}$"),
        '≤' => "$\\le$".to_owned(),
        '≥' => "$\\ge$".to_owned(),
        '≠' => "$\\ne$".to_owned(),
        '−' => "$-$".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_structure_and_formulas_and_escapes_the_rest() {
        let markdown = "# Title\n\n## Input\n\n1. `a_i` ≤ $10^9$, *50%* \\\\input\n\n```\n# 1\n```\n\n\
                        |a|b|\n|-|-|\n|1|2|";
        insta::assert_snapshot!(latex(markdown, &[]), @r"
        \section*{Input}

        \begin{enumerate}
        \item{} \texttt{a\_i} $\le$ $10^9$, \emph{50\%} \textbackslash{}input
        \end{enumerate}

        \begin{verbatim}
        # 1
        \end{verbatim}

        \begin{tabular}{ll}
        a & b \\ \hline
        1 & 2 \\
        \end{tabular}
        ");
    }
}
