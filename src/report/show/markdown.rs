//! A Markdown statement, laid out for a terminal.

use std::mem::take;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::formula;
use crate::report::{Page, Span, Tone};

/// Lists nested deeper than this are not indented further.
const MAX_DEPTH: usize = 8;

/// Adds `markdown` to the page, but for a heading that only repeats `title`.
pub(super) fn render(page: &mut Page, markdown: &str, title: &str) {
    let mut writer = Writer {
        page,
        title,
        text: String::new(),
        lists: Vec::new(),
        marker: None,
        rows: Vec::new(),
    };
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH) {
        writer.follow(event);
    }
}

struct Writer<'a> {
    page: &'a mut Page,
    title: &'a str,
    /// The current block's text so far.
    text: String,
    /// For each open list, the number of its next item, if it is numbered.
    lists: Vec<Option<u64>>,
    /// The bullet or number that the next paragraph hangs from.
    marker: Option<String>,
    rows: Vec<Vec<Span>>,
}

impl Writer<'_> {
    fn follow(&mut self, event: Event) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.text.push_str(&text)
            }
            Event::InlineMath(latex) | Event::DisplayMath(latex) => {
                self.text.push_str(&formula::plain(&latex));
            }
            // `a*b*c` in a statement is far more often a product than an emphasis.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => self.text.push('*'),
            Event::SoftBreak => self.text.push(' '),
            Event::HardBreak => self.text.push('\n'),
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::List(first) => {
                self.flush();
                self.lists.push(first);
            }
            Tag::Item => {
                let next = self.lists.last_mut().and_then(Option::as_mut);
                let number = next.map(|number| std::mem::replace(number, *number + 1));
                self.marker = Some(number.map_or("-".into(), |number| format!("{number}.")));
            }
            Tag::CodeBlock(_) | Tag::Heading { .. } => self.flush(),
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            Tag::Image { dest_url, .. } => self.text.push_str(&format!("[image: {dest_url}] ")),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(_) if self.text == self.title => self.text.clear(),
            TagEnd::Heading(_) => {
                _ = self.page.gap().paragraph(0, Tone::Strong, &take(&mut self.text))
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock => {
                self.flush();
                self.page.gap();
            }
            TagEnd::Item => self.flush(),
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.page.gap();
                }
            }
            TagEnd::CodeBlock => _ = self.page.block(4, &take(&mut self.text)).gap(),
            TagEnd::TableCell => {
                let cell = Span::plain(take(&mut self.text));
                self.rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::Table => _ = self.page.table(2, &take(&mut self.rows)).gap(),
            _ => {}
        }
    }

    fn flush(&mut self) {
        let text = take(&mut self.text);
        let indent = 2 * self.lists.len().min(MAX_DEPTH);
        match self.marker.take() {
            Some(marker) => _ = self.page.item(indent, Span::plain(marker), &text),
            None if text.is_empty() => {}
            None => _ = self.page.paragraph(indent, Tone::Plain, &text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lays_out_what_statements_use() {
        let mut page = Page::default();
        let markdown = "# Title\nPrint $a_i * b_i$,\nor `a*b` if a<b.\n\n\
                        2. two\n   - inner\n3. three\n\n```\nx  y\n```\n|n|points|\n|-|-|\n|100|5|\n";
        render(&mut page, markdown, "Title");
        let expected = "Print a_i * b_i, or a*b if a<b.\n\n  2. two\n    - inner\n  3. three\n\n    \
                        x  y\n\n  n    points\n  100  5\n\n";
        assert_eq!(page.to_string(), expected);
    }
}
