//! Input that would hang a command, or flood the terminal.

use crate::support::*;

const BOT: (&str, &str) = ("bot.ron", "Behaviour()");

#[test]
fn a_run_that_would_never_end_is_refused() {
    tropism(&["run", "samples/arenas/robots.ron", "--ticks", "100000001"]).assert_fails(2, &["from 0 to 100000000"]);
    let scene = r#"{"agents": [], "entities": [], "ticks": 1e15}"#;
    Folder::with(&[BOT]).pipe(&["decide", "bot.ron", "-"], scene).assert_fails(1, &["at most 100000000"]);
}

#[test]
fn a_huge_value_in_a_scene_is_not_echoed() {
    let reply =
        Folder::with(&[BOT]).pipe(&["decide", "bot.ron", "-"], format!(r#"{{"agents": "{}"}}"#, "x".repeat(99_999)));
    reply.assert_fails(1, &["wrong type", "expected a list"]);
    assert!(reply.err.len() < 1000);
}

#[cfg(target_os = "linux")]
#[test]
fn a_named_pipe_is_refused_but_a_shells_pipe_is_read() {
    let folder = Folder::with(&[BOT]);
    let mut mkfifo = std::process::Command::new("mkfifo");
    assert!(mkfifo.arg(folder.path("pipe")).status().unwrap().success());
    for call in [&["check", "pipe"][..], &["replay", "pipe"], &["decide", "bot.ron", "pipe"]] {
        let reply = folder.tropism(call);
        assert_eq!(reply.code, 1);
        assert_says(&(reply.out + &reply.err), &["not an ordinary file"]);
    }
    let scene = r#"{"agents": [1], "entities": [{"id": 1, "pos": [0, 0]}]}"#;
    assert_eq!(folder.pipe(&["decide", "bot.ron", "/dev/stdin"], scene).lines().len(), 1);
}

#[cfg(unix)]
#[test]
fn a_folder_that_links_reach_in_many_ways_is_searched_once() {
    let folder = Folder::with(&[("30/bot.ron", BOT.1)]);
    for level in 0..30 {
        folder.write(&format!("{level}/notes.txt"), b"");
        for name in ["a", "b"] {
            std::os::unix::fs::symlink(format!("../{}", level + 1), folder.path(&format!("{level}/{name}"))).unwrap();
        }
    }
    assert_says(&folder.tropism(&["check", "0"]).out, &["Checked 1 file"]);
}
