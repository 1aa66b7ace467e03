//! Failures that stop a command. A wrong candidate is a verdict, never an error.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The result of anything that can fail through no fault of the candidate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The caller asked for something that cannot be done.
    Usage,
    /// The problem's files or programs are broken.
    Problem,
    /// kibitzer or the machine failed.
    Harness,
    /// The user pressed Ctrl-C, or the work was cancelled or reached its deadline.
    Interrupted,
}

/// A place in a text file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub fn of_offset(text: &[u8], offset: usize) -> Self {
        let before = &text[..offset.min(text.len())];
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        Self {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: String::from_utf8_lossy(&before[start..]).chars().count() + 1,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// A failure with its file, its cause and its fix.
#[derive(Clone, Debug)]
pub struct Error(Box<Report>);

#[derive(Clone, Debug)]
struct Report {
    fault: Fault,
    is_out_of_time: bool,
    cause: String,
    file: Option<PathBuf>,
    position: Option<Position>,
    detail: Option<String>,
    fix: Option<String>,
}

impl Error {
    fn new(fault: Fault, cause: impl fmt::Display) -> Self {
        Self(Box::new(Report {
            fault,
            is_out_of_time: false,
            cause: cause.to_string(),
            file: None,
            position: None,
            detail: None,
            fix: None,
        }))
    }

    pub(crate) fn usage(cause: impl fmt::Display) -> Self {
        Self::new(Fault::Usage, cause)
    }

    pub(crate) fn problem(cause: impl fmt::Display) -> Self {
        Self::new(Fault::Problem, cause)
    }

    pub(crate) fn harness(cause: impl fmt::Display) -> Self {
        Self::new(Fault::Harness, cause)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(Fault::Interrupted, "interrupted")
    }

    /// A deadline has passed. It stops work as an interrupt does, up to whoever set the deadline.
    pub(crate) fn out_of_time() -> Self {
        let mut error = Self::new(Fault::Interrupted, "the time allowed has run out");
        error.0.is_out_of_time = true;
        error
    }

    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file = Some(file.as_ref().to_owned());
        self
    }

    /// Points at byte `offset` of the file's `text`, and quotes that line.
    pub(crate) fn at(mut self, text: &[u8], offset: usize) -> Self {
        const REACH: usize = 34;
        let position = Position::of_offset(text, offset);
        let line = text.split(|&byte| byte == b'\n').nth(position.line - 1);
        let skipped = (position.column - 1).saturating_sub(REACH);
        let line = String::from_utf8_lossy(line.unwrap_or_default());
        let shown: String = line.trim_end().chars().skip(skipped).take(2 * REACH).collect();
        let number = position.line.to_string();
        self.0.position = Some(position);
        self.detail(format!(
            "{number} | {}\n{} | {}^",
            shown.replace('\t', " "),
            " ".repeat(number.len()),
            " ".repeat(position.column - 1 - skipped),
        ))
    }

    /// Adds lines that are shown as they are, such as a compiler's output.
    pub(crate) fn detail(mut self, detail: impl fmt::Display) -> Self {
        self.0.detail = Some(detail.to_string()).filter(|text| !text.trim().is_empty());
        self
    }

    pub(crate) fn fix(mut self, fix: impl fmt::Display) -> Self {
        self.0.fix = Some(fix.to_string());
        self
    }

    /// Whose fault this is.
    pub fn fault(&self) -> Fault {
        self.0.fault
    }

    pub(crate) fn is_interrupt(&self) -> bool {
        self.0.fault == Fault::Interrupted
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.0.is_out_of_time
    }

    /// The file, the position and the cause, on one line.
    pub(crate) fn headline(&self) -> String {
        let cause = &self.0.cause;
        match (&self.0.file, self.0.position) {
            (Some(file), Some(position)) => format!("{}:{position}: {cause}", file.display()),
            (Some(file), None) => format!("{}: {cause}", file.display()),
            (None, _) => cause.clone(),
        }
    }

    pub(crate) fn detail_text(&self) -> Option<&str> {
        self.0.detail.as_deref()
    }

    pub(crate) fn fix_text(&self) -> Option<&str> {
        self.0.fix.as_deref()
    }

    /// Shows the file relative to `folder`, when it lies inside.
    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        match self.0.file.as_deref().map(|file| file.strip_prefix(folder).map(Path::to_owned)) {
            Some(Ok(short)) if !short.as_os_str().is_empty() => self.in_file(short),
            _ => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        if let Some(detail) = self.detail_text() {
            write!(f, "\n{}", detail.trim_end())?;
        }
        if let Some(fix) = self.fix_text() {
            write!(f, "\nfix: {fix}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// Names the file and the fix in an I/O failure.
pub(crate) trait IoContext<T> {
    /// A file that cannot be read is the user's to mend.
    fn reading(self, path: impl AsRef<Path>) -> Result<T>;
    /// A file that cannot be written is the machine's fault.
    fn writing(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for Result<T, E> {
    fn reading(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| io_error(Fault::Usage, "read", path.as_ref(), &error.into()))
    }

    fn writing(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| io_error(Fault::Harness, "write", path.as_ref(), &error.into()))
    }
}

fn io_error(fault: Fault, action: &str, path: &Path, error: &io::Error) -> Error {
    use io::ErrorKind as Kind;
    let text = error.to_string();
    let cause = text.split(" (os error").next().unwrap_or(&text).to_lowercase();
    let report = Error::new(fault, format!("cannot {action} it: {cause}")).in_file(path);
    match error.kind() {
        Kind::NotFound | Kind::NotADirectory => report.fix("check the path's spelling"),
        Kind::StorageFull | Kind::QuotaExceeded => {
            report.fix("free some disk space and run the command again")
        }
        Kind::PermissionDenied | Kind::ReadOnlyFilesystem => {
            report.fix("check its permissions, or choose another place")
        }
        Kind::IsADirectory => report.fix("name a file, not a folder"),
        _ => report,
    }
}

/// The known word that `typo` most likely stands for.
pub(crate) fn closest<'a>(typo: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known
        .into_iter()
        .map(|word| (strsim::damerau_levenshtein(typo, word), word))
        .filter(|&(distance, word)| distance <= word.len().div_ceil(3))
        .min()
        .map(|(_, word)| word)
}
