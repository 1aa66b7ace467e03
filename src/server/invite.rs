//! Sign-in links.

use std::path::Path;

use serde::Serialize;

use super::origin::Origin;
use super::person::{Person, Role};
use super::site::Roll;
use super::store::Store;
use crate::base::{Error, Result, closest, text};
use crate::tasks::course::Course;

/// What `serve` listens on unless it is told otherwise.
const USUAL_ORIGIN: &str = "http://127.0.0.1:8080";

/// One person's new link.
#[derive(Serialize)]
pub(crate) struct Invitation {
    pub id: String,
    pub name: String,
    pub email: Option<String>,
    pub role: Role,
    pub link: String,
    pub token: String,
}

impl Invitation {
    pub fn role_name(&self) -> &'static str {
        if self.role == Role::Teacher { "teacher" } else { "student" }
    }
}

/// Makes new links for these ids, or with none for everyone. Their old links stop working.
pub(crate) fn invite(
    data: &Path,
    course: Option<&Course>,
    ids: &[String],
    origin: Option<Origin>,
) -> Result<Vec<Invitation>> {
    let mut people = vec![(Person::teacher(), "Teacher".to_owned(), None)];
    match Roll::of(course)? {
        Some(roll) => people.extend(roll.members.iter().map(|member| {
            let email = Roll::email(member).map(str::to_owned);
            (Person::student(&member.id), member.name.clone(), email)
        })),
        None => people.push((Person::practice(), "Anyone with the link".to_owned(), None)),
    }
    let known = || people.iter().map(|(person, ..)| person.id.as_str());
    if let Some(stranger) = ids.iter().find(|id| known().all(|known| known != *id)) {
        let fix = match closest(stranger, known()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "give an id from the roster, or `teacher`".to_owned(),
        };
        return Err(
            Error::usage(format!("nobody has the id `{}`", text::clip(stranger, 60))).fix(fix)
        );
    }
    people.retain(|(person, ..)| ids.is_empty() || ids.contains(&person.id));

    let store = Store::open(data)?;
    let served = store.setting(Origin::SETTING)?;
    let served = || served.as_deref().unwrap_or(USUAL_ORIGIN).parse().map_err(Error::harness);
    let origin = origin.map_or_else(served, Ok)?;
    let tokens = store.invite(&people.iter().map(|(person, ..)| person).collect::<Vec<_>>())?;
    let invitations =
        people.into_iter().zip(tokens).map(|((Person { id, role }, name, email), token)| {
            let link = origin.sign_in_link(&token);
            Invitation { id, name, email, role, link, token: token.reveal().to_owned() }
        });
    Ok(invitations.collect())
}
