//! Sign-in links and sessions.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, params};

use super::columns::{Millis, Text, rows};
use super::database::Store;
use crate::base::Result;
use crate::server::person::Person;
use crate::server::token::Token;

/// A term and its resits. After that the link signs the browser in again.
pub(in crate::server) const SESSION_LIFE: SignedDuration = SignedDuration::from_hours(180 * 24);
/// Of one person's tokens of one kind. The oldest gives way.
const MOST_TOKENS: i64 = 50;

#[derive(Clone, Copy)]
pub(in crate::server) enum TokenKind {
    /// In a sign-in link, or after `Bearer`.
    Link,
    /// In a cookie.
    Session,
}

impl TokenKind {
    fn name(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::Session => "session",
        }
    }
}

impl Store {
    /// Gives each person a new link, and ends their old links and sessions.
    pub(in crate::server) fn invite(&self, people: &[&Person]) -> Result<Vec<Token>> {
        let tokens = people.iter().map(|_| Token::new()).collect::<Result<Vec<_>>>()?;
        self.write(|db| {
            people.iter().zip(&tokens).try_for_each(|(person, token)| {
                db.execute("DELETE FROM tokens WHERE person = ?", [Text(person)])?;
                insert(db, person, TokenKind::Link, token)
            })
        })?;
        Ok(tokens)
    }

    /// Gives a person one more token.
    pub(in crate::server) fn issue(&self, person: &Person, kind: TokenKind) -> Result<Token> {
        let token = Token::new()?;
        self.write(|db| insert(db, person, kind, &token))?;
        Ok(token)
    }

    pub(in crate::server) fn revoke(&self, token: &Token) -> Result<()> {
        let query = "DELETE FROM tokens WHERE digest = ? AND kind = 'session'";
        self.write(|db| db.execute(query, [Text(token.digest())]).map(drop))
    }

    pub(in crate::server) fn holder(
        &self,
        token: &Token,
        kind: TokenKind,
    ) -> Result<Option<Person>> {
        let query = "SELECT person FROM tokens
                     WHERE digest = ? AND kind = ? AND (kind = 'link' OR created > ?)";
        let oldest = Millis(Timestamp::now() - SESSION_LIFE);
        let parameters = params![Text(token.digest()), kind.name(), oldest];
        let found = self.read(|db| rows(db, query, parameters, |row| row.get(0)))?;
        Ok(found.into_iter().next().map(|Text(person)| person))
    }
}

fn insert(
    db: &Connection,
    person: &Person,
    kind: TokenKind,
    token: &Token,
) -> rusqlite::Result<()> {
    db.execute(
        "DELETE FROM tokens WHERE digest IN (SELECT digest FROM tokens
         WHERE person = ? AND kind = ? ORDER BY created DESC LIMIT -1 OFFSET ?)",
        params![Text(person), kind.name(), MOST_TOKENS - 1],
    )?;
    let row = params![Text(token.digest()), Text(person), kind.name(), Millis(Timestamp::now())];
    db.execute("INSERT INTO tokens VALUES (?, ?, ?, ?)", row).map(drop)
}
