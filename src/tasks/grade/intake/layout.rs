//! How course systems name what they export, and telling which one a download came from.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use crate::tasks::grade::names::pattern;

static MOODLE: LazyLock<Regex> =
    pattern!(r"^(?<name>.*?)_(?<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?<file>.*))?$");
static CANVAS: LazyLock<Regex> = pattern!(concat!(
    r"^(?:(?<late_anon>LATE_)?anon_(?<anon>[0-9A-Za-z]+)",
    r"|(?<name>.*?)(?<late>_LATE|_late)?_(?<id>[0-9]+))",
    r"_(?:(?<upload>[0-9]+)_(?<file>.+)|(?<entry>(?:text|link)\.html))$",
));
/// The word `attempt` is in the site's language.
static BLACKBOARD: LazyLock<Regex> = pattern!(concat!(
    r"^(?<id>.+?_.+?)_[^_]+_(?<attempt>[0-9]{4}(?:-[0-9]{2}){5})",
    r"(?:_(?<file>.+)|\.txt)$",
));

/// How the submissions are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    Moodle,
    Canvas,
    Blackboard,
    /// A file or a folder per student.
    Plain,
}

/// What the name of a file or folder at the top of a download says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Label {
    /// Blackboard's starts with the assignment's title, since the name does not say where it ends.
    pub id: String,
    pub name: String,
    /// What the student called the file. Empty for a folder, and for Blackboard's receipt.
    pub file: String,
    pub late: bool,
    /// Canvas numbers its uploads in order.
    pub upload: u64,
    /// The time of a Blackboard attempt, which sorts in order.
    pub attempt: String,
}

impl Layout {
    /// The course system whose naming at least half of these names follow.
    pub(super) fn detect(names: &BTreeSet<&str>) -> Self {
        let fits = |layout: &Self| {
            let labels: Vec<_> = names.iter().filter_map(|name| layout.label(name)).collect();
            match layout {
                // Its names have no keyword, so a class's own naming could pass for them.
                Self::Canvas => labels.len() * 2 >= names.len() && has_one_name_per_id(&labels),
                _ => labels.len() * 2 >= names.len(),
            }
        };
        let systems = [Self::Moodle, Self::Blackboard, Self::Canvas];
        systems.into_iter().find(|layout| !names.is_empty() && fits(layout)).unwrap_or(Self::Plain)
    }

    pub(super) fn label(self, name: &str) -> Option<Label> {
        let parts = match self {
            Self::Moodle => MOODLE.captures(name),
            Self::Canvas => CANVAS.captures(name),
            Self::Blackboard => BLACKBOARD.captures(name),
            Self::Plain => None,
        }?;
        let id = first(&parts, &["id", "anon"]);
        Some(Label {
            name: Some(first(&parts, &["name"]))
                .filter(|name| !name.is_empty())
                .unwrap_or(id)
                .into(),
            id: id.into(),
            file: first(&parts, &["file", "entry"]).into(),
            late: !first(&parts, &["late", "late_anon"]).is_empty(),
            upload: first(&parts, &["upload"]).parse().unwrap_or(0),
            attempt: first(&parts, &["attempt"]).into(),
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Moodle => "a Moodle download",
            Self::Canvas => "a Canvas download",
            Self::Blackboard => "a Blackboard download",
            Self::Plain => "a file or folder per student",
        })
    }
}

/// The first of these groups that took part in the match, or nothing.
fn first<'a>(parts: &Captures<'a>, groups: &[&str]) -> &'a str {
    groups.iter().find_map(|group| parts.name(group)).map_or("", |found| found.as_str())
}

fn has_one_name_per_id(labels: &[Label]) -> bool {
    let mut names = HashMap::new();
    labels.iter().all(|label| *names.entry(&label.id).or_insert(&label.name) == &label.name)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(name: &str) -> (Layout, [String; 3], bool) {
        let layout = Layout::detect(&BTreeSet::from([name]));
        let label = layout.label(name).unwrap_or_default();
        (layout, [label.id, label.name, label.file], label.late)
    }

    #[test]
    fn reads_each_systems_names() {
        use Layout::*;
        for (name, layout, parts, late) in [
            ("张 三_47_assignsubmission_file", Moodle, ["47", "张 三", ""], false),
            ("A_B_47_assignsubmission_file_", Moodle, ["47", "A_B", ""], false),
            ("A_47_assignsubmission_file_1_2_a.c", Moodle, ["47", "A", "1_2_a.c"], false),
            ("Participant_9_assignsubmission_onlinetext", Moodle, ["9", "Participant", ""], false),
            ("liwei_LATE_47_900_1_2_a.c", Canvas, ["47", "liwei", "1_2_a.c"], true),
            ("LATE_anon_x9Qz_900_a.c", Canvas, ["x9Qz", "x9Qz", "a.c"], true),
            ("liwei_47_text.html", Canvas, ["47", "liwei", "text.html"], false),
            ("H_w_attempt_2025-01-02-03-04-05_a_b.c", Blackboard, ["H_w", "H_w", "a_b.c"], false),
            ("H_w_poging_2025-01-02-03-04-05.txt", Blackboard, ["H_w", "H_w", ""], false),
            ("alice_1915.c", Plain, ["", "", ""], false),
        ] {
            assert_eq!(read(name), (layout, parts.map(String::from), late), "{name}");
        }
    }

    #[test]
    fn a_shared_year_is_not_taken_for_a_canvas_id() {
        let names = BTreeSet::from(["ann_2025_1_hw.c", "bob_2025_1_hw.c"]);
        assert_eq!(Layout::detect(&names), Layout::Plain);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_file_name_survives_a_systems_prefix(file in r"[0-9a_ .骑(\-]{1,16}") {
            for prefix in [
                "Li Wei_47_assignsubmission_file_",
                "liwei_47_900_",
                "Homework 1_wli_attempt_2025-01-02-03-04-05_",
            ] {
                prop_assert_eq!(&read(&format!("{prefix}{file}")).1[2], &file);
            }
        }
    }
}
