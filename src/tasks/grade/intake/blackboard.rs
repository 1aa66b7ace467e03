//! What Blackboard's downloads need beyond their names: attempts, receipts and user names.

use std::collections::HashMap;

use super::bundle::{Bundle, Upload};
use crate::base::files::tree::Tree;
use crate::base::{ByteSize, encoding};

const MAX_RECEIPT: ByteSize = ByteSize::mib(1);

/// Keeps each student's last attempt, under the names that its receipt gives.
pub(super) fn settle(tree: &mut Tree, bundles: &mut [Bundle]) {
    let title = title_length(bundles);
    for bundle in bundles {
        keep_last_attempt(bundle);
        let receipts: Vec<_> =
            bundle.uploads.extract_if(.., |upload| upload.item.path.is_empty()).collect();
        let receipt = receipts.first().and_then(|upload| tree.read(&upload.item, MAX_RECEIPT).ok());
        let receipt = receipt.map(|bytes| encoding::decode(&bytes)).unwrap_or_default();
        let from_name = bundle.id.get(title..).unwrap_or(&bundle.id);
        let (name, user) = student(&receipt, &bundle.id).unwrap_or((from_name, from_name));
        (bundle.name, bundle.id) = (name.to_owned(), user.to_owned());
        restore_names(bundle, &receipt);
    }
}

/// The length of the assignment's title and its underscore, which every name starts with.
fn title_length(bundles: &[Bundle]) -> usize {
    let Some(first) = bundles.first() else { return 0 };
    let ends = first.id.rmatch_indices('_').map(|(at, _)| at + 1);
    let is_shared =
        |&end: &usize| bundles.iter().all(|other| other.id.starts_with(&first.id[..end]));
    ends.into_iter().find(is_shared).unwrap_or(0)
}

fn keep_last_attempt(bundle: &mut Bundle) {
    let attempt = |upload: &Upload| upload.label.attempt.clone();
    let last = bundle.uploads.iter().map(attempt).max().unwrap_or_default();
    if bundle.uploads.extract_if(.., |upload| upload.label.attempt != last).count() > 0 {
        bundle.repairs.push(format!("took the last attempt, of {last}, and not the earlier ones"));
    }
}

/// The name and user name in the first line: `Name: Li Wei (wli)`.
fn student<'a>(receipt: &'a str, stem: &str) -> Option<(&'a str, &'a str)> {
    let (_, named) = receipt.lines().next()?.split_once([':', '：'])?;
    let (name, user) = named.trim().strip_suffix(')')?.rsplit_once('(')?;
    stem.strip_suffix(user)?.ends_with('_').then_some((name.trim(), user))
}

/// Blackboard rewrites unusual characters in file names, which can break an `#include`.
fn restore_names(bundle: &mut Bundle, receipt: &str) {
    let values = |key| receipt.lines().filter_map(move |line| line.trim().strip_prefix(key));
    let originals: HashMap<&str, &str> = values("Filename:")
        .zip(values("Original filename:"))
        .map(|(stored, original)| (stored.trim(), original.trim()))
        .filter(|(_, original)| !original.contains(['/', '\\']) && !original.starts_with('.'))
        .collect();
    for upload in &mut bundle.uploads {
        let original = originals.get(upload.stored_as.as_str()).filter(|name| !name.is_empty());
        if let Some(&original) = original.filter(|&&original| original != upload.item.path) {
            bundle
                .repairs
                .push(format!("`{}` is `{original}`, as its receipt says", upload.item.path));
            upload.item.path = original.to_owned();
        }
    }
}
