//! Who uses the server.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

/// What a person may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Student,
    Teacher,
    /// Someone who practises on a server that has no course. To the API it is a student.
    #[serde(rename = "student")]
    Guest,
}

/// The role is part of the identity, so a student whose id is `teacher` is still a student.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Person {
    pub id: String,
    pub role: Role,
}

impl Person {
    pub(super) fn student(id: impl Into<String>) -> Self {
        Self { role: Role::Student, id: id.into() }
    }

    /// The one who holds the teacher's link.
    pub(super) fn teacher() -> Self {
        Self { role: Role::Teacher, id: "teacher".into() }
    }

    /// The one who holds the practice link. Each browser that opens it becomes a guest of its own.
    pub(super) fn practice() -> Self {
        Self { role: Role::Guest, id: "practice".into() }
    }

    pub(super) fn is_teacher(&self) -> bool {
        self.role == Role::Teacher
    }
}

/// As the database holds it: `student:ann`.
impl fmt::Display for Person {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.role {
            Role::Student => "student",
            Role::Teacher => "teacher",
            Role::Guest => "guest",
        };
        write!(f, "{role}:{}", self.id)
    }
}

impl FromStr for Person {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (role, id) = match text.split_once(':') {
            Some(("student", id)) => (Role::Student, id),
            Some(("teacher", id)) => (Role::Teacher, id),
            Some(("guest", id)) => (Role::Guest, id),
            _ => return Err(format!("`{text}` names no person")),
        };
        Ok(Self { role, id: id.to_owned() })
    }
}
