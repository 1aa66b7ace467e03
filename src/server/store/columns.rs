//! How our types are kept in columns.

use std::fmt::Display;
use std::str::FromStr;

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Params, Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value kept as it prints.
pub(super) struct Text<T>(pub T);
/// A value kept as JSON.
pub(super) struct Json<T>(pub T);
/// A time kept as milliseconds since 1970.
pub(super) struct Millis(pub Timestamp);

impl<T: Display> ToSql for Text<T> {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        self.0.to_string().into_sql(to)
    }
}

impl<T: FromStr<Err: Display>> FromSql for Text<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Self).map_err(unreadable)
    }
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        let json = serde_json::to_string(&self.0).map_err(Box::from);
        json.map_err(rusqlite::Error::ToSqlConversionFailure)?.into_sql(to)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(unreadable)
    }
}

impl ToSql for Millis {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        self.0.as_millisecond().into_sql(to)
    }
}

impl FromSql for Millis {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Timestamp::from_millisecond(value.as_i64()?).map(Self).map_err(unreadable)
    }
}

fn unreadable(cause: impl Display) -> FromSqlError {
    FromSqlError::Other(cause.to_string().into())
}

/// Every row of a query.
pub(super) fn rows<T>(
    db: &Connection,
    query: &str,
    parameters: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    db.prepare_cached(query)?.query_map(parameters, read)?.collect()
}
