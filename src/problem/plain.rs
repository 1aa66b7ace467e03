//! A folder of inputs and answers, paired by their names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Case, Data, Format, Problem, confine};
use crate::base::files::source::files_below;
use crate::base::{Error, Result};

const NAMINGS: &str = "1.in with 1.out or 1.ans, input1.txt with output1.txt, or 01 with 01.a";
/// Words that mark an input, each with the words that mark its answer, the preferred one first.
const WORDS: [(&str, &[&str]); 2] =
    [("input", &["answer", "output", "expected"]), ("in", &["ans", "out", "sol"])];
/// Extensions that a file of data may have.
const EXTENSIONS: [&str; 8] = ["", "txt", "dat", "in", "input", "out", "output", "ans"];

pub(super) fn load(folder: &Path, name: &str) -> Result<Problem> {
    let mut problem = Problem::new(name, Format::Plain, folder);
    let files = Listing::of(folder)?;
    let mut answers = HashSet::new();
    let mut names = HashSet::new();
    for input in &files.paths {
        let naming = Naming::of(input);
        let Some(answer) = naming.answers.iter().find_map(|answer| files.find(input, answer))
        else {
            if naming.is_surely_input {
                return Err(Error::problem("this input has no answer")
                    .in_file(folder.join(input))
                    .fix(format!("add its answer, or remove it; the namings are {NAMINGS}")));
            }
            continue;
        };
        answers.insert(answer);
        let name = if names.insert(naming.case.clone()) { naming.case } else { input.clone() };
        let mut case = Case::new(name, data(folder, input)?, data(folder, answer)?);
        case.sample = ["sample", "example"].iter().any(|word| input.starts_with(word));
        problem.cases.push(case);
    }
    if problem.cases.is_empty() {
        return Err(Error::problem("there is no problem here, and no cases").in_file(folder).fix(
            format!(
                "name a folder with problem.toml, problem.yaml or problem.xml, or with {NAMINGS}"
            ),
        ));
    }
    let unpaired = files.paths.iter().filter(|path| is_answer(path) && !answers.contains(&***path));
    problem.skipped = unpaired
        .filter(|path| !names.contains(split_extension(path).0))
        .map(|path| format!("{path}: an answer with no input"))
        .collect();
    for checker in files.paths.iter().filter(|path| is_checker(path)) {
        problem.skip(checker.as_ref(), "a plain folder has no checker; name it in a problem.toml");
    }
    problem.cases.sort_by(|a, b| natord::compare(&a.name, &b.name));
    problem.leave_room_for_answers();
    Ok(problem)
}

fn data(folder: &Path, name: &str) -> Result<Data> {
    let path = folder.join(name);
    Ok(Data::Text(if path.is_symlink() { confine::inside(folder, path)? } else { path }))
}

/// The files below a folder, to be looked up in any letter case.
struct Listing {
    paths: Vec<String>,
    by_lower_case: HashMap<String, Vec<usize>>,
}

impl Listing {
    fn of(folder: &Path) -> Result<Self> {
        let relative = |path: PathBuf| Some(path.strip_prefix(folder).ok()?.to_str()?.to_owned());
        let paths: Vec<_> = files_below(folder)?.into_iter().filter_map(relative).collect();
        let mut by_lower_case = HashMap::<_, Vec<_>>::new();
        for (index, path) in paths.iter().enumerate() {
            by_lower_case.entry(path.to_ascii_lowercase()).or_default().push(index);
        }
        Ok(Self { paths, by_lower_case })
    }

    /// The file called `wanted`. Of `a.out` and `A.out`, it is the one spelt more like `input`.
    fn find(&self, input: &str, wanted: &str) -> Option<&str> {
        let likeness =
            |path: &&str| path.bytes().zip(input.bytes()).filter(|(a, b)| a == b).count();
        let found = self.by_lower_case.get(wanted)?.iter().map(|&index| &*self.paths[index]);
        found.max_by_key(likeness)
    }
}

/// What a file's name says, if the file is an input.
struct Naming {
    case: String,
    /// What its answer may be called, in lower case, the preferred name first.
    answers: Vec<String>,
    /// Whether the lack of an answer is a mistake, rather than a sign that this is no input.
    is_surely_input: bool,
}

impl Naming {
    fn of(path: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let (stem, extension) = split_extension(&lower);
        let numbered = extension.bytes().all(|byte| byte.is_ascii_digit());
        let mut answers = Vec::new();
        if extension == "in" {
            answers.extend(["ans", "out", "a", "sol", "ok"].map(|end| format!("{stem}.{end}")));
        }
        if numbered || EXTENSIONS.contains(&extension) {
            answers.extend(reworded(&lower));
        }
        answers.push(format!("{lower}.a"));
        let file = stem.rsplit('/').next().unwrap_or_default();
        let counted = file.starts_with("input") && file.ends_with(|c: char| c.is_ascii_digit());
        Self {
            case: if numbered { path } else { split_extension(path).0 }.to_owned(),
            answers,
            is_surely_input: extension == "in"
                || (counted && matches!(extension, "" | "txt"))
                || (extension.is_empty() && file.bytes().all(|byte| byte.is_ascii_digit())),
        }
    }
}

/// `path` with every word that marks an input changed into one that marks an answer.
fn reworded(path: &str) -> Vec<String> {
    let bytes: Vec<_> = path.as_bytes().chunk_by(|a, b| is_letter(a) == is_letter(b)).collect();
    let words: Vec<_> = bytes.into_iter().map(String::from_utf8_lossy).collect();
    let reword = |choice: usize| -> String {
        let changed = |word: &str| {
            let (singular, plural) = word.strip_suffix('s').map_or((word, ""), |word| (word, "s"));
            let (_, answers) = WORDS.iter().find(|(input, _)| *input == singular)?;
            Some(format!("{}{plural}", answers.get(choice)?))
        };
        words.iter().map(|word| changed(word).unwrap_or_else(|| word.to_string())).collect()
    };
    (0..3).map(reword).filter(|answer| answer != path).collect()
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphabetic()
}

fn is_answer(path: &str) -> bool {
    let (stem, extension) = split_extension(path);
    let is_compiler_output = stem == "a" || stem.ends_with("/a");
    matches!(extension, "ans" | "out") && !is_compiler_output
}

fn is_checker(path: &str) -> bool {
    ["check", "checker", "interactor"].contains(&split_extension(path).0)
}

fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((path, ""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{ByteSize, files};

    fn folder_of(names: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in names.split(' ') {
            files::write(&folder.path().join(name), name).unwrap();
        }
        folder
    }

    /// Each case as `name=answer file`.
    fn pairs(names: &str) -> String {
        let folder = folder_of(names);
        let pair = |case: &Case| {
            format!("{}={}", case.name, String::from_utf8_lossy(&case.answer.read().unwrap()))
        };
        load(folder.path(), "x").unwrap().cases.iter().map(pair).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn pairs_the_usual_namings_in_natural_order() {
        assert_eq!(pairs("10.in 10.out 2.in 2.ans 2.out main.c"), "2=2.ans 10=10.out");
        assert_eq!(pairs("input1.txt output1.txt input.py"), "input1=output1.txt");
        assert_eq!(pairs("01 01.a 02 02.a README"), "01=01.a 02=02.a");
        assert_eq!(
            pairs("input/input00.txt output/output00.txt"),
            "input/input00=output/output00.txt"
        );
        assert_eq!(pairs("in/1.txt out/1.txt"), "in/1=out/1.txt");
        assert_eq!(pairs("input/1.in input/1.out"), "input/1=input/1.out");
        assert_eq!(pairs("SUM1.IN SUM1.OUT"), "SUM1=SUM1.OUT");
        assert_eq!(pairs("sum.in.1 sum.out.1"), "sum.in.1=sum.out.1");
        assert_eq!(pairs("A.in A.out a.in a.out"), "A=A.out a=a.out");
    }

    #[test]
    fn an_input_with_no_answer_is_an_error() {
        for lone in ["2.in", "input2.txt", "02"] {
            let folder = folder_of(&format!("1.in 1.out {lone}"));
            let error = load(folder.path(), "x").unwrap_err().to_string();
            assert!(error.contains(&format!("{lone}: this input has no answer")), "{error}");
        }
    }

    #[test]
    fn files_that_look_as_if_they_mattered_are_named() {
        let folder = folder_of("1.in 1.out 1.ans 2.out a.out check.cpp");
        let skipped = load(folder.path(), "x").unwrap().skipped;
        let [answer, checker] = &skipped[..] else { panic!("{skipped:?}") };
        assert_eq!(answer, "2.out: an answer with no input");
        assert!(checker.starts_with("check.cpp: a plain folder has no checker"));
    }

    #[test]
    fn the_output_limit_leaves_room_for_the_largest_answer() {
        let folder = folder_of("1.in 1.out");
        let answer = std::fs::File::create(folder.path().join("1.out")).unwrap();
        answer.set_len(ByteSize::mib(100).0).unwrap();
        assert!(load(folder.path(), "x").unwrap().limits.output >= ByteSize::mib(200));
    }

    #[test]
    fn a_case_cannot_be_a_link_to_elsewhere() {
        let (folder, elsewhere) = (folder_of("1.in"), folder_of("private"));
        std::os::unix::fs::symlink(elsewhere.path().join("private"), folder.path().join("1.out"))
            .unwrap();
        let error = load(folder.path(), "x").unwrap_err().to_string();
        assert!(error.contains("1.out: it leads out of the problem's folder"), "{error}");
    }
}
