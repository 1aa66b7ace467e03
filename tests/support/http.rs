//! Just enough HTTP to talk to a server that a test has started on this machine.

#![allow(dead_code, reason = "each test crate uses its own part of this module")]

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

#[derive(Clone)]
pub struct Request {
    port: u16,
    line: String,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

pub struct Reply {
    pub status: u16,
    /// With their names in lower case.
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn new(port: u16, method: &str, path: &str) -> Self {
        let line = format!("{method} {path} HTTP/1.1");
        let request = Self { port, line, headers: Vec::new(), body: Vec::new() };
        request.header("Host", &format!("127.0.0.1:{port}"))
    }

    /// Replaces any header of the same name.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.retain(|(old, _)| old != name);
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn body(self, media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self }.header("Content-Type", media_type)
    }

    pub fn json(self, body: &Value) -> Self {
        self.body("application/json", body.to_string())
    }

    pub fn form(self, body: &str) -> Self {
        self.body("application/x-www-form-urlencoded", body)
    }

    /// Sends it, and reads the reply up to the end of its headers.
    pub fn open(&self) -> io::Result<(Reply, BufReader<TcpStream>)> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        stream.set_read_timeout(Some(Duration::from_secs(180)))?;
        let mut head = format!("{}\r\nContent-Length: {}\r\n", self.line, self.body.len());
        self.headers.iter().for_each(|(name, value)| head += &format!("{name}: {value}\r\n"));
        stream.write_all(&[head.as_bytes(), b"\r\n", &self.body].concat())?;
        let mut reader = BufReader::new(stream);
        let status = line(&mut reader)?.split(' ').nth(1).and_then(|code| code.parse().ok());
        let mut headers = Vec::new();
        while let Some((name, value)) = line(&mut reader)?.split_once(':') {
            headers.push((name.to_lowercase(), value.trim().to_owned()));
        }
        Ok((
            Reply { status: status.ok_or(io::ErrorKind::InvalidData)?, headers, body: Vec::new() },
            reader,
        ))
    }

    pub fn try_send(&self) -> io::Result<Reply> {
        let (mut reply, mut reader) = self.open()?;
        if let Some(length) = reply.header("content-length") {
            reply.body = vec![0; length.parse().unwrap()];
            reader.read_exact(&mut reply.body)?;
        } else if reply.header("transfer-encoding").is_some() {
            while let length @ 1.. = u64::from_str_radix(&line(&mut reader)?, 16).unwrap() {
                reader.by_ref().take(length).read_to_end(&mut reply.body)?;
                line(&mut reader)?;
            }
        }
        Ok(reply)
    }

    #[track_caller]
    pub fn send(&self) -> Reply {
        self.try_send().unwrap_or_else(|error| panic!("{}: {error}", self.line))
    }
}

fn line(reader: &mut impl BufRead) -> io::Result<String> {
    let mut line = String::new();
    match reader.read_line(&mut line)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(line.trim_end().to_owned()),
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(found, _)| found == name).map(|(_, value)| value.as_str())
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("not JSON: {}", self.text()))
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }
}
