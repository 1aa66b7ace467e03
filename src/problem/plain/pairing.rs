//! Which file is the answer of which input, by their names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::Result;
use crate::base::files::source::files_below;

/// Words that mark an input, each with the words that mark its answer, the preferred one first.
const WORDS: [(&str, &[&str]); 5] = [
    ("input", &["answer", "expected", "output"]),
    ("in", &["ans", "expected", "exp", "out", "sol"]),
    ("inp", &["ans", "out"]),
    ("stdin", &["stdout"]),
    ("i", &["o"]),
];
/// Extensions that only an input has.
const INPUTS: [&str; 4] = ["in", "inp", "input", "stdin"];
/// Extensions of an answer, the preferred one first. `.out` may be what some program printed.
const ANSWERS: [&str; 13] = [
    "ans", "expected", "answer", "exp", "cor", "out", "output", "stdout", "a", "sol", "ok", "res",
    "result",
];
/// Extensions that say nothing of a file's part.
const NEUTRAL: [&str; 3] = ["", "txt", "dat"];

/// An input and its answer, as paths from the folder.
pub(super) struct Pair<'a> {
    pub case: &'a str,
    pub input: &'a str,
    /// Absent if the file is surely an input, and yet has no answer.
    pub answer: Option<&'a str>,
}

/// The files below a folder, to be looked up in any letter case.
pub(super) struct Listing {
    pub paths: Vec<String>,
    by_lower_case: HashMap<String, Vec<usize>>,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self> {
        let relative = |path: PathBuf| Some(path.strip_prefix(folder).ok()?.to_str()?.to_owned());
        let paths: Vec<_> = files_below(folder)?.into_iter().filter_map(relative).collect();
        let mut by_lower_case = HashMap::<_, Vec<_>>::new();
        for (index, path) in paths.iter().enumerate() {
            by_lower_case.entry(path.to_ascii_lowercase()).or_default().push(index);
        }
        Ok(Self { paths, by_lower_case })
    }

    pub fn pairs(&self) -> Vec<Pair<'_>> {
        let mut inputs: Vec<_> = self.paths.iter().filter_map(|path| self.input(path)).collect();
        // `1.in` has the first claim on `1.out`, before a `1.txt` beside them.
        inputs.sort_by_key(|input| !input.is_marked);
        let (mut names, mut taken) = (HashSet::new(), HashSet::new());
        let mut pairs = Vec::new();
        for Input { path, case, answers, is_marked } in inputs {
            if is_marked || !answers.iter().any(|it| taken.contains(it)) {
                let case = if names.insert(case) { case } else { path };
                pairs.push(Pair { case, input: path, answer: answers.first().copied() });
                taken.extend(answers);
            }
        }
        pairs.sort_by(|a, b| natord::compare(a.case, b.case));
        pairs
    }

    /// The file at `path` with the answers that are there, unless it is no input.
    fn input<'a>(&'a self, path: &'a str) -> Option<Input<'a>> {
        let Naming { case, answers, is_marked, needs_answer } = Naming::of(path);
        let answers: Vec<_> = answers.iter().filter_map(|answer| self.find(path, answer)).collect();
        (needs_answer || !answers.is_empty()).then_some(Input { path, case, answers, is_marked })
    }

    /// The file called `wanted`. Of `a.out` and `A.out`, it is the one spelt more like `input`.
    pub fn find(&self, input: &str, wanted: &str) -> Option<&str> {
        let likeness =
            |path: &&str| path.bytes().zip(input.bytes()).filter(|(a, b)| a == b).count();
        let found = self.by_lower_case.get(wanted)?.iter().map(|&index| &*self.paths[index]);
        found.max_by_key(likeness)
    }
}

/// A file that is an input, unless another has a better claim on its answer.
struct Input<'a> {
    path: &'a str,
    case: &'a str,
    answers: Vec<&'a str>,
    is_marked: bool,
}

/// What a file's name says, if the file is an input.
struct Naming<'a> {
    case: &'a str,
    /// What its answer may be called, in lower case, the preferred name first.
    answers: Vec<String>,
    /// Whether a word or an extension marks it as an input.
    is_marked: bool,
    /// Whether the lack of an answer is a mistake, rather than a sign that this is no input.
    needs_answer: bool,
}

impl<'a> Naming<'a> {
    fn of(path: &'a str) -> Self {
        let lower = path.to_ascii_lowercase();
        let (stem, extension) = split_extension(&lower);
        let file = stem.rsplit('/').next().unwrap_or_default();
        let has_number = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        let is_numbered = extension.starts_with(|c: char| c.is_ascii_digit());
        let is_neutral = NEUTRAL.contains(&extension);
        let beside = |ends: &[&str]| ends.iter().map(|end| format!("{stem}.{end}")).collect();
        let mut answers: Vec<String> =
            if INPUTS.contains(&extension) { beside(&ANSWERS) } else { Vec::new() };
        if is_numbered || is_neutral || INPUTS.contains(&extension) || is_answer(&lower) {
            answers.extend(reworded(&lower, is_numbered));
        }
        let is_marked = !answers.is_empty();
        answers.push(format!("{lower}.a"));
        // Without the number, `a.out` would be the answer of a program called `a`.
        if is_neutral && has_number(file) {
            answers.extend(beside(&ANSWERS[..8]));
        }
        let is_counted = file.starts_with("input") && file.ends_with(|c: char| c.is_ascii_digit());
        Self {
            case: if is_numbered { path } else { split_extension(path).0 },
            answers,
            is_marked,
            needs_answer: extension == "in"
                || (is_counted && matches!(extension, "" | "txt"))
                || (extension.is_empty() && file.bytes().all(|byte| byte.is_ascii_digit())),
        }
    }
}

/// `path` with every word that marks an input changed into one that marks an answer.
fn reworded(path: &str, is_numbered: bool) -> Vec<String> {
    let is_letter = u8::is_ascii_alphabetic;
    let bytes: Vec<_> = path.as_bytes().chunk_by(|a, b| is_letter(a) == is_letter(b)).collect();
    let words: Vec<_> = bytes.into_iter().map(String::from_utf8_lossy).collect();
    // A lone letter marks an input only in the likes of `I.1`.
    let marks = |input: &str| input.len() > 1 || is_numbered;
    let reword = |choice: usize| -> String {
        let changed = |word: &str| {
            let (singular, plural) = word.strip_suffix('s').map_or((word, ""), |word| (word, "s"));
            let (_, answers) =
                WORDS.iter().find(|(input, _)| *input == singular && marks(input))?;
            Some(format!("{}{plural}", answers.get(choice).or(answers.last())?))
        };
        words.iter().map(|word| changed(word).unwrap_or_else(|| word.to_string())).collect()
    };
    (0..5).map(reword).filter(|answer| answer != path).collect()
}

pub(super) fn is_answer(path: &str) -> bool {
    let (stem, extension) = split_extension(path);
    let is_compiler_output = stem == "a" || stem.ends_with("/a");
    matches!(extension, "ans" | "out" | "expected") && !is_compiler_output
}

pub(super) fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((path, ""))
}
