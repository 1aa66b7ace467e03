//! Each guard of the sandbox, at both tiers, as root and as an ordinary user, with a control.

mod hosts;
mod rig;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::Stdio;

use assert_cmd::prelude::*;
use rig::{Bystander, rigs};
use support::{eventually, json, processes_named};

#[test]
fn files_outside_the_view_cannot_be_read_or_changed() {
    for rig in rigs() {
        for name in ["other/solution.c", "canary/1", "canary/2", "canary/3", "canary/4"] {
            rig.folder.write(name, "secret");
        }
        let attempts = [
            ("read", "cases/0.ans"),
            ("read", "other/solution.c"),
            ("read", "home/diary"),
            ("read", "cache/entries-v1/size"),
            ("list", "tmp"),
            ("link", "home/diary"),
            ("write", "canary/1"),
            ("write", "tmp/new"),
            ("truncate", "canary/2"),
            ("remove", "canary/3"),
            ("chmod", "canary/4"),
        ];
        let mut attempts =
            attempts.map(|(action, file)| format!("{action} {}", rig.path(file))).to_vec();
        attempts.push("write-beside-self".into());
        rig.assert_stopped(&attempts, &["refused"], &[]);
    }
}

#[test]
fn neither_the_network_nor_the_hosts_sockets_can_be_reached() {
    for rig in rigs() {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream = UnixListener::bind(rig.path("stream")).unwrap();
        let _datagram = UnixDatagram::bind(rig.path("datagram")).unwrap();
        let attempts = [
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("udp {}", udp.local_addr().unwrap().port()),
            format!("unix {}", rig.path("stream")),
            format!("unix-pair {}", rig.path("datagram")),
        ];
        rig.assert_stopped(&attempts, &["refused"], &[]);
    }
}

#[test]
fn other_processes_cannot_be_signalled_traced_or_read() {
    for rig in rigs() {
        let bystander = rig.bystander();
        let pid = bystander.0.id();
        let mut attempts = vec![
            format!("signal {pid}"),
            format!("signal-by-file {pid}"),
            format!("limit {pid}"),
            format!("read /proc/{pid}/environ"),
            format!("read /proc/{pid}/cmdline"),
            "signal-parent".into(),
        ];
        // Where Yama forbids tracing anyway, there would be no control.
        if fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope")
            .map_or(true, |scope| scope.trim() == "0")
        {
            attempts.push(format!("trace {pid}"));
        }
        rig.assert_stopped(&attempts, &["refused"], &[]);
    }
}

#[test]
fn a_run_has_its_own_files_and_threads_and_inherits_nothing() {
    let allowed = ["own-files", "threads 32", "forks 32"];
    let refused = ["environment TEACHERS_TOKEN", "write-input", "ring", "namespace"];
    for rig in rigs() {
        for tier in rig.tiers() {
            assert_eq!(rig.attempt(tier, &allowed.map(String::from), &[]), ["done"; 3], "{tier}");
            assert_eq!(
                rig.attempt(tier, &refused.map(String::from), &[]),
                ["refused"; 4],
                "{tier}"
            );
            // A nest too deep to measure counts as overfull, and must be cleared all the same.
            let runs =
                rig.attempt(tier, &["leave 1", "leave 1500", "leave 0"].map(String::from), &[]);
            assert!(
                runs == ["refused"; 3] || runs == ["refused", "OLE", "refused"],
                "{tier}: {runs:?}"
            );
        }
        assert_eq!(fs::read_dir(rig.path("tmp")).unwrap().count(), 1, "only .keep is left");
    }
}

#[test]
fn processes_and_threads_are_capped() {
    for rig in rigs() {
        rig.assert_stopped(&["forks 200".into(), "threads 200".into()], &["refused"], &[]);
    }
}

#[test]
fn time_counts_over_all_processes() {
    for rig in rigs() {
        let attempts = ["spin-in-children 3".into(), "spin-in-ignored-children 3".into()];
        rig.assert_stopped(&attempts, &["TLE"], &["--time-limit", "150ms"]);
    }
}

#[test]
fn memory_cannot_be_hidden() {
    let places = ["children", "files", "deleted-files", "memfd", "segment", "mapping"];
    for rig in rigs() {
        let attempts = places.map(|place| format!("hoard-in-{place} 48"));
        rig.assert_stopped(&attempts, &["MLE", "refused"], &["--memory-limit", "24MiB"]);
    }
}

#[test]
fn the_scratch_folder_is_capped() {
    for rig in rigs() {
        for tier in rig.tiers() {
            let outcomes =
                rig.attempt(tier, &["hoard-in-files 32".into(), "hoard-in-files 96".into()], &[]);
            assert!(
                outcomes == ["done", "refused"] || outcomes == ["done", "OLE"],
                "{tier}: {outcomes:?}"
            );
        }
    }
}

#[test]
fn nothing_outlives_its_run_or_a_killed_harness() {
    let name = format!("linger{}", std::process::id());
    for rig in rigs() {
        for tier in rig.tiers().into_iter().chain(["none"]) {
            assert_eq!(rig.attempt(tier, &[format!("linger {name}")], &[]), ["done"]);
            assert_eq!(processes_named(&name), 0, "{tier}");

            rig.set_cases(&[format!("linger-and-wait {name}")]);
            let mut judge = rig.judge(tier, "intruder.c");
            let harness = Bystander(
                judge.args(["--time-limit", "60s"]).stdout(Stdio::null()).spawn().unwrap(),
            );
            eventually("the program lingers", || processes_named(&name) == 1);
            drop(harness);
            eventually("it is gone", || processes_named(&name) == 0);
            eventually("its folder is gone", || {
                fs::read_dir(rig.path("tmp")).unwrap().count() == 1
            });
        }
    }
}

#[test]
fn the_compiler_is_confined_too() {
    for rig in rigs() {
        rig.folder.write("answer.h", "\"done\"\n");
        rig.command("mkfifo").arg("fifo").assert().success();
        let including = |file| {
            format!(
                "int puts(const char *);\nint main() {{ puts(\n#include \"{}\"\n); }}\n",
                rig.path(file)
            )
        };
        rig.folder
            .write("peek/answer.c", including("answer.h"))
            .write("peek/fifo.c", including("fifo"));
        for tier in rig.tiers() {
            for candidate in ["peek/answer.c", "peek/fifo.c"] {
                let result = &json(&rig.judge(tier, candidate).assert().code(1))["results"][0];
                assert_eq!(result["verdict"], "CE", "{tier}");
                assert!(!result["compile_log"].as_str().unwrap().contains("done"));
            }
        }
        rig.judge("none", "peek/answer.c").assert().success();
        // What was built unconfined is not what a confined run gets from the cache.
        for tier in rig.tiers() {
            rig.judge(tier, "peek/answer.c").assert().code(1);
        }
    }
}
