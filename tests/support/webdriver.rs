//! Just enough WebDriver to use a local page in headless Chromium.

#![allow(dead_code, reason = "each test crate uses its own part of this module")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                     --disable-background-networking --disable-component-update \
                     --window-size=1300,900";

pub struct Browser {
    driver: Child,
    port: u16,
    /// Empty until there is one.
    session: String,
}

impl Browser {
    /// `profile` is a new folder for the browser's own files.
    pub fn start(profile: &Path) -> Self {
        let mut driver =
            Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let port = BufReader::new(driver.stdout.as_mut().unwrap()).lines().find_map(|line| {
            line.ok()?.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok()
        });
        let mut browser = Self { driver, port: port.unwrap(), session: String::new() };
        let mut args: Vec<_> = FLAGS.split_whitespace().map(str::to_owned).collect();
        args.push(format!("--user-data-dir={}", profile.display()));
        // Chromium refuses to start as root with its sandbox on.
        args.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".to_owned()));
        let wanted = json!({
            "goog:chromeOptions": {"args": args},
            "goog:loggingPrefs": {"browser": "ALL"},
        });
        let started = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/{}", started["sessionId"].as_str().unwrap());
        browser
    }

    pub fn open(&self, page: &Path) {
        self.post("/url", json!({"url": format!("file://{}", page.display())}));
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    /// Sets the page's size. A window itself cannot be as narrow as a phone.
    pub fn resize(&self, width: u32, height: u32) {
        let params =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": params});
        self.post("/goog/cdp/execute", command);
    }

    pub fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.find(selector)), json!({}));
    }

    pub fn type_into(&self, selector: &str, text: &str) {
        self.post(&format!("{}/value", self.find(selector)), json!({"text": text}));
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The text of each element that matches.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        serde_json::from_value(self.evaluate(&format!("{all}.map(e => e.textContent)"))).unwrap()
    }

    /// What the console has shown: script errors, and anything that the page's policy blocked.
    pub fn console(&self) -> Value {
        self.post("/se/log", json!({"type": "browser"}))
    }

    fn find(&self, selector: &str) -> String {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().next().unwrap();
        format!("/element/{}", id.as_str().unwrap())
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let reply = self.request("POST", path, &body.to_string()).unwrap();
        let value = serde_json::from_slice::<Value>(&reply).unwrap()["value"].take();
        assert!(value.get("error").is_none(), "{path} {body}: {}", value["message"]);
        value
    }

    fn request(&self, method: &str, path: &str, body: &str) -> std::io::Result<Vec<u8>> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        let (session, length) = (&self.session, body.len());
        let headers = format!("Host: 127.0.0.1\r\nContent-Length: {length}\r\n");
        let request = format!("{method} /session{session}{path} HTTP/1.1\r\n{headers}\r\n{body}");
        stream.write_all(request.as_bytes())?;
        let mut reader = BufReader::new(stream);
        let headers = reader.by_ref().lines().map_while(Result::ok).take_while(|l| !l.is_empty());
        let lengths = headers.filter_map(|line| {
            line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok()
        });
        let mut reply = vec![0; lengths.last().unwrap_or(0)];
        reader.read_exact(&mut reply).map(|()| reply)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.request("DELETE", "", "");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
