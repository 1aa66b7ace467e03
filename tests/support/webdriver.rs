//! Just enough WebDriver to use a local page in headless Chromium.

#![allow(dead_code, reason = "each test crate uses its own part of this module")]

#[path = "http.rs"]
pub mod http;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use self::http::Request;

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
        self.visit(&format!("file://{}", page.display()));
    }

    pub fn visit(&self, url: &str) {
        self.post("/url", json!({"url": url}));
    }

    /// Sends a command of Chromium's own protocol.
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": parameters}))
    }

    /// Shows pages as a screen of this width would, in the `light` or the `dark` scheme.
    pub fn emulate(&self, width: u32, scheme: &str) {
        let screen =
            json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", screen);
        self.devtools("Emulation.setScrollbarsHidden", json!({"hidden": true}));
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        self.devtools("Emulation.setEmulatedMedia", json!({"features": features}));
    }

    /// Saves the whole page as a PNG.
    #[cfg(feature = "server")]
    pub fn screenshot(&self, path: &Path) {
        use base64::prelude::{BASE64_STANDARD, Engine};
        let mut clip = self.devtools("Page.getLayoutMetrics", json!({}))["cssContentSize"].take();
        clip["scale"] = json!(1);
        let wanted = json!({"captureBeyondViewport": true, "clip": clip});
        let picture = self.devtools("Page.captureScreenshot", wanted);
        std::fs::write(path, BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap())
            .unwrap();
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
        let value = self.request("POST", path).json(&body).send().json()["value"].take();
        assert!(value.get("error").is_none(), "{path} {body}: {}", value["message"]);
        value
    }

    fn request(&self, method: &str, path: &str) -> Request {
        Request::new(self.port, method, &format!("/session{}{path}", self.session))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.request("DELETE", "").try_send();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
