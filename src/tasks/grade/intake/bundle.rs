//! One student's part of a download, before and after it is read.

use jiff::civil::DateTime;

use super::dates;
use super::layout::Label;
use crate::base::Result;
use crate::base::files::tree::{Item, Tree};
use crate::code::programs::{Sieve, Wanted, Work};

/// What one student handed in.
#[derive(Clone, Debug, Default)]
pub(in crate::tasks::grade) struct HandIn {
    pub id: String,
    pub name: String,
    pub late: bool,
    /// When it was handed in, where its name says. A zip's own dates are no evidence.
    pub arrived: Option<DateTime>,
    pub work: Work,
}

/// One student's items, not yet read.
#[derive(Default)]
pub(super) struct Bundle {
    pub id: String,
    pub name: String,
    pub uploads: Vec<Upload>,
    pub repairs: Vec<String>,
}

pub(super) struct Upload {
    /// With its path from the student's own top folder.
    pub item: Item,
    pub label: Label,
    /// The name at the top of the download that it is, or lies in.
    pub stored_as: String,
}

impl Bundle {
    pub fn read(self, tree: &mut Tree, wanted: Wanted<'_>) -> Result<HandIn> {
        let labels = || self.uploads.iter().map(|upload| &upload.label);
        let mut times: Vec<_> = labels().map(|label| dates::date(&label.attempt)).collect();
        times.sort_unstable();
        times.dedup();
        let mut sieve = Sieve::new(wanted, Sieve::DOWNLOAD);
        for Upload { item, label, .. } in &self.uploads {
            let attempt = times.binary_search(&dates::date(&label.attempt)).unwrap_or(0);
            sieve.add(tree, item, label.upload.max(attempt as u64))?;
        }
        let mut work = sieve.finish();
        if times.contains(&None) && labels().any(|it| it.attempt != self.uploads[0].label.attempt) {
            work.obstacles.push("the dates of its attempts cannot be put in order".to_owned());
        }
        // Only uploads that hold source count, so a PDF that comes later does not make the work late.
        let last = work.files.iter().map(|file| file.upload as usize).max();
        let arrived = last.and_then(|last| times.get(last)).or(times.last()).copied().flatten();
        let late = labels().any(|label| label.late);
        work.repairs.splice(..0, self.repairs);
        Ok(HandIn { id: self.id, name: self.name, late, arrived, work })
    }
}
