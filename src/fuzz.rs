//! What the targets in `fuzz/` call. Each panics if its parser breaks a promise.

use std::io::Cursor;
use std::path::Path;

use crate::base::{
    ByteSize, Comparison, Source, SourceFile, TimeSpan, Tolerance, Verdict, encoding,
};
use crate::code::edits::{self, Clues, Sighting};
use crate::code::lexical::Dialect;
use crate::code::outline::Outline;
use crate::code::rules::{Feature, Inspection};
use crate::code::schema::{Record, Schema, Watch};
use crate::code::syntax::Tree;
use crate::code::{drivers, programs, prompts, rules};
use crate::problem::grammar::infer::{self, Content};
use crate::problem::grammar::{Grammar, Size};
use crate::problem::{self, statement};
use crate::tasks::course::Course;

/// The bytes before the first zero, and those after it.
fn halves(bytes: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(0, bytes).map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + 1..]))
}

/// A grammar, a zero, and an input. Whatever a grammar draws, it accepts.
pub fn grammar(bytes: &[u8]) {
    let (source, input) = halves(bytes);
    let Ok(grammar) = Grammar::parse(&String::from_utf8_lossy(source), Path::new("input.ctd"))
    else {
        return;
    };
    grammar.dialect_warnings();
    if grammar.admit(input).is_ok()
        && let Ok(drawn) = grammar.draw(input.len() as u64, Size::Small)
    {
        assert!(grammar.validate(&drawn).is_ok());
    }
}

/// Inputs or calls, with a zero after each. A format that is inferred from them admits some.
pub fn inference(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let cases: Vec<_> = text.split('\0').take(8).collect();
    for content in [Content::Input, Content::Call] {
        if let Some(grammar) = infer::grammar(&cases, content, "") {
            assert!(cases.iter().any(|case| grammar.admit(case.as_bytes()).is_ok()));
        }
    }
}

/// A size or a time prints as text that reads back the same.
pub fn units(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(size) = text.parse::<ByteSize>() {
        assert_eq!(size.to_string().parse(), Ok(size));
    }
    if let Ok(span) = text.parse::<TimeSpan>() {
        assert_eq!(span.to_string().parse(), Ok(span));
    }
}

/// A snapshot prints as text that reads back the same.
pub fn snapshot(bytes: &[u8]) {
    if let Ok(read) = crate::tasks::snapshot::parse(&encoding::decode(bytes)) {
        assert!(crate::tasks::snapshot::parse(&read.to_string()).is_ok_and(|again| again == read));
    }
}

/// An answer, a zero, and an output. Each text matches itself, and messages are short and safe.
pub fn comparison(bytes: &[u8]) {
    let (answer, output) = halves(bytes);
    let loose = Some(Tolerance { absolute: Some(1e-3), relative: Some(1e-3) });
    let modes = [None, loose].map(|tolerance| {
        let kattis = |strict| Comparison::Kattis {
            case_sensitive: strict,
            space_sensitive: strict,
            tolerance,
        };
        [
            Comparison::Exact,
            Comparison::Lines { tolerance },
            Comparison::Tokens { tolerance },
            kattis(false),
            kattis(true),
        ]
    });
    for mode in modes.as_flattened() {
        let compare = |output| {
            crate::judge::compare::compare(mode, Cursor::new(answer), Cursor::new(output)).unwrap()
        };
        assert_eq!(compare(answer), None);
        if let Some((verdict, difference)) = compare(output) {
            assert!(matches!(verdict, Verdict::WrongAnswer | Verdict::PresentationError));
            assert!(
                difference.message.len() < 2000 && !difference.message.contains(char::is_control)
            );
        }
    }
}

/// The names in a download, one on each line. None can become a path out of the folder of marks.
pub fn names(bytes: &[u8]) {
    for slug in crate::tasks::grade::slugs_of_names(&encoding::decode(bytes)) {
        assert!(!slug.contains(['/', '\0']) && !slug.starts_with('.'));
    }
}

/// A program, a zero, and an answer; the first byte picks the language. Everything that reads
/// source gets it, and every proposed edit lies within it.
pub fn source(bytes: &[u8]) {
    let Some((&pick, bytes)) = bytes.split_first() else { return };
    let languages =
        [("c", "a.c"), ("cpp", "a.cpp"), ("python", "a.py"), ("java", "A.java"), ("rust", "a.rs")];
    let (language, path) = languages[usize::from(pick) % languages.len()];
    let (code, answer) = halves(bytes);
    let (code, answer) =
        (String::from_utf8_lossy(code), String::from_utf8_lossy(answer).into_owned());
    let source = Source::new("", vec![SourceFile::new(path, &*code)]);
    let file = &source.files[0];
    assert_eq!(Dialect::of(file).only_code(&code).len(), code.len());
    prompts::of(&source, language);
    let forbid: Vec<_> =
        answer.lines().filter_map(|it| Feature::try_from(it.to_owned()).ok()).collect();
    let (files, calls) = (&source.files, &[&*answer]);
    let _ = rules::breaches(&Inspection {
        forbid: &forbid,
        require: &[],
        language,
        files,
        provided: &[],
        calls,
    });
    let calls = Some(std::slice::from_ref(&answer));
    drivers::assemble(&drivers::Parts { own: &source, language, driver: &[], calls });
    Record::all_of(answer.as_bytes()).count();
    let Some(tree) = Tree::parse(file, language) else { return };
    edits::mistakes(&tree);
    let failures =
        [Sighting { input: String::new(), actual: answer.to_lowercase(), expected: answer }];
    let mutations =
        edits::mends(&tree, &Clues { failures: &failures, models: &[Outline::of(&tree)] });
    assert!(
        mutations
            .iter()
            .flat_map(|it| &it.edits)
            .all(|edit| code.get(edit.range.clone()).is_some())
    );
    let some: Vec<_> = (0..mutations.len()).step_by(mutations.len() / 50 + 1).collect();
    Schema::new(&tree, &mutations, &some);
    some.iter().for_each(|&index| drop(Watch::of(&tree, &mutations[index])));
}

/// Files, each as a name, a line break and its content, with a zero after it.
fn files(bytes: &[u8]) -> impl Iterator<Item = (String, &[u8])> {
    bytes.split(|&byte| byte == 0).filter_map(|file| {
        let (name, content) = file.split_at(memchr::memchr(b'\n', file)?);
        Some((String::from_utf8_lossy(name).into_owned(), &content[1..]))
    })
}

/// An upload. No file of the program that is found in it has a path out of its folder.
pub fn upload(bytes: &[u8]) {
    let files = files(bytes).map(|(name, content)| (name, content.to_vec())).collect();
    let is_source =
        |path: &str| [".c", ".cpp", ".py", ".java", ".rs"].iter().any(|it| path.ends_with(it));
    if let Ok(upload) = programs::from_upload(files, &programs::Form::Whole, None, &is_source) {
        let mut parts = upload.source.files.iter().flat_map(|file| file.path.split('/'));
        assert!(parts.all(|part| !matches!(part, "" | "..")));
    }
}

/// A teacher's folder: a course, or a problem in any format with its statement.
pub fn folder(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let is_plain = |name: &str| name.split('/').all(|part| part.starts_with(char::is_alphanumeric));
    for (name, content) in files(bytes).filter(|(name, _)| is_plain(name)).take(8) {
        let path = folder.path().join(name);
        let _ = std::fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| std::fs::write(&path, content));
    }
    let _ = Course::find(folder.path());
    if let Ok(problem) = problem::load(folder.path()) {
        let _ = statement::markdown(&problem);
    }
}

/// A roster in any encoding, or a workbook. What is written of it is read too.
pub fn roster(bytes: &[u8]) {
    if let Ok(filled) = crate::tasks::grade::roster::refilled(bytes) {
        let _ = crate::tasks::grade::roster::refilled(&filled);
    }
}

/// `adjustments.csv` in any encoding. It gives a student at most one whole mark, from 0 to 100.
pub fn adjustments(bytes: &[u8]) {
    let scores = crate::tasks::grade::scores_in_adjustments(bytes).unwrap_or_default();
    assert!(scores.len() <= 1 && scores.iter().all(|it| (0.0..=100.0).contains(&it.value())));
}

/// A report of leaks, which the program could have forged. One that was cut short is not read.
pub fn leaks(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let entries = crate::run::engine::entries_in_leak_report(&text);
    assert!(entries.is_none() || text.ends_with("end\n"));
}

/// A request's headers and body, and the same bytes as a statement to show.
#[cfg(feature = "server")]
pub fn request(bytes: &[u8]) {
    crate::server::fuzz::request(bytes);
    crate::server::fuzz::statement(bytes);
}
