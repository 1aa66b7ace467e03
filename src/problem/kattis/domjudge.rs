//! The files that DOMjudge adds to a package: `domjudge-problem.ini` and `.timelimit`.

use std::path::{Path, PathBuf};

use super::flags;
use crate::base::{Error, Result, TimeSpan, files, text};
use crate::problem::{Checking, Problem};

pub(super) struct Ini {
    path: PathBuf,
    /// Keys in lower case, with their values.
    settings: Vec<(String, String)>,
}

impl Ini {
    /// A missing file sets nothing.
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join("domjudge-problem.ini");
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        let setting = |line: &str| {
            let (key, value) = line.split_once('=')?;
            let value = match value.trim().split_at_checked(1) {
                Some((quote @ ("'" | "\""), rest)) => rest.split(quote).next(),
                _ => value.split([';', '#']).next(),
            };
            Some((key.trim().to_ascii_lowercase(), value?.trim().to_owned()))
        };
        Ok(Self { settings: text.lines().filter_map(setting).collect(), path })
    }

    fn raw(&self, key: &str) -> Option<&str> {
        self.settings.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.raw(key).filter(|value| !value.is_empty())
    }

    /// The limit in this file, else that in `.timelimit`.
    pub fn time_limit(&self) -> Result<Option<TimeSpan>> {
        let (path, text) = match (self.raw("timelimit"), self.path.with_file_name(".timelimit")) {
            (Some(stated), _) => (self.path.clone(), stated.to_owned()),
            (None, path) if path.exists() => (path.clone(), files::read_text(&path)?),
            _ => return Ok(None),
        };
        let time = text.trim().parse().ok().and_then(TimeSpan::from_secs_f64);
        time.map(Some).ok_or_else(|| {
            Error::problem(format!("`{}` is not a time limit", text::clip(text.trim(), 40)))
                .in_file(path)
                .fix("write a number of seconds, like 2 or 1.5")
        })
    }

    /// The flags that it gives the output validator. It is an error if it names a program that
    /// only the DOMjudge server has.
    pub fn validator_flags(&self, problem: &Problem) -> Result<Vec<String>> {
        let given = self.get("special_compare_args").unwrap_or_default();
        let given: Vec<_> = given.split_whitespace().map(str::to_owned).collect();
        let refuse = |key: &str, value: &str, fix: &str| {
            let value = text::clip(value, 40);
            let cause = format!("`{key}` names `{value}`, a program that only its DOMjudge has");
            Err(Error::problem(cause).in_file(&self.path).fix(fix))
        };
        if let Some(run) = self.get("special_run").filter(|&run| run != "run")
            && !problem.is_interactive()
        {
            let fix = "put it in output_validators/ with `validation: custom interactive`";
            return refuse("special_run", run, fix);
        }
        if matches!(problem.checking, Checking::Compare(_)) {
            // `float` with the default validator's flags can only mean what those flags do.
            let is_default = |name| name == "compare" || name == "float" && !given.is_empty();
            if let Some(name) = self.get("special_compare").filter(|&name| !is_default(name)) {
                let fix = "put it in output_validators/ with `validation: custom`, or replace the \
                    line with `validator_flags: float_tolerance 1e-6` in problem.yaml";
                return refuse("special_compare", name, fix);
            }
            flags::comparison(&given).map_err(|error| error.in_file(&self.path))?;
        }
        Ok(given)
    }
}
