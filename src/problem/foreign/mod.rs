//! Folders of cases that carry another judge's settings. The cases are paired as in any plain folder.
//! Limits, file names and a testlib checker are applied. Any other setting that could change a verdict
//! is refused by name, and one that changes only the score is named as skipped.

mod judges;
mod settings;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::judges::{JUDGES, OtherJudge};
use self::settings::Settings;
use super::{Checker, Checking, Convention, Problem, ProgramFile, confine};
use crate::base::{ByteSize, Comparison, Error, Result, TimeSpan, text};

/// Another judge's settings, found in a problem's folder.
pub(super) struct Foreign {
    judge: &'static OtherJudge,
    settings: Settings,
}

impl Foreign {
    /// The settings of the first judge that recognises a file of the folder as its own.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        for judge in &JUDGES {
            for path in judge.files.iter().map(|file| folder.join(file)).filter(|it| it.is_file()) {
                let settings = Settings::read(confine::inside(folder, path)?)?;
                if judge.signs.iter().any(|key| settings.top(key).is_some()) {
                    return Ok(Some(Self { judge, settings }));
                }
            }
        }
        Ok(None)
    }

    pub fn file(&self) -> &Path {
        &self.settings.path
    }

    /// Refuses what cannot be applied. It comes before the cases, whose lack it may explain.
    pub fn check(&self, root: &Path) -> Result<()> {
        let OtherJudge { refused_keys, refused_paths, usual, .. } = self.judge;
        for key in *refused_keys {
            let mut values = self.settings.anywhere(key).into_iter();
            if let Some(value) = values.find(|value| !usual.contains(&value.as_str())) {
                return Err(self.refusal(&format!("`{key}: {}`", text::clip(value, 30))));
            }
        }
        for (folder, start) in *refused_paths {
            let entries = std::fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
            let mut names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
            if let Some(name) = names.find(|name| name.starts_with(start)) {
                return Err(self.refusal(&Path::new(folder).join(name).display().to_string()));
            }
        }
        Ok(())
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let OtherJudge { name, time, memory, scoring, .. } = *self.judge;
        problem.origin = Some(format!("From {name}"));
        let export = problem.root.join("problem.yaml");
        let export = confine::inside(&problem.root, export).and_then(Settings::read).ok();
        if let Some(title) =
            export.iter().chain([&self.settings]).find_map(|file| file.top("title"))
        {
            problem.title = title;
        }
        if let Some(stated) = self.limit(time.0)? {
            let bare = stated.parse::<f64>().ok().map(|number| number * time.1);
            let read = bare.map_or_else(|| stated.parse().ok(), TimeSpan::from_secs_f64);
            problem.limits.time = read.ok_or_else(|| self.unreadable(time.0, &stated))?;
        }
        if let Some(stated) = self.limit(memory.0)? {
            let read = size(&stated, memory.1).filter(|size| size.0 > 0);
            problem.limits.memory = read.ok_or_else(|| self.unreadable(memory.0, &stated))?;
        }
        self.apply_files(problem)?;
        if name == judges::HYDRO {
            self.apply_hydro_s_checker(problem)?;
        }
        if scoring.iter().any(|key| self.settings.top(key).is_some()) {
            let note =
                format!("{name}'s subtasks and points; every case counts, and all must pass");
            problem.skip(&self.settings.path, note);
        }
        Ok(())
    }

    /// A limit that is the same wherever it is stated.
    fn limit(&self, key: &str) -> Result<Option<String>> {
        let mut values = self.settings.anywhere(key);
        values.dedup();
        match values.len() {
            0 | 1 => Ok(values.pop()),
            _ => Err(self.refusal(&format!("`{key}`, which differs from case to case"))),
        }
    }

    fn apply_files(&self, problem: &mut Problem) -> Result<()> {
        let stated = |key| self.settings.top(key);
        let (input, output) = match self.judge.name {
            judges::HYDRO => {
                let stem = stated("filename").filter(|stem| !stem.is_empty());
                (stem.as_ref().map(|it| format!("{it}.in")), stem.map(|it| format!("{it}.out")))
            }
            // CMS reads and writes files unless the names are set to nothing.
            judges::CMS => (
                stated("infile").or(Some("input.txt".into())),
                stated("outfile").or(Some("output.txt".into())),
            ),
            _ => return Ok(()),
        };
        let files = [input, output].map(|name| name.filter(|name| !name.is_empty()));
        if let Some(name) =
            files.iter().flatten().find(|it| it.contains('/') || it.starts_with('.'))
        {
            return Err(self.refusal(&format!("the file name `{}`", text::clip(name, 30))));
        }
        [problem.input_file, problem.output_file] = files;
        Ok(())
    }

    fn apply_hydro_s_checker(&self, problem: &mut Problem) -> Result<()> {
        let is_configured = self.settings.path.ends_with("config.yaml");
        let file = self.settings.top("checker").or_else(|| self.settings.anywhere("file").pop());
        problem.checking = match self.settings.top("checker_type").as_deref() {
            Some("strict") => Checking::Compare(Comparison::Exact),
            Some("testlib") => {
                let name =
                    file.ok_or_else(|| self.refusal("`checker_type: testlib` with no `checker`"))?;
                let path = self.settings.path.with_file_name(&name);
                if !path.is_file() {
                    return Err(
                        self.refusal(&format!("its built-in checker `{}`", text::clip(name, 30)))
                    );
                }
                let mut program = ProgramFile::new(&name, confine::inside(&problem.root, path)?);
                let header = self.settings.path.with_file_name("testlib.h");
                if header.exists() {
                    program.headers.push(confine::inside(&problem.root, header)?);
                }
                problem.skipped.retain(|note| !note.starts_with(&format!("{name}:")));
                Checking::Checkers(vec![Checker::new(program, Convention::Testlib)])
            }
            _ if is_configured => Checking::Compare(Comparison::Lines { tolerance: None }),
            _ => return Ok(()),
        };
        Ok(())
    }

    fn refusal(&self, what: &str) -> Error {
        Error::problem(format!("it is {}'s format, and kibitzer cannot apply {what}", self.judge.name))
            .in_file(&self.settings.path)
            .fix("bring its tests in with `kibitzer new NAME --from FOLDER`, and set that in problem.toml")
    }

    fn unreadable(&self, key: &str, value: &str) -> Error {
        Error::problem(format!("`{key}` cannot be `{}`", text::clip(value, 30)))
            .in_file(&self.settings.path)
            .fix(format!("write the limit as {} does", self.judge.name))
    }
}

/// A size such as `256m`, `1 GB` or a bare number of `unit`s. These judges count in powers of two.
fn size(stated: &str, unit: ByteSize) -> Option<ByteSize> {
    let lower = stated.to_ascii_lowercase();
    let (number, suffix) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let unit = match suffix.trim_end_matches(['i', 'b']) {
        "" if suffix.is_empty() => unit,
        "k" => ByteSize::kib(1),
        "m" => ByteSize::mib(1),
        "g" => ByteSize::mib(1024),
        _ => return None,
    };
    Some(ByteSize((number.trim().parse::<f64>().ok()? * unit.0 as f64) as u64))
}
