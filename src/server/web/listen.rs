//! Accepting connections, up to a limit.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::base::{Error, Result};
use crate::report;
use crate::server::limits::{CONNECTIONS, HEADER_TIME};

/// Descriptors that connections must leave for the database, the pipes and the queue.
const SPARE_FILES: usize = 192;
/// Connections past the limit that may be being told so at one time. Any more are just closed.
const REFUSALS: usize = 64;
const LARGEST_HEAD: usize = 32 << 10;
const LINGER: Duration = Duration::from_secs(2);

/// The address that a request came from.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub IpAddr);

pub(super) fn accept(
    listener: std::net::TcpListener,
    router: Router,
) -> Result<impl Future<Output = ()>> {
    // The usual backlog of 128 would make some of a deadline's crowd wait a second and try again.
    rustix::net::listen(&listener, CONNECTIONS as i32).map_err(Error::harness)?;
    listener.set_nonblocking(true).map_err(Error::harness)?;
    let listener = TcpListener::from_std(listener).map_err(Error::harness)?;
    let connections = Arc::new(Semaphore::new(most_connections()));
    let refusals = Arc::new(Semaphore::new(REFUSALS));
    Ok(async move {
        loop {
            let Ok((stream, peer)) = listener.accept().await else {
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            if let Ok(permit) = Arc::clone(&connections).try_acquire_owned() {
                let answering = converse(stream, Peer(peer.ip().to_canonical()), router.clone());
                tokio::spawn(async move { (answering.await, permit) });
            } else if let Ok(permit) = Arc::clone(&refusals).try_acquire_owned() {
                tokio::spawn(async move { (refuse(stream).await, permit) });
            }
        }
    })
}

/// Raises this process's own limit on open files as far as is needed and allowed.
fn most_connections() -> usize {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = ((CONNECTIONS + SPARE_FILES) as u64).min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
    let files = getrlimit(Resource::Nofile).current.map_or(usize::MAX, |files| files as usize);
    files.saturating_sub(SPARE_FILES).clamp(1, CONNECTIONS)
}

async fn converse(mut stream: TcpStream, peer: Peer, router: Router) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(LARGEST_HEAD);
    let _ = http.serve_connection(TokioIo::new(&mut stream), service).await;
    linger(stream).await;
}

async fn refuse(mut stream: TcpStream) {
    let error = Error::usage("the server has too many connections").fix("try again in 5 s");
    let body = report::json(&report::error_document(&error)).unwrap_or_default();
    let head = "HTTP/1.1 429 Too Many Requests\r\nRetry-After: 5\r\nConnection: close\r\n\
                Content-Type: application/json";
    let reply = format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    let _ = timeout(LINGER, stream.write_all(reply.as_bytes())).await;
    linger(stream).await;
}

/// Closing with a request half read resets the connection, and the client never sees the refusal.
async fn linger(mut stream: TcpStream) {
    let draining = async {
        stream.shutdown().await?;
        let mut discarded = vec![0; 16 << 10];
        while stream.read(&mut discarded).await? > 0 {}
        std::io::Result::Ok(())
    };
    let _ = timeout(LINGER, draining).await;
}
