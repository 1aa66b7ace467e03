//! Where threads, async tasks and signals meet.

use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use crate::base::{Error, Result, check_interrupt};

/// Few threads are enough, since the judging is done by other processes.
pub(super) fn runtime() -> Result<Runtime> {
    let threads = std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 4);
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(threads).max_blocking_threads(16).enable_all();
    builder.build().map_err(|error| Error::harness(format!("cannot start threads: {error}")))
}

/// Does slow work away from the threads that answer requests.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::harness)?
}

/// Ends at Ctrl-C or SIGTERM.
pub(super) async fn interrupted() {
    while check_interrupt().is_ok() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}
