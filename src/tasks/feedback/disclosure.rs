//! Who is reading, and so how much is shown.

use crate::base::HintLevel;

/// How much of a result its reader may see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Disclosure {
    access: Access,
    hints: HintLevel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Access {
    Samples,
    AllCases,
    /// All cases, and the words of a judge that failed.
    Teacher,
}

impl Disclosure {
    pub const TEACHER: Self = Self { access: Access::Teacher, hints: HintLevel::Mend };

    pub fn student(hints: HintLevel) -> Self {
        Self { access: Access::Samples, hints }
    }

    /// For a student, once the teacher has chosen to reveal the secret cases.
    pub fn revealing_secrets(hints: HintLevel) -> Self {
        Self { access: Access::AllCases, hints }
    }

    pub fn is_for_teacher(self) -> bool {
        self.access == Access::Teacher
    }

    pub(super) fn shows_secrets(self) -> bool {
        self.access != Access::Samples
    }

    /// Whether anything of a case but its verdict may be shown.
    pub(super) fn opens(self, is_sample: bool) -> bool {
        is_sample || self.shows_secrets()
    }

    pub(super) fn level(self) -> HintLevel {
        self.hints
    }

    pub(super) fn tells(self, level: HintLevel) -> bool {
        self.hints >= level
    }
}
