//! One `Problem`, many loaders: whatever its format on disk, a problem is judged from this shape.

mod case;
mod checking;
mod confine;
mod constants;
mod expectation;
#[cfg(test)]
pub(crate) mod fixture;
mod foreign;
pub(crate) mod grammar;
mod group;
mod kattis;
mod load;
pub(crate) mod native;
pub(crate) mod plain;
mod polygon;
mod programs;
mod rules;
pub(crate) mod statement;
mod unix_lines;
pub(crate) mod workspace;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

pub(crate) use case::{Award, Call, Case, CaseSettings, Data, Shown};
pub(crate) use checking::{Checker, Checking, StaticCheck};
pub(crate) use constants::Constants;
pub(crate) use expectation::{CaseSet, Demand, Expectation, Rule};
pub(crate) use group::{Aggregation, Grader, Grading, Group, Member, Subtask, VerdictRule};
pub(crate) use load::load;
pub(crate) use programs::{Convention, Include, ProgramFile, Submission, Validator};
pub(crate) use rules::Rules;

use crate::base::{BuildRules, ByteSize, Leniency, Limits, Result, SourceFile, TimeSpan, files};
use crate::code::programs::Form;

/// A problem, ready to judge.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub name: String,
    pub title: String,
    pub origin: Option<String>,
    pub format: Format,
    /// The folder that holds its files.
    pub root: PathBuf,
    pub statement: Option<PathBuf>,
    pub limits: Limits,
    /// Set while `limits.time` is only a ceiling, and the real limit has yet to be measured.
    pub time_rule: Option<TimeRule>,
    /// The cases that it is measured on, however `cases` is narrowed later.
    pub timing_cases: Arc<[Case]>,
    /// The most that a candidate's files may hold together.
    pub source_limit: Option<ByteSize>,
    /// The ids of the only languages allowed; empty allows all.
    pub languages: Vec<String>,
    /// Files that are added to every candidate.
    pub includes: Vec<Include>,
    /// The folder of the teacher's files that a candidate's functions or classes are joined to. A
    /// subfolder named by a language's id is for that language only.
    pub driver: Option<PathBuf>,
    pub build: BuildRules,
    pub rules: Rules,
    /// The file that candidates read in place of stdin.
    pub input_file: Option<String>,
    /// The file that candidates write in place of stdout.
    pub output_file: Option<String>,
    /// Whether each language gets its time factor and its runtime's memory on top of `limits`.
    pub language_allowances: bool,
    /// Whether C and C++ candidates are built with array bounds checked.
    pub bounds_checks: bool,
    pub checking: Checking,
    pub leniency: Leniency,
    pub static_checks: Vec<StaticCheck>,
    /// How often a candidate may run on one case: 1, unless the problem is multi-pass.
    pub passes: u32,
    /// In judging order.
    pub cases: Vec<Case>,
    /// The root of the groups, if the problem gives partial credit.
    pub scoring: Option<Group>,
    /// One for each group of `problem.toml`, in its order.
    pub subtasks: Vec<Subtask>,
    /// Checktestdata files. Each validates; the first also makes and shrinks inputs.
    pub grammars: Vec<PathBuf>,
    pub constants: Constants,
    pub validators: Vec<Validator>,
    pub generator: Option<ProgramFile>,
    pub reference: Option<ProgramFile>,
    pub submissions: Vec<Submission>,
    /// Parts of the problem that kibitzer cannot use, each named with the reason.
    pub skipped: Vec<String>,
    /// Keeps the files of a problem that came as a zip.
    pub unpacked: Option<Arc<TempDir>>,
}

/// How a problem is laid out on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// A folder with `problem.toml`.
    Native,
    /// A folder of inputs and answers.
    Plain,
    /// A Kattis package of the `legacy` or `legacy-icpc` version.
    KattisLegacy,
    /// A Kattis package of the `2025-09` version, or of one of its drafts.
    Kattis2025,
    /// A folder with Polygon's `problem.xml`.
    Polygon,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Native => "kibitzer problem",
            Self::Plain => "plain folder",
            Self::KattisLegacy => "Kattis package (legacy)",
            Self::Kattis2025 => "Kattis package (2025-09)",
            Self::Polygon => "Polygon package",
        })
    }
}

/// How a time limit follows from the slowest run of the submissions that must be fast enough.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimeRule {
    pub multiplier: f64,
    /// The limit is a whole number of these.
    pub resolution: TimeSpan,
}

impl Problem {
    /// A problem with no cases or programs, and the defaults of a plain folder.
    pub fn new(name: impl Into<String>, format: Format, root: impl Into<PathBuf>) -> Self {
        let name = name.into();
        Self {
            title: name.clone(),
            name,
            origin: None,
            format,
            root: root.into(),
            statement: None,
            limits: Limits::default(),
            time_rule: None,
            timing_cases: Arc::default(),
            source_limit: None,
            languages: Vec::new(),
            includes: Vec::new(),
            driver: None,
            build: BuildRules::default(),
            rules: Rules::default(),
            leniency: Leniency::default(),
            static_checks: Vec::new(),
            subtasks: Vec::new(),
            input_file: None,
            output_file: None,
            language_allowances: true,
            bounds_checks: false,
            checking: Checking::default(),
            passes: 1,
            cases: Vec::new(),
            scoring: None,
            grammars: Vec::new(),
            constants: Constants::default(),
            validators: Vec::new(),
            generator: None,
            reference: None,
            submissions: Vec::new(),
            skipped: Vec::new(),
            unpacked: None,
        }
    }

    /// Fixes the time limit, so that none is derived from the submissions.
    pub fn set_time_limit(&mut self, time: TimeSpan) {
        self.limits.time = time;
        self.time_rule = None;
    }

    /// The text of one of `grammars`, with the problem's constants filled in.
    pub fn grammar_text(&self, path: &Path) -> Result<String> {
        Ok(self.constants.apply(&files::read_text(path)?).into_owned())
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.checking, Checking::Interactive { .. })
    }

    /// Whether a solution needs an interactor or further passes, and cannot answer an input alone.
    pub fn is_dialogue(&self) -> bool {
        self.is_interactive() || self.passes > 1
    }

    /// The driver's files for all languages, by their paths from its folder.
    pub fn driver_files(&self) -> Result<Vec<SourceFile>> {
        match &self.driver {
            Some(folder) if folder.is_dir() => files::source::read_folder(folder),
            Some(file) => Ok(ProgramFile::new("driver", file).read()?.files),
            None => Ok(Vec::new()),
        }
    }

    /// What kind of program it asks for, which decides how a candidate's files are found.
    pub fn form(&self) -> Result<Form> {
        if self.build.make.is_some() {
            return Ok(Form::Make);
        }
        let mut teacher = self.driver_files()?;
        for include in &self.includes {
            teacher.extend(include.files.read()?.files);
        }
        let calls = self.cases.iter().filter_map(|case| case.call().transpose());
        let calls = calls.collect::<Result<Vec<_>>>()?;
        teacher.extend(calls.first().map(|_| SourceFile::new("calls", calls.join("\n"))));
        Ok(if teacher.is_empty() { Form::Whole } else { Form::driven(&teacher) })
    }

    /// The first group with a grammar of its own that a case of this name is in.
    pub fn subtask_with_grammar(&self, case: &str) -> Option<&Subtask> {
        self.subtasks.iter().find(|it| it.grammar.is_some() && it.cases.is_match(case))
    }

    pub fn has_calls(&self) -> bool {
        self.cases.iter().any(|case| case.settings.call.is_some())
    }

    /// A case with no answer yet, that is run as the problem's cases usually are. It takes arguments
    /// and files only from a sample, or where all cases have the same, so that it shows no secret.
    pub fn made_up_case(&self, name: &str, input: Data) -> Case {
        let mut settings = CaseSettings::default();
        let all = || self.cases.iter().map(|case| &case.settings);
        let mut samples = self.cases.iter().filter(|case| case.sample).map(|case| &case.settings);
        if let Some(sample) = samples.find(|it| it.exit_status == 0) {
            let CaseSettings { args, files, writes, call, .. } = CaseSettings::clone(sample);
            settings = CaseSettings { args, files, writes, call, ..settings };
        } else if let Some(first) = all().next() {
            if all().all(|it| it.args == first.args && it.files.is_empty()) {
                settings.args.clone_from(&first.args);
            }
            settings.call = all().all(|it| it.call.is_some()).then(Call::default);
        }
        Case { settings: settings.into(), ..Case::new(name, input, Data::of("")) }
    }

    /// Whether the names of a candidate's files can bear on its result.
    pub fn depends_on_file_names(&self) -> bool {
        !self.includes.is_empty() || self.driver.is_some() || self.build.make.is_some()
    }

    /// Whether work may be handed in in the language with this id.
    pub fn allows(&self, language: &str) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|it| it == language)
    }

    /// The reference, and then the accepted submissions with the likely fastest first.
    pub fn solutions(&self) -> Vec<&ProgramFile> {
        let accepted = self.submissions.iter().filter(|one| one.expectation.is_accepted());
        let mut accepted: Vec<_> = accepted.map(|one| &one.program).collect();
        accepted.retain(|file| self.reference.as_ref().is_none_or(|it| it.path != file.path));
        accepted.sort_by_key(|file| file.speed_rank().unwrap_or(usize::MAX));
        self.reference.iter().chain(accepted).collect()
    }

    /// Sets the groups. A checker may then give part of the points of a case that counts singly.
    fn set_scoring(&mut self, root: Group) {
        let worths = root.single_worths();
        let grouped = root.case_names();
        // testlib's `quitp` gives points on every case, also on a sample that is in no group.
        let gives_points = !worths.is_empty()
            && self.checking.roles().iter().any(|(_, it)| it.convention == Convention::Testlib);
        for case in &mut self.cases {
            match worths.get(case.name.as_str()) {
                Some(&points) => case.set_award(Award::UpTo(points)),
                None if gives_points && !grouped.contains(case.name.as_str()) => {
                    case.set_award(Award::UpTo(0.0));
                }
                None => {}
            }
        }
        self.scoring = Some(root);
    }

    /// Records that a file of the problem is not used, and why.
    fn skip(&mut self, path: &Path, reason: impl fmt::Display) {
        let path = path.strip_prefix(&self.root).unwrap_or(path);
        self.skipped.push(format!("{}: {reason}", path.display()));
    }

    /// Takes an accepted submission as the reference, where one run can answer an input.
    fn choose_reference(&mut self) {
        if !self.is_dialogue() {
            let accepted = self.submissions.iter().filter(|one| one.expectation.is_accepted());
            let ranked = accepted.filter_map(|one| Some((one.program.speed_rank()?, &one.program)));
            self.reference = ranked.min_by_key(|&(rank, _)| rank).map(|(_, best)| best.clone());
        }
    }

    /// Raises the output limit, where the problem sets none, so that every answer fits easily.
    fn leave_room_for_answers(&mut self) {
        let largest = self.cases.iter().map(|case| case.answer.size()).max().unwrap_or_default();
        self.limits.output = self.limits.output.max(ByteSize::mib(2 * (largest.as_mib() + 1)));
    }
}
