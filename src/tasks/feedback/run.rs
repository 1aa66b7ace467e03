//! What may be seen of a run on a case that is open to the reader.

use serde::Serialize;

use super::disclosure::Disclosure;
use crate::base::{ByteSize, CaseResult, Difference, Evidence, HintLevel, SourceLine, Verdict};

/// What a program was given on a case, and what it did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct ShownRun {
    /// Time and memory.
    pub usage: String,
    pub message: String,
    pub call: Option<String>,
    /// As they would be typed in a shell.
    pub arguments: Option<String>,
    /// The name and the start of each file that the case gives.
    pub files: Vec<(String, String)>,
    pub input: Option<String>,
    /// What the problem shows as the answer, where that is not the one that is compared.
    pub answer: Option<String>,
    /// The problem's example of a right exchange with the interactor.
    pub interaction: Option<String>,
    /// The written file that `difference` is about, if it is not about stdout.
    pub written: Option<String>,
    pub difference: Option<Difference>,
    pub place: Option<SourceLine>,
    pub stderr: Option<String>,
    pub transcript: Option<String>,
    pub output: Option<Output>,
}

/// What the program printed, beyond the few lines of a difference.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Output {
    pub caption: String,
    pub text: String,
}

impl ShownRun {
    pub(super) fn of(result: &CaseResult, disclosure: Disclosure) -> Self {
        let memory = ByteSize::kib(result.memory_kib).rounded();
        let usage = format!("{:.0} ms, {memory}", result.cpu_ms);
        let Some(evidence) = result.evidence.as_deref() else {
            return Self { usage, ..Self::default() };
        };
        let words = evidence.arguments.iter().map(String::as_str);
        let is_given_otherwise = evidence.call.is_some()
            || !(evidence.arguments.is_empty() && evidence.files.is_empty());
        let mut run = Self {
            usage,
            message: result.message.clone(),
            call: evidence.call.clone(),
            arguments: shlex::try_join(words).ok().filter(|line| !line.is_empty()),
            files: evidence.files.clone(),
            input: Some(evidence.input.clone())
                .filter(|text| !text.is_empty() || !is_given_otherwise),
            answer: None,
            interaction: None,
            written: evidence.written.clone(),
            difference: evidence.difference.clone(),
            place: evidence.place.clone(),
            stderr: evidence.stderr.clone(),
            transcript: evidence.transcript.clone(),
            output: Output::of(evidence),
        };
        if !disclosure.shows_secrets() {
            run.keep_from_students(evidence);
        }
        // A crash's own words give its cause, and its trace the line.
        let has_crashed = run.place.is_some() || result.verdict == Verdict::RunTimeError;
        if has_crashed && !disclosure.tells(HintLevel::Cause) {
            (run.message, run.stderr) = (String::new(), None);
            run.place = run.place.filter(|_| disclosure.tells(HintLevel::Line));
        }
        run
    }

    /// Takes out what is for the judges even on a sample: a checker's message to them, and an
    /// interactor's input, which holds what the program is meant to find out.
    fn keep_from_students(&mut self, evidence: &Evidence) {
        if let Some(message) = &evidence.team_message {
            self.message.clone_from(message);
        }
        if evidence.shown.is_none() && evidence.transcript.is_none() {
            return;
        }
        let shown = evidence.shown.clone().unwrap_or_default();
        (self.input, self.answer, self.interaction) =
            (shown.input, shown.answer, shown.interaction);
        // A built-in comparison's message quotes the answer.
        if self.difference.take().is_some() {
            self.message.clear();
        }
    }
}

impl Output {
    fn of(evidence: &Evidence) -> Option<Self> {
        let text = evidence.output.clone().filter(|text| !text.is_empty())?;
        let excerpt = evidence.difference.as_ref().filter(|_| evidence.written.is_none());
        if excerpt.is_some_and(|shown| text.lines().eq(&shown.actual.lines)) {
            return None;
        }
        let size = evidence.output_bytes.filter(|&size| size > text.len() as u64);
        let caption = match size {
            Some(size) => format!(
                "The first {} of the {} that it printed",
                ByteSize(text.len() as u64).rounded(),
                ByteSize(size).rounded()
            ),
            None => "All that it printed".to_owned(),
        };
        // A stray carriage return or a null would be lost on a page.
        Some(Self { caption, text: text.replace('\r', "␍").replace('\0', "␀") })
    }
}
