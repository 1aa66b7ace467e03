//! How course systems name what they export, and telling which one a download came from.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use regex::{Captures, Regex, regex};
use serde::{Deserialize, Serialize};

/// Moodle's default group, of those who are in no other, has no id in its name.
fn moodle_pattern() -> &'static Regex {
    regex!(r"^(?<name>.*?)(?:_(?<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?<file>.*))?$")
}

fn canvas_pattern() -> &'static Regex {
    regex!(
        r"(?x)
        ^(?:(?<late_anon>LATE_)?anon_(?<anon>[0-9A-Za-z]+)
        |(?<name>.*?)(?<late>_LATE|_late)?_(?<id>[0-9]+))
        _(?:(?<upload>[0-9]+)_(?<file>.+)|(?<entry>(?:text|link)\.html))$"
    )
}

/// The word `attempt` is in the site's language.
fn blackboard_pattern() -> &'static Regex {
    regex!(
        r"(?x)
        ^(?<id>.+?_.+?)_[^_]+_(?<attempt>[0-9]{4}(?:-[0-9]{2}){5})
        (?:_(?<file>.+)|\.txt)$"
    )
}

fn brightspace_pattern() -> &'static Regex {
    regex!(
        r"(?x)
        ^(?<id>[0-9]+)-[0-9]+\ -\ (?<name>.+?)(?:\ -\ |_)
        (?<attempt>[^-_]*[0-9]{4}[^-_]+?[0-9][:_h]?[0-9]{2}(?:\ ?[AaPp]\.?\ ?[Mm]\.?)?)
        (?:(?:\ -\ |_)(?<file>.+))?$"
    )
}

/// Whether the roster has this id, under a name like this one if one is given.
pub(super) type IsEnrolled<'a> = &'a dyn Fn(&str, Option<&str>) -> bool;

/// How the submissions are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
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
    /// When Blackboard or Brightspace took it. Blackboard's times sort in order.
    pub attempt: String,
}

impl Layout {
    /// The course system whose naming at least half of these names follow.
    pub(super) fn detect(names: &BTreeSet<&str>, is_enrolled: IsEnrolled<'_>) -> Self {
        let fits = |layout: &Self| {
            let labels = layout.labels(names, is_enrolled);
            // Canvas's names have no keyword, so a class's own naming could pass for them.
            labels.len() * 2 >= names.len()
                && (*layout != Self::Canvas || has_one_name_per_id(&labels))
        };
        let systems = [Self::Moodle, Self::Blackboard, Self::Brightspace, Self::Canvas];
        systems.into_iter().find(|layout| !names.is_empty() && fits(layout)).unwrap_or(Self::Plain)
    }

    /// The label of each of these names that follows this system's naming.
    pub(super) fn labels(
        self,
        names: &BTreeSet<&str>,
        is_enrolled: IsEnrolled<'_>,
    ) -> HashMap<String, Label> {
        let labelled = names.iter().filter_map(|&name| Some((name.to_owned(), self.label(name)?)));
        let mut labels: HashMap<_, _> = labelled.collect();
        if self == Self::Canvas {
            settle_numbered_groups(&mut labels, is_enrolled);
        }
        labels
    }

    pub(super) fn label(self, name: &str) -> Option<Label> {
        let parts = match self {
            Self::Moodle => moodle_pattern().captures(name),
            Self::Canvas => canvas_pattern().captures(name),
            Self::Blackboard => blackboard_pattern().captures(name),
            Self::Brightspace => brightspace_pattern().captures(name),
            Self::Plain => None,
        }?;
        let id = first(&parts, &["id", "anon", "name"]);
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
            Self::Brightspace => "a Brightspace download",
            Self::Plain => "a file or folder per student",
        })
    }
}

/// The first of these groups that took part in the match, or nothing.
fn first<'a>(parts: &Captures<'a>, groups: &[&str]) -> &'a str {
    groups.iter().find_map(|group| parts.name(group)).map_or("", |found| found.as_str())
}

fn has_one_name_per_id(labels: &HashMap<String, Label>) -> bool {
    let mut names = HashMap::new();
    labels.values().all(|label| *names.entry(&label.id).or_insert(&label.name) == &label.name)
}

/// `team_1_47_9001_a.c` is either user 1's `9001_a.c`, or user 47's `a.c` for the group `team_1`.
/// The roster tells which. Without one, it is a group if `team_2` is there too.
fn settle_numbered_groups(labels: &mut HashMap<String, Label>, is_enrolled: IsEnrolled<'_>) {
    let as_group = |(stored, label): (&String, &Label)| {
        // Only the numbers that Canvas wrote are read again, never those in the student's file name.
        let rest = stored.strip_prefix(&format!("{}_{}", label.name, label.id))?;
        let group =
            Layout::Canvas.label(&format!("group{rest}")).filter(|it| it.name == "group")?;
        Some((stored.clone(), Label { name: format!("{}_{}", label.name, label.id), ..group }))
    };
    let groups: HashMap<_, _> = labels.iter().filter_map(as_group).collect();
    let uploads: BTreeSet<_> = groups.values().map(|group| group.upload).collect();
    let is_group = |(stored, group): &(&String, &Label)| {
        let own = &labels[*stored];
        let is_sibling = |other: &Label| {
            other.id != own.id && other.name.split('_').next() == own.name.split('_').next()
        };
        let is_series = || {
            uploads.len() == groups.len() && own.id.len() <= 2 && labels.values().any(is_sibling)
        };
        !is_enrolled(&own.id, Some(&own.name)) && (is_enrolled(&group.id, None) || is_series())
    };
    let settled: Vec<_> =
        groups.iter().filter(is_group).map(|(a, b)| (a.clone(), b.clone())).collect();
    labels.extend(settled);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(name: &str) -> (Layout, [String; 3], bool) {
        let layout = Layout::detect(&BTreeSet::from([name]), &|_, _| false);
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
            (
                "Rest_assignsubmission_file_7_assignsubmission_x",
                Moodle,
                ["Rest", "Rest", "7_assignsubmission_x"],
                false,
            ),
            ("7-55 - A - B - Mar 3, 2025 905 PM", Brightspace, ["7", "A - B", ""], false),
            (
                "7-55 - A-B - Mar 3, 2025 1015 AM - a - 1.c",
                Brightspace,
                ["7", "A-B", "a - 1.c"],
                false,
            ),
            ("alice_1915.c", Plain, ["", "", ""], false),
        ] {
            assert_eq!(read(name), (layout, parts.map(String::from), late), "{name}");
        }
    }

    #[test]
    fn a_shared_year_is_not_taken_for_a_canvas_id() {
        let names = BTreeSet::from(["ann_2025_1_hw.c", "bob_2025_1_hw.c"]);
        assert_eq!(Layout::detect(&names, &|_, _| false), Layout::Plain);
    }

    #[test]
    fn a_number_belongs_to_a_groups_name_only_on_evidence() {
        let ids = |names: &[&str], is_enrolled: IsEnrolled<'_>| {
            let labels = Layout::Canvas.labels(&names.iter().copied().collect(), is_enrolled);
            names.iter().map(|name| labels[*name].id.clone()).collect::<Vec<_>>()
        };
        let teams = ["team_1_47_901_a.c", "team_2_LATE_49_902_a.c"];
        assert_eq!(ids(&teams[..1], &|id, _| id == "47"), ["47"]);
        assert_eq!(ids(&teams, &|_, _| false), ["47", "49"]);
        assert_eq!(ids(&["mal_8_900_47_999_a.c"], &|id, _| id == "47"), ["8"]);
        assert_eq!(ids(&["mal_8_47_999_a.c"], &|_, _| true), ["8"]);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_file_name_survives_a_systems_prefix(file in r"[0-9a_ .骑(\-]{1,16}") {
            for prefix in [
                "Li Wei_47_assignsubmission_file_",
                "liwei_47_900_",
                "47-55 - Li Wei - Mar 3, 2025 905 PM - ",
                "Homework 1_wli_attempt_2025-01-02-03-04-05_",
            ] {
                prop_assert_eq!(&read(&format!("{prefix}{file}")).1[2], &file);
            }
        }
    }
}
