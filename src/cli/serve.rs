//! `kibitzer serve`, and the option of the data folder that it shares with `invite` and `backup`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

use axum::http::HeaderName;

use super::worker::{QueueOptions, child_command};
use super::{Context, Status};
use crate::base::{ByteSize, Result};
use crate::report::command_line;
use crate::server::{self, Access, Options, Origin, Started, TrustedProxy, WorkerSource};

/// Let students submit in a browser, and see why their programs fail
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer serve
  kibitzer serve --public-url https://judge.example.edu
  kibitzer serve --queue nats://10.0.0.5:4222

With no course.toml it prints one link, for practice. With one, it serves the
assignments to the roster, and `kibitzer invite` gives each person a link.")]
pub(super) struct Args {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    data: DataOption,
    /// The address that users type, if a proxy stands between
    #[arg(long, value_name = "URL")]
    public_url: Option<Origin>,
    /// The header in which a proxy that signs users in names them
    #[arg(long, value_name = "HEADER")]
    user_header: Option<HeaderName>,
    /// The address of that proxy; may be repeated [default: this machine]
    #[arg(long = "proxy", value_name = "IP", requires = "user_header")]
    proxies: Vec<IpAddr>,
    /// A value of that header that stands for a teacher; may be repeated
    #[arg(long = "teacher", value_name = "NAME", requires = "user_header")]
    teachers: Vec<String>,
    /// Refuse new submissions when the disk has less room than this
    #[arg(long, value_name = "SIZE", default_value = "64MiB")]
    keep_free: ByteSize,
    #[command(flatten)]
    queue: QueueOptions,
}

/// Where a server keeps its record.
#[derive(clap::Args)]
pub(super) struct DataOption {
    /// The server's own folder [default: kibitzer-data, in the workspace]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl DataOption {
    pub fn folder(&self, context: &Context) -> Result<PathBuf> {
        let top = context.workspace()?.map(|workspace| workspace.root().to_owned());
        Ok(self.data.clone().unwrap_or_else(|| top.unwrap_or_default().join("kibitzer-data")))
    }
}

/// A port alone is on this machine only.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let local = text.parse().ok().map(|port| (Ipv4Addr::LOCALHOST, port).into());
    local.or_else(|| text.to_socket_addrs().ok()?.next()).ok_or("write it like 127.0.0.1:8080")
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { listen, data, public_url, user_header, mut proxies, teachers, keep_free, queue } =
        args;
    if proxies.is_empty() {
        proxies = vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    }
    let proxy = user_header.map(|header| TrustedProxy { header, addresses: proxies, teachers });
    let options = Options {
        listen,
        data: data.folder(context)?,
        workspace: context.workspace()?.cloned(),
        access: Access { public_url, proxy },
        workers: match queue.address(context)? {
            Some(address) => WorkerSource::Queue(address),
            None => WorkerSource::Local(child_command(context)?, Arc::clone(context.cache()?)),
        },
        keep_free,
    };
    let ready = |started: &Started| context.announce(started, &greeting(started, &data, context));
    server::serve(options, context.engine()?.clone(), ready)?;
    Ok(Status::Success)
}

/// A link is never wrapped, so that a terminal can open it.
fn greeting(started: &Started, data: &DataOption, context: &Context) -> String {
    let kept =
        format!("Submissions are kept in {}. Ctrl-C stops the server.", started.data.display());
    if let Some(link) = &started.link {
        return format!("Anyone who opens this link can practise:\n\n  {link}\n\n{kept}\n");
    }
    let mut words = vec!["kibitzer".to_owned(), "invite".to_owned()];
    for (option, folder) in [("--workspace", &context.shared.workspace), ("--data", &data.data)] {
        words
            .extend(folder.iter().flat_map(|path| [option.to_owned(), path.display().to_string()]));
    }
    let invite = command_line(words.iter().map(String::as_str));
    format!(
        "Serving the course at {}\nFor everyone's sign-in links, run: {invite}\n{kept}\n",
        started.url
    )
}
