//! The cases under `data/`, and the settings that each inherits from its folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::domjudge::Ini;
use super::flags;
use super::listing::{BAD_NAME, Entry, entries};
use super::metadata::Metadata;
use super::yaml::{self, Loose, OtherKeys, words};
use crate::base::files::source::files_below;
use crate::base::{Error, Result};
use crate::problem::{Case, CaseSettings, Checking, Data, Format, Problem, Shown};

const KEYS: &str = "args input_validator_args input_validator_flags output_validator_args \
    output_validator_flags on_reject grading grader_flags accept_score reject_score range \
    max_score score_aggregation require_pass scoring input_visualizer_args output_visualizer_args \
    static_validator_args static_validation_score full_feedback hint description";

/// `testdata.yaml`, `test_group.yaml`, or a case's own file.
#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Keys {
    args: Option<Loose>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Loose>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Loose>,

    pub on_reject: Option<String>,
    pub grading: Option<String>,
    pub grader_flags: Option<Loose>,
    pub accept_score: Option<Loose>,
    pub reject_score: Option<Loose>,
    pub range: Option<Loose>,

    pub max_score: Option<Loose>,
    pub score_aggregation: Option<Loose>,
    pub require_pass: Option<Loose>,
    /// Where the drafts kept the last three.
    pub scoring: Option<Loose>,

    pub static_validation_score: Option<Loose>,
    pub static_validator_args: Option<Loose>,
    #[serde(flatten)]
    other: OtherKeys,
}

impl Keys {
    fn read(path: &Path, parent: &Self, problem: &mut Problem) -> Result<Self> {
        let mut keys: Self = yaml::read(path, &problem.constants)?;
        keys.other.check(KEYS, path, problem)?;
        macro_rules! inherit {
            ($($key:ident)*) => {$(keys.$key = keys.$key.or_else(|| parent.$key.clone());)*};
        }
        inherit!(args input_validator_args output_validator_args);
        inherit!(on_reject grading grader_flags accept_score reject_score range);
        Ok(keys)
    }
}

/// A folder under `data/`.
pub(super) struct Node {
    /// Its path from `data/`; empty for that folder itself.
    pub name: String,
    /// The file that has, or could have, its keys.
    pub file: PathBuf,
    pub keys: Keys,
    pub children: Vec<Child>,
}

pub(super) enum Child {
    /// An index into the problem's cases.
    Case(usize),
    Folder(Box<Node>),
}

impl Node {
    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            Child::Case(_) => None,
            Child::Folder(folder) => Some(&**folder),
        })
    }

    /// The cases at any depth.
    pub fn cases(&self) -> Vec<usize> {
        let below = self.children.iter().flat_map(|child| match child {
            Child::Case(index) => vec![*index],
            Child::Folder(folder) => folder.cases(),
        });
        below.collect()
    }

    /// Whether `test` holds for its keys, or for those of a folder below it.
    pub fn any(&self, test: &impl Fn(&Keys) -> bool) -> bool {
        test(&self.keys) || self.folders().any(|folder| folder.any(test))
    }

    /// Whether it is scored in the legacy way, as packages written for the first drafts are.
    pub fn has_legacy_keys(&self) -> bool {
        self.any(&|keys| {
            keys.grading.is_some() || keys.grader_flags.is_some() || keys.accept_score.is_some()
        })
    }
}

/// Gives `problem` its cases.
pub(super) fn read(problem: &mut Problem, metadata: &Metadata, ini: &Ini) -> Result<Node> {
    let data = problem.root.join("data");
    let (own, from_ini) = (words(&metadata.validator_flags), ini.validator_flags(problem)?);
    let mut reader = Reader { problem, flags: if own.is_empty() { from_ini } else { own } };
    if matches!(reader.problem.checking, Checking::Compare(_)) {
        let file = reader.problem.root.join(yaml::METADATA);
        flags::comparison(&reader.flags).map_err(|error| error.in_file(file))?;
    }
    let tree = reader.folder(&data, String::new(), &Keys::default())?;
    if problem.cases.is_empty() {
        return Err(Error::problem("the package has no cases")
            .in_file(data)
            .fix("put NAME.in and NAME.ans in data/secret; if they are generated, generate them"));
    }
    Ok(tree)
}

struct Reader<'a> {
    problem: &'a mut Problem,
    /// Those of `problem.yaml`, which come before a folder's own.
    flags: Vec<String>,
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, name: String, parent: &Keys) -> Result<Node> {
        let (newer, older) = (path.join("test_group.yaml"), path.join("testdata.yaml"));
        let is_new = self.problem.format == Format::Kattis2025;
        let file = if newer.exists() || (is_new && !older.exists()) { newer } else { older };
        let keys = Keys::read(&file, parent, self.problem)?;
        let shared = Arc::new(self.settings(&keys).map_err(|error| error.in_file(&file))?);
        let mut children = Vec::new();
        for (base, entry) in self.members(path, name.is_empty())? {
            let name = if name.is_empty() { base } else { format!("{name}/{base}") };
            if entry.path.is_dir() {
                let folder = self.folder(&entry.path, name, &keys)?;
                let is_used =
                    !folder.children.is_empty() || folder.keys.static_validation_score.is_some();
                children.extend(is_used.then(|| Child::Folder(folder.into())));
            } else {
                let case = self.case(name, &entry.path, &keys, &shared)?;
                children.push(Child::Case(self.problem.cases.len()));
                self.problem.cases.push(case);
            }
        }
        Ok(Node { name, file, keys, children })
    }

    /// The inputs and subfolders, in the order of their base names.
    fn members(&mut self, folder: &Path, is_top: bool) -> Result<Vec<(String, Entry)>> {
        let mut members = Vec::new();
        for entry in entries(folder)? {
            let is_input = entry.extension() == "in";
            let is_folder = !is_input && entry.path.is_dir() && entry.extension() != "files";
            if entry.extension() == "ans" && !entry.path.with_extension("in").exists() {
                self.problem.skip(&entry.path, "an answer with no input");
            } else if !is_input && !is_folder {
                continue;
            } else if is_top && !["sample", "secret"].contains(&entry.name.as_str()) {
                self.problem.skip(&entry.path, "only data/sample and data/secret are used");
            } else if !entry.is_well_named() {
                self.problem.skip(&entry.path, BAD_NAME);
            } else {
                members
                    .push((if is_folder { &entry.name } else { entry.stem() }.to_owned(), entry));
            }
        }
        members.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(members)
    }

    fn case(
        &mut self,
        name: String,
        input: &Path,
        keys: &Keys,
        shared: &Arc<CaseSettings>,
    ) -> Result<Case> {
        let answer = match input.with_extension("ans") {
            answer if answer.exists() => Data::Text(answer),
            _ if self.problem.is_interactive() => Data::of(""),
            _ => {
                return Err(Error::problem("this input has no answer")
                    .in_file(input)
                    .fix("add its .ans file, or remove it"));
            }
        };
        let mut case = Case::new(name, Data::Text(input.to_owned()), answer);
        case.settings = Arc::clone(shared);
        let own = input.with_extension("yaml");
        if own.exists() {
            let keys = Keys::read(&own, keys, self.problem)?;
            case.settings = self.settings(&keys).map_err(|error| error.in_file(own))?.into();
        }
        if case.sample {
            Arc::make_mut(&mut case.settings).shown = shown(input);
        }
        let folder = input.with_extension("files");
        if folder.is_dir() {
            let named = |path: PathBuf| {
                let name = path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy();
                (name.into_owned(), Data::Raw(path))
            };
            Arc::make_mut(&mut case.settings).files =
                files_below(&folder)?.into_iter().map(named).collect();
        }
        Ok(case)
    }

    fn settings(&self, keys: &Keys) -> Result<CaseSettings> {
        let args = words(&keys.args);
        let own = keys.output_validator_args.as_ref();
        let own = own.map(|value| value.get("flags").unwrap_or(value).words()).unwrap_or_default();
        let checker_args = [self.flags.clone(), own].concat();
        let is_compared = matches!(self.problem.checking, Checking::Compare(_));
        Ok(CaseSettings {
            comparison: is_compared.then(|| flags::comparison(&checker_args)).transpose()?,
            checker_args: Some(checker_args),
            validator_args: self.validator_args(keys, &args),
            args,
            ..CaseSettings::default()
        })
    }

    fn validator_args(&self, keys: &Keys, case_args: &[String]) -> BTreeMap<String, Vec<String>> {
        let args_of = |path: &Path| {
            let given = keys.input_validator_args.as_ref()?;
            let Loose::Map(by_name) = given else { return Some(given.words()) };
            let names = [path.file_name()?.to_str()?, path.file_stem()?.to_str()?];
            let key = match given.get("name").and_then(Loose::text) {
                Some(named) => names.contains(&named).then_some("flags"),
                None => names.into_iter().find(|name| by_name.contains_key(*name)),
            };
            Some(by_name.get(key?)?.words())
        };
        let programs = self.problem.validators.iter().map(|validator| &validator.program);
        programs
            .map(|program| {
                let own = args_of(&program.path).unwrap_or_default();
                (program.name.clone(), [&own, case_args].concat())
            })
            .collect()
    }
}

/// The files that stand for a sample's own wherever it is shown.
fn shown(input: &Path) -> Shown {
    let beside = |extension| Some(input.with_extension(extension)).filter(|path| path.is_file());
    Shown {
        input: beside("in.statement").map(Data::Text),
        answer: beside("ans.statement").or_else(|| beside("out")).map(Data::Text),
        interaction: beside("interaction").map(Data::Text),
    }
}
