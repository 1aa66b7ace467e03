//! Events on stderr: a progress bar on a terminal, and only warnings in a pipe.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::{Page, Span, Tone};
use crate::base::{Event, Events, lock, text};

/// The listener that the command line gives to tasks.
#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    warned: HashSet<String>,
}

impl Progress {
    pub fn events(&self) -> Events {
        let progress = self.clone();
        Events::to(move |event| lock(&progress.0).show(event))
    }

    /// Takes the bar off the screen, before results are printed.
    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl State {
    fn show(&mut self, event: Event) {
        match event {
            Event::Stage { label, steps } => {
                self.clear();
                self.bar = start_bar(&label, steps);
            }
            Event::Advanced(steps) => self.bar.iter().for_each(|bar| bar.inc(steps)),
            Event::Warning(warning) if self.warned.insert(warning.clone()) => {
                let mut page = Page::default();
                page.item(0, Span::new(Tone::Caution, "warning:"), &warning);
                let print = || _ = write!(anstream::stderr(), "{page}");
                self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
            }
            Event::Warning(_) => {}
        }
    }

    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

fn start_bar(label: &str, steps: Option<u64>) -> Option<ProgressBar> {
    let target = Some(ProgressDrawTarget::stderr()).filter(|target| !target.is_hidden())?;
    let template = match steps {
        Some(_) => "{spinner} {msg} [{bar:24}] {pos}/{len}",
        None => "{spinner} {msg} {elapsed}",
    };
    let style = ProgressStyle::with_template(template).ok()?.progress_chars("=> ");
    let bar = ProgressBar::with_draw_target(steps, target)
        .with_style(style)
        .with_message(text::clip(label, 36));
    bar.enable_steady_tick(Duration::from_millis(100));
    Some(bar)
}
