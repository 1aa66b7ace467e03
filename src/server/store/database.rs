//! Opening, migrating and copying the database.

use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior};

use crate::base::{ByteSize, Error, IoContext, Result, files, lock};

const FILE: &str = "kibitzer.db";
pub(in crate::server) const DISK_FULL: &str = "the disk is full";
/// `user_version` counts how many of these have been applied. A released one is never edited.
pub(super) const MIGRATIONS: [&str; 1] = [include_str!("1.sql")];
/// `KBTZ`, which tells our file from any other SQLite database.
const APPLICATION_ID: i32 = 0x4b42_545a;

/// The database of one data folder. Several processes may have it open.
pub(crate) struct Store {
    folder: PathBuf,
    writer: Mutex<Connection>,
    /// Idle connections. With a write-ahead log, a reader never waits for the writer.
    readers: Mutex<Vec<Connection>>,
}

impl Store {
    /// Makes the folder and the database if they are not there, and brings an old one up to date.
    pub(in crate::server) fn open(folder: &Path) -> Result<Self> {
        Self::open_with(folder, &MIGRATIONS)
    }

    /// Opens a database that must be there already.
    pub fn existing(folder: &Path) -> Result<Self> {
        if !folder.join(FILE).is_file() {
            return Err(Error::usage("it holds no server's database")
                .in_file(folder)
                .fix("give --data the folder that `kibitzer serve` uses"));
        }
        Self::open(folder)
    }

    pub(super) fn open_with(folder: &Path, migrations: &[&str]) -> Result<Self> {
        if !folder.is_dir() {
            DirBuilder::new().recursive(true).mode(0o700).create(folder).writing(folder)?;
            // By default it lies in the workspace, which is often a repository.
            files::write(&folder.join(".gitignore"), "*\n")?;
        }
        let path = folder.join(FILE);
        create_private(&path)?;
        let writer = connect(&path).map_err(|error| failure(&path, &error))?;
        let store =
            Self { folder: folder.to_owned(), writer: writer.into(), readers: Mutex::default() };
        store.migrate(migrations)?;
        Ok(store)
    }

    fn migrate(&self, migrations: &[&str]) -> Result<()> {
        let refusal = self.write(|db| {
            let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
            let (id, version) = (pragma("application_id")?, pragma("user_version")?);
            if id != APPLICATION_ID && pragma("schema_version")? != 0 {
                let error = Error::usage("it is another program's database");
                return Ok(Some(error.fix("choose another folder with --data")));
            }
            let Some(due) = migrations.get(version as usize..) else {
                let error = Error::usage(format!("a newer kibitzer wrote it, in schema {version}"));
                return Ok(Some(error.fix("upgrade kibitzer")));
            };
            if !due.is_empty() {
                due.iter().try_for_each(|migration| db.execute_batch(migration))?;
                db.pragma_update(None, "application_id", APPLICATION_ID)?;
                db.pragma_update(None, "user_version", migrations.len() as i32)?;
            }
            Ok(None)
        })?;
        if let Some(error) = refusal {
            return Err(error.in_file(self.path()));
        }
        let logged = lock(&self.writer).pragma_update(None, "journal_mode", "WAL");
        logged.map_err(|error| failure(&self.path(), &error))
    }

    pub(in crate::server) fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self) -> PathBuf {
        self.folder.join(FILE)
    }

    /// All of `work` is done, or none of it.
    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(&Transaction<'_>) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let mut writer = lock(&self.writer);
        let done =
            writer.transaction_with_behavior(TransactionBehavior::Immediate).and_then(|db| {
                let value = work(&db)?;
                db.commit().map(|()| value)
            });
        done.map_err(|error| failure(&self.path(), &error))
    }

    pub(super) fn read<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let idle = lock(&self.readers).pop();
        let done = idle.map_or_else(|| connect(&self.path()), Ok).and_then(|reader| {
            let value = work(&reader)?;
            lock(&self.readers).push(reader);
            Ok(value)
        });
        done.map_err(|error| failure(&self.path(), &error))
    }

    pub(in crate::server) fn setting(&self, name: &str) -> Result<Option<String>> {
        let query = "SELECT value FROM settings WHERE name = ?";
        self.read(|db| db.query_row(query, [name], |row| row.get(0)).optional())
    }

    pub(in crate::server) fn set(&self, name: &str, value: &str) -> Result<()> {
        self.write(|db| db.execute("REPLACE INTO settings VALUES (?, ?)", [name, value]).map(drop))
    }

    /// The room that is left on the database's disk.
    pub(in crate::server) fn free_space(&self) -> Result<ByteSize> {
        let disk = rustix::fs::statvfs(&self.folder).reading(&self.folder)?;
        Ok(ByteSize(disk.f_bavail.saturating_mul(disk.f_frsize)))
    }

    /// Writes the database as it is at one moment to the new file `to`, while others go on using it.
    pub fn back_up(&self, to: &Path) -> Result<ByteSize> {
        if to.symlink_metadata().is_ok() {
            return Err(Error::usage("it is there already").in_file(to).fix("name a new file"));
        }
        let folder = to.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().prefix(files::DRAFT_PREFIX).tempfile_in(folder);
        let draft = draft.writing(to)?;
        let name = draft.path().to_string_lossy();
        let copied = connect(&self.path()).and_then(|db| db.execute("VACUUM INTO ?", [name]));
        copied.map_err(|error| failure(to, &error))?;
        draft.as_file().sync_all().writing(to)?;
        let file = draft.persist_noclobber(to).map_err(|failure| failure.error).writing(to)?;
        File::open(folder).and_then(|folder| folder.sync_all()).writing(folder)?;
        Ok(ByteSize(file.metadata().writing(to)?.len()))
    }
}

/// SQLite would make the file readable by all, and it gives its logs the same permissions.
fn create_private(path: &Path) -> Result<()> {
    use std::os::unix::fs::OpenOptionsExt;
    match File::options().write(true).create_new(true).mode(0o600).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error).writing(path),
        _ => Ok(()),
    }
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(30))?;
    connection.set_prepared_statement_cache_capacity(32);
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")?;
    Ok(connection)
}

fn failure(path: &Path, error: &rusqlite::Error) -> Error {
    let error = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => Error::harness(DISK_FULL).fix("free some disk space"),
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
            Error::usage("it is damaged, or is no database")
                .fix("put a copy made by `kibitzer backup` in its place")
        }
        _ => Error::harness(format!("the database failed: {error}")),
    };
    error.in_file(path)
}
