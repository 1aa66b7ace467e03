//! Text for a terminal. Whatever is put on a page is made safe, and fits 80 columns.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::base::{Verdict, text};

pub(crate) const WIDTH: usize = 80;

/// What a colour means. Every command uses the same few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Caution,
}

impl Tone {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Good,
            Verdict::JudgeError => Self::Caution,
            _ => Self::Bad,
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Caution => AnsiColor::Yellow.on_default().bold(),
        }
    }
}

/// A piece of a line, with no control characters left in it.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    tone: Tone,
    text: String,
}

impl Span {
    pub fn new(tone: Tone, text: impl fmt::Display) -> Self {
        Self { tone, text: text::visible(text.to_string()) }
    }

    pub fn plain(text: impl fmt::Display) -> Self {
        Self::new(Tone::Plain, text)
    }

    pub fn verdict(verdict: Verdict) -> Self {
        Self::new(Tone::of(verdict), format_args!("{verdict:3}"))
    }

    fn width(&self) -> usize {
        self.text.width()
    }

    fn cut(&self, columns: usize) -> Self {
        Self { tone: self.tone, text: text::shorten(&self.text, columns).into_owned() }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = self.tone.style();
        write!(f, "{style}{}{style:#}", self.text)
    }
}

/// Lines of styled text. The stream that it is written to drops the styles if it must.
#[derive(Debug, Default)]
pub(crate) struct Page(String);

impl Page {
    /// One line as it is. It is not wrapped, so that a path or a command can be copied.
    pub fn line(&mut self, indent: usize, spans: impl IntoIterator<Item = Span>) -> &mut Self {
        let start = self.0.len();
        self.0.push_str(&" ".repeat(indent));
        spans.into_iter().for_each(|span| _ = write!(self.0, "{span}"));
        self.0.truncate(start + self.0[start..].trim_end().len());
        self.0.push('\n');
        self
    }

    /// Separates what follows by one empty line.
    pub fn gap(&mut self) -> &mut Self {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
        self
    }

    /// Prose, wrapped.
    pub fn paragraph(&mut self, indent: usize, tone: Tone, prose: &str) -> &mut Self {
        for line in wrap(prose, WIDTH - indent) {
            self.line(indent, [Span::new(tone, line)]);
        }
        self
    }

    /// Prose that hangs from a label, such as `hint:` or `1.`.
    pub fn item(&mut self, indent: usize, label: Span, prose: &str) -> &mut Self {
        let hang = indent + label.width() + 1;
        let mut lines = wrap(prose, WIDTH.saturating_sub(hang).max(20)).into_iter();
        self.line(indent, [label, Span::plain(" "), Span::plain(lines.next().unwrap_or_default())]);
        lines.for_each(|line| _ = self.line(hang, [Span::plain(line)]));
        self
    }

    /// Lines of source, input or output, each cut to fit.
    pub fn block(&mut self, indent: usize, lines: &str) -> &mut Self {
        for line in lines.lines() {
            self.line(indent, [Span::plain(line.replace('\t', "    ")).cut(WIDTH - indent)]);
        }
        self
    }

    /// A command to paste. A long one continues over several lines, as a shell allows.
    pub fn command<'a>(
        &mut self,
        indent: usize,
        words: impl IntoIterator<Item = &'a str>,
    ) -> &mut Self {
        let (mut line, mut margin) = (String::new(), indent);
        for word in words.into_iter().map(|word| text::visible(super::command_line([word]))) {
            if !line.is_empty() && margin + line.width() + word.width() + 2 > WIDTH {
                self.line(margin, [Span::plain(line + "\\")]);
                (line, margin) = (String::new(), indent + 2);
            }
            line = line + &word + " ";
        }
        self.line(margin, [Span::plain(line)])
    }

    /// Rows in aligned columns. The widest column is cut until the table fits.
    pub fn table(&mut self, indent: usize, rows: &[Vec<Span>]) -> &mut Self {
        const GUTTER: usize = 2;
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column| {
            rows.iter().filter_map(|row| row.get(column)).map(Span::width).max().unwrap_or(0)
        };
        let mut widths: Vec<_> = (0..columns).map(widest).collect();
        let room = (WIDTH + GUTTER).saturating_sub(indent + GUTTER * columns).max(columns);
        while widths.iter().sum::<usize>() > room {
            widths.iter_mut().max().into_iter().for_each(|width| *width -= 1);
        }
        for row in rows {
            let cells = row.iter().zip(&widths).flat_map(|(cell, &width)| {
                let cell = cell.cut(width);
                let padding = Span::plain(" ".repeat(width.saturating_sub(cell.width()) + GUTTER));
                [cell, padding]
            });
            self.line(indent, cells);
        }
        self
    }
}

/// Breaks only at spaces, so that a path or a name stays whole.
fn wrap(prose: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let paragraphs = prose.lines().map(text::visible).collect::<Vec<_>>().join("\n");
    textwrap::wrap(&paragraphs, options).into_iter().map(String::from).collect()
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_fits_and_nothing_reaches_the_terminal() {
        let hostile = "\x1b[2J 骑士 ".repeat(30);
        let mut page = Page::default();
        page.paragraph(4, Tone::Plain, &hostile)
            .item(4, Span::plain("hint:"), &hostile)
            .block(4, &hostile)
            .command(4, hostile.split(' '))
            .table(4, &[vec![Span::plain(&hostile), Span::plain("kept"), Span::plain(&hostile)]]);
        let text = page.to_string();
        assert!(text.lines().all(|line| line.width() <= WIDTH), "{text}");
        assert!(text.contains("kept") && !text.contains('\x1b'));
    }
}
