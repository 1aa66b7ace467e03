//! What a user asks for, one to a folder. A task returns a value, and never prints.

pub(crate) mod audit;
pub(crate) mod course;
pub(crate) mod doctor;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod feedback;
pub(crate) mod generate;
pub(crate) mod grade;
pub(crate) mod scaffold;
pub(crate) mod snapshot;
pub(crate) mod verify;
