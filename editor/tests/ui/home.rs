//! The files that the editor keeps for a person, as a release wrote them and as a newer one might.

use std::fs;

use crate::support::*;
use crate::window::Window;
use egui_kittest::Harness;
use serde_json::Value as Json;
use tropism_editor::documents::FileCommand;
use tropism_editor::ui::Editor;
use tropism_editor::workbench::{Command, Workbench};

const SETTINGS: &str = include_str!("../fixtures/1/settings.json");
const UNSAVED: &str = include_str!("../fixtures/1/unsaved.json");
const NEWER: &str = "is in format 2, from a newer Tropism";

fn newer(json: &str) -> String {
    json.replace(r#""format":1"#, r#""novelty":1,"format":2"#)
}

/// The window after a few frames, and the settings that it has saved.
fn open_with(settings: &str) -> (Window, String) {
    let (folder, home) = (Folder::yard(), Folder::empty());
    home.write("settings.json", settings);
    let (mut bench, at) = (Some(folder.open("")), home.path(""));
    let frame = move |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
        let open = || Editor::new(ui.ctx(), bench.take().unwrap()).with_home(ui.ctx(), Some(at.clone()));
        editor.get_or_insert_with(open).show(ui);
    };
    let mut window = Window(Harness::builder().with_size([1440.0, 900.0]).build_ui_state(frame, None));
    window.0.run_steps(3);
    (window, fs::read_to_string(home.path("settings.json")).unwrap())
}

#[test]
fn settings_are_taken_up_and_kept() {
    let (window, saved) = open_with(SETTINGS);
    assert_eq!((window.0.ctx.theme(), window.0.ctx.zoom_factor()), (egui::Theme::Light, 1.25));
    let [then, now]: [Json; 2] = [SETTINGS, &saved].map(|json| serde_json::from_str(json).unwrap());
    assert_eq!((&now["recent"][1], &now["exports"]), (&then["recent"][0], &then["exports"]));
    assert_eq!(now["layout"]["Split"]["parts"][0][0], then["layout"]["Split"]["parts"][0][0]);
}

#[test]
fn a_newer_releases_settings_are_left_alone() {
    let (window, saved) = open_with(&newer(SETTINGS));
    assert!(window.has(NEWER) && window.0.ctx.theme() == egui::Theme::Dark);
    assert_eq!(saved, newer(SETTINGS));
}

#[test]
fn unsaved_text_comes_back_unless_it_is_a_newer_releases() {
    let (folder, home) = (Folder::yard(), Folder::empty());
    let reopen = || -> Workbench {
        let mut bench = folder.open("");
        bench.keep_drafts_in(&home.path(""));
        bench
    };
    let mut bench = reopen();
    bench.apply(Command::File(FileCommand::Type { path: CHILD.to_owned(), text: String::new() }));
    settle(&mut bench);
    let mut files = walkdir::WalkDir::new(home.path("")).into_iter().flatten();
    let copy = files.find(|entry| entry.file_type().is_file()).unwrap().into_path();

    fs::write(&copy, newer(UNSAVED)).unwrap();
    let bench = reopen();
    assert!(bench.documents.drafts().count() == 0 && bench.session.log.latest().unwrap().text.contains(NEWER));
    fs::write(&copy, UNSAVED).unwrap();
    assert_eq!(speed(&mut reopen()), 77.0);
}

#[test]
fn a_second_window_cannot_discard_the_first_ones_unsaved_text() {
    let (folder, home) = (Folder::yard(), Folder::empty());
    let open = || {
        let mut bench = folder.open("");
        bench.keep_drafts_in(&home.path(""));
        bench
    };
    let type_in = |bench: &mut Workbench, text: &str| {
        bench.apply(Command::File(FileCommand::Type { path: CHILD.to_owned(), text: text.to_owned() }));
        settle(bench);
    };
    let discard = |bench: &mut Workbench| bench.apply(Command::File(FileCommand::Discard(CHILD.to_owned())));
    let mut first = open();
    type_in(&mut first, "// first");
    let mut second = open();
    type_in(&mut second, "// second");
    discard(&mut second);
    drop((first, second));

    assert_eq!(open().documents.text(CHILD), Some("// first"));
    discard(&mut open());
    assert_eq!(open().documents.drafts().count(), 0);
}
