//! `serve`, `invite`, `backup`, `worker` and `grade --queue`, as real processes on loopback.

#![cfg(feature = "server")]

mod access;
mod api;
mod browser;
mod commands;
mod failures;
mod rig;
#[path = "../support/mod.rs"]
mod support;
mod teaching;
#[path = "../support/webdriver.rs"]
mod webdriver;

use webdriver::http;
