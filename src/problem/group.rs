//! Partial credit: a tree of groups whose leaves are cases.

/// Cases and subgroups that are scored together.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub name: String,
    /// The most that it can earn, if that is bounded.
    pub max_points: Option<f64>,
    pub aggregation: Aggregation,
    /// Groups that must be accepted for this one to earn anything.
    pub requires: Vec<String>,
    pub members: Vec<Member>,
}

/// A part of a group.
#[derive(Clone, Debug)]
pub(crate) enum Member {
    /// A case's name, and what it earns when accepted.
    Case {
        name: String,
        points: f64,
    },
    Group(Group),
}

/// How the members' points become the group's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregation {
    /// `max_points` if every member is accepted, else nothing.
    AllOrNothing,
    Sum,
}
