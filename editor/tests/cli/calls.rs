//! What all subcommands share.

use crate::support::*;

#[test]
fn help_and_version_are_results() {
    let (help, version) = (tropism(&["--help"]), tropism(&["--version"]));
    assert_eq!((help.code, version.code), (0, 0));
    assert_says(&help.out, &["check", "decide", "run", "--screenshot"]);
    assert_says(&version.out, &[env!("CARGO_PKG_VERSION")]);
}

#[test]
fn a_wrong_call_exits_with_2() {
    let calls: [(&[&str], &str); 8] = [
        (&["--nonsense"], "--nonsense"),
        (&["chek"], "did you mean `tropism check`?"),
        (&["chek", "behaviours"], "did you mean `tropism check`?"),
        (&["check"], "<PATH>"),
        (&["decide", "bot.ron"], "<SCENES>"),
        (&["run", "pit.ron", "--ticks", "many"], "--ticks"),
        (&["run", "pit.ron", "--threads", "0"], "--threads"),
        (&["--tick", "5", "run", "pit.ron"], "the editor's"),
    ];
    for (arguments, phrase) in calls {
        tropism(arguments).assert_fails(2, &[phrase]);
    }
}

#[test]
fn a_missing_path_is_named_before_any_window_opens() {
    tropism(&["gone.ron"]).assert_fails(1, &["no file or folder called gone.ron"]);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_editor_points_to_the_subcommands() {
    tropism(&[]).assert_fails(1, &["no display", "tropism run"]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let endless = r#"{"ticks": 100000000, "agents": [1], "entities": [{"id": 1, "pos": [0, 0]}]}"#;
    let folder =
        Folder::with(&[("bot.ron", "Behaviour()"), ("bad.ron", "("), ("pit.ron", "Arena()"), ("scene.json", endless)]);
    let calls: [(&[&str], i32); 6] = [
        (&["decide", "bot.ron", "scene.json"], 0),
        (&["run", "pit.ron", "--ticks", "1"], 0),
        (&["check", "bot.ron"], 0),
        (&["check", "bad.ron"], 1),
        (&["run", "bad.ron"], 1),
        (&["--help"], 0),
    ];
    for (arguments, code) in calls {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = command(&["run", "samples/arenas/dodge.ron", "--ticks", "1"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["cannot write the output"]);
}
