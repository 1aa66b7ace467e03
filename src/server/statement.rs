//! A problem's statement as HTML, with its mathematics as MathML.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pulldown_cmark::{Alignment, CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use pulldown_latex::config::DisplayMode;
use regex::Regex;

use crate::base::Result;
use crate::problem::{Problem, statement};

/// The kinds of file that a statement may show or link to.
const MEDIA_TYPES: [(&str, &str); 7] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
    ("pdf", "application/pdf"),
];

#[derive(Default)]
pub(super) struct Statement {
    /// It refers to each attachment as `attachments/N`, below the problem's own page.
    pub html: String,
    /// The only files of a problem that are ever served.
    pub attachments: Vec<Attachment>,
}

pub(super) struct Attachment {
    pub path: PathBuf,
    pub media_type: &'static str,
}

impl Statement {
    pub fn of(problem: &Problem) -> Result<Self> {
        let Some(path) = &problem.statement else { return Ok(Self::default()) };
        let markdown = match statement::markdown(problem)? {
            Some(markdown) => markdown,
            None if path.extension().is_some_and(|extension| extension == "pdf") => {
                format!(
                    "[The statement, as a PDF](<{}>)",
                    path.file_name().unwrap_or_default().display()
                )
            }
            None => String::new(),
        };
        Ok(Self::render(&markdown, path))
    }

    /// Pictures are sought beside the statement's `file`.
    pub fn render(markdown: &str, file: &Path) -> Self {
        let mut statement = Self::default();
        let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        let markdown = statement::without_comments(markdown);
        let mut events: Vec<_> = Parser::new_ext(&markdown, options).collect();
        // The page has the title already.
        if let Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })) = events.first() {
            let end =
                events.iter().position(|event| matches!(event, Event::End(TagEnd::Heading(_))));
            events.drain(..=end.unwrap_or(0));
        }
        let mut html = String::new();
        let events = events.into_iter().map(|event| statement.made_safe(event, file));
        pulldown_cmark::html::push_html(&mut html, events);
        Self { html, ..statement }
    }

    /// A package may come from anyone, so its markup gets no further than a student's would.
    fn made_safe<'a>(&mut self, event: Event<'a>, file: &Path) -> Event<'a> {
        static PLAIN_TAG: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\A</?(sub|sup|br|b|i|u|em|strong|kbd|var) ?/?>\s*\z").expect("it is valid")
        });
        match event {
            Event::InlineMath(latex) => mathematics(latex, DisplayMode::Inline),
            Event::DisplayMath(latex) => mathematics(latex, DisplayMode::Block),
            Event::Html(html) | Event::InlineHtml(html) if !PLAIN_TAG.is_match(&html) => {
                Event::Text(html)
            }
            Event::Start(mut tag) => {
                match &mut tag {
                    // Alignment is written as a style attribute, which the pages' policy forbids.
                    Tag::Table(columns) => columns.fill(Alignment::None),
                    Tag::Link { dest_url, .. } if is_elsewhere(dest_url) => {}
                    Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                        *dest_url = self.attach(dest_url, file).unwrap_or_default().into();
                    }
                    _ => {}
                }
                Event::Start(tag)
            }
            event => event,
        }
    }

    fn attach(&mut self, address: &str, file: &Path) -> Option<String> {
        let path = statement::picture(file, address)?;
        let extension = path.extension()?.to_ascii_lowercase();
        let &(_, media_type) = MEDIA_TYPES.iter().find(|(known, _)| extension == *known)?;
        self.attachments.push(Attachment { path, media_type });
        Some(format!("attachments/{}", self.attachments.len() - 1))
    }
}

fn is_elsewhere(url: &str) -> bool {
    ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme))
}

/// What cannot be converted is shown as it was written.
fn mathematics(latex: CowStr<'_>, display_mode: DisplayMode) -> Event<'_> {
    static STYLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#" style="[^"]*""#).expect("it is valid"));
    // The converter copies the names of operators without escaping them.
    static FOREIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)</?[a-ln-z!?]|</?m(eta|arquee|error)|\son\w+\s*=").expect("it is valid")
    });
    let storage = pulldown_latex::Storage::new();
    let config = pulldown_latex::RenderConfig { display_mode, ..Default::default() };
    let mut mathml = String::new();
    let parser = pulldown_latex::Parser::new(&latex, &storage);
    if pulldown_latex::push_mathml(&mut mathml, parser, config).is_err()
        || FOREIGN.is_match(&mathml)
    {
        return Event::Code(latex);
    }
    Event::InlineHtml(STYLE.replace_all(&mathml, "").into_owned().into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files;

    fn html(markdown: &str) -> String {
        Statement::render(markdown, Path::new("/nowhere/statement.md")).html
    }

    #[test]
    fn mathematics_becomes_mathml_or_stays_as_written() {
        assert!(html(r"$1 \le n < 10^5$").contains("<msup>"));
        assert_eq!(html(r"$\nosuch{x}$"), "<p><code>\\nosuch{x}</code></p>\n");
    }

    #[test]
    fn markup_stays_text_and_notes_stay_hidden() {
        let page = html(
            "# Title\n<script>a</script>\n\nx<sub>1</sub> [a](javascript:b) <!-- use a heap -->\n\n\
             $\\operatorname{<img src=x>}$ `<!-- code -->`\n\n<!--\nthe\nanswer\n-->",
        );
        for absent in ["Title", "<script", "javascript", "heap", "<img", "answer"] {
            assert!(!page.contains(absent), "{absent} in {page}");
        }
        assert!(page.contains("x<sub>1</sub>") && page.contains("&lt;!-- code --&gt;"), "{page}");
    }

    #[test]
    fn only_pictures_inside_the_problem_are_attached() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["p/a b.png", "p/solution.c", "outside.png"] {
            files::write(&folder.path().join(name), "").unwrap();
        }
        let root = folder.path().join("p");
        let markdown =
            "![](solution.c) ![](../outside.png) ![](a%20b) ![](https://a.example/b.png)";
        let statement = Statement::render(markdown, &root.join("statement.md"));
        assert_eq!(statement.attachments.len(), 1);
        assert!(statement.html.contains("attachments/0") && !statement.html.contains("example"));
    }
}
