//! The address at which users reach the server.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use axum::http::Uri;

/// A scheme, a host and a port, spelled as a browser's `Origin` header spells them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(super) is_secure: bool,
    pub(super) host: String,
    port: Option<u16>,
}

impl Origin {
    /// The name of the setting through which `serve` tells `invite` its address.
    pub(super) const SETTING: &str = "public_url";

    /// Where a server that listens on `address` is likely to be found.
    pub(super) fn of_listener(address: SocketAddr) -> Self {
        let host = match address {
            _ if address.ip().is_unspecified() => host_name(),
            SocketAddr::V4(address) => address.ip().to_string(),
            SocketAddr::V6(address) => format!("[{}]", address.ip()),
        };
        Self { is_secure: false, host, port: Some(address.port()).filter(|&port| port != 80) }
    }

    /// The token is in the fragment, which a browser sends to no server, proxy or log.
    pub(super) fn sign_in_link(&self, token: &super::token::Token) -> String {
        format!("{self}/signin#{}", token.reveal())
    }
}

pub(super) fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().to_lowercase()
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.is_secure { "https" } else { "http" }, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const MALFORMED: &str = "write it like https://judge.example.edu";
        let uri: Uri = text.trim().parse().map_err(|_| MALFORMED)?;
        let (is_secure, usual_port) = match uri.scheme_str() {
            Some("https") => (true, 443),
            Some("http") => (false, 80),
            _ => return Err(MALFORMED),
        };
        if uri.path() != "/" || uri.query().is_some() {
            return Err("the server needs a host name or a port of its own, with no path after it");
        }
        let host = uri.host().filter(|host| !host.is_empty()).ok_or(MALFORMED)?.to_lowercase();
        Ok(Self { is_secure, host, port: uri.port_u16().filter(|&port| port != usual_port) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_spelled_as_a_browser_would() {
        let spelled = |text: &str| text.parse::<Origin>().map(|origin| origin.to_string());
        assert_eq!(spelled("https://Judge.Example.edu:443/").unwrap(), "https://judge.example.edu");
        assert_eq!(spelled("http://[::1]:8080").unwrap(), "http://[::1]:8080");
        for wrong in ["judge.example.edu", "ftp://a", "https://a/judge", "null", ""] {
            assert!(spelled(wrong).is_err(), "{wrong}");
        }
    }
}
