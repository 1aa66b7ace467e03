//! A statement as Markdown, whatever it was written in, and the pictures that it shows.

mod latex;
mod reader;
mod spelling;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};
use regex::regex;

pub(crate) use self::reader::Reader;
use self::spelling::{escaped, fenced};
use super::{Problem, confine};
use crate::base::{Error, Result, SourceFile, encoding, files};

/// LaTeX lets a picture's name leave out one of these.
const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "pdf"];

/// The statement with `$` round its formulas, if the problem has one as text.
pub(crate) fn markdown(problem: &Problem) -> Result<Option<String>> {
    let Some(path) = &problem.statement else { return Ok(None) };
    let text = problem.constants.apply(&files::read_text(path)?).into_owned();
    let markdown = converted(path, &text, &|name| {
        let token = format!("{{{{{name}}}}}");
        Some(problem.constants.apply(&token).into_owned()).filter(|value| *value != token)
    });
    Ok(markdown.as_deref().map(without_comments))
}

fn converted(path: &Path, text: &str, constant: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "md" | "markdown" => Some(text.to_owned()),
        "tex" => Some(latex::to_markdown(text, constant)),
        "txt" | "" => Some(from_plain_text(text)),
        _ => None,
    }
}

/// A setter's notes to themselves are not for students. The same characters in code are kept.
pub(crate) fn without_comments(markdown: &str) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_))
            && range.start >= done
        {
            kept += &markdown[done..range.start];
            kept += &regex!(r"(?s)<!--.*?(-->|\z)").replace_all(&markdown[range.clone()], "");
            done = range.end;
        }
    }
    kept + &markdown[done..]
}

/// Plain text keeps its line breaks, and its indented lines become code.
fn from_plain_text(text: &str) -> String {
    let paragraph = |lines: &[&str]| {
        if lines.iter().all(|line| line.starts_with([' ', '\t'])) {
            return fenced(&textwrap::dedent(&lines.join("\n")));
        }
        let lines = lines.iter().map(|line| line.trim().chars().map(escaped).collect::<String>());
        lines.collect::<Vec<_>>().join("  \n")
    };
    let lines: Vec<_> = text.lines().collect();
    let paragraphs = lines.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| paragraph(lines) + "\n").collect::<Vec<_>>().join("\n")
}

/// The file that a picture's address in the statement stands for, if it lies in the same folder or
/// below. Only a picture counts, so that a statement cannot give away a solution or a case.
pub(crate) fn picture(statement: &Path, address: &str) -> Option<PathBuf> {
    let folder = Path::new(".").join(statement).with_file_name("");
    let address = address.replace("%20", " ");
    let names = [address.clone()].into_iter().chain(PICTURES.map(|end| format!("{address}.{end}")));
    let is_picture = |path: &PathBuf| {
        let real = path.canonicalize().unwrap_or_default();
        let extension = real.extension().unwrap_or_default();
        real.is_file() && PICTURES.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    confine::inside(&folder, names.map(|name| folder.join(name)).find(is_picture)?).ok()
}

/// The address of each picture in `markdown`, with the place of the whole picture.
fn pictures(markdown: &str) -> Vec<(String, Range<usize>)> {
    let events = Parser::new(markdown).into_offset_iter();
    let found = events.filter_map(|(event, range)| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some((dest_url.into_string(), range)),
        _ => None,
    });
    found.collect()
}

/// `statement.md` and then its pictures, to be put in another folder.
pub(crate) fn portable(path: &Path) -> Result<Vec<SourceFile>> {
    with_pictures(path, str::to_owned)
}

/// The same for students' eyes.
pub(crate) fn published(path: &Path) -> Result<Vec<SourceFile>> {
    with_pictures(path, without_comments)
}

fn with_pictures(path: &Path, prepare: fn(&str) -> String) -> Result<Vec<SourceFile>> {
    let bytes = files::read(path, files::MAX_TEXT)?;
    let markdown = converted(path, &encoding::decode(&bytes), &|_| None);
    let Some(mut markdown) =
        markdown.as_deref().map(prepare).filter(|_| !encoding::is_binary(&bytes))
    else {
        return Err(Error::usage("a statement must be Markdown, LaTeX or plain text")
            .in_file(path)
            .fix("save it as .md, .tex or .txt"));
    };
    let mut found: Vec<SourceFile> = Vec::new();
    for (address, range) in pictures(&markdown).into_iter().rev() {
        let Some(file) = picture(path, &address) else { continue };
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut name = match address.rsplit_once('/') {
            Some((folder, _)) if !folder.contains("..") && !folder.starts_with('/') => {
                format!("{}/{name}", folder.replace("%20", " ")).replace("./", "")
            }
            _ => name.into_owned(),
        };
        // A picture that is named elsewhere in the text, as `[1]: a.png`, keeps its name.
        if let Some(at) = markdown.get(range.clone()).and_then(|whole| whole.rfind(&address)) {
            name = name.replace(' ', "-");
            markdown.replace_range(range.start + at..range.start + at + address.len(), &name);
        }
        if found.iter().all(|other| other.path != name) {
            found.push(SourceFile::new(name, files::read(&file, files::MAX_TEXT)?));
        }
    }
    found.insert(0, SourceFile::new("statement.md", markdown));
    Ok(found)
}
