//! The editor's steps of `docs/tutorial.md`, with the page's own text.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use tropism_editor::documents::project_beside;

use super::*;
use crate::support::*;
use crate::window::Window;

const TUTORIAL: &str = include_str!("../../../../docs/tutorial.md");
const MAP: &str = include_str!("../../../../docs/tutorial/keep.tmx");

fn block(language: &str) -> String {
    let page = TUTORIAL.replace("\r\n", "\n");
    page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.to_owned()
}

/// Types over the file's text, and saves.
fn rewrite(window: &mut Window, file: &str, change: impl Fn(&str) -> String) {
    let text = change(window.bench().documents.text(file).unwrap());
    let name = file.rsplit(['/', '.']).nth(1).unwrap();
    let row = window.0.get_all_by_role_and_label(Role::Button, name).map(|it| it.rect()).find(|it| it.left() < 100.0);
    // So that this is no third click.
    window.0.run_steps(40);
    (0..2).for_each(|_| window.click_at(row.unwrap().center()));
    window.0.get_by_role(Role::MultilineTextInput).focus();
    window.0.run_steps(2);
    window.press_with(Modifiers::COMMAND, Key::A);
    window.0.event(egui::Event::Paste(text.clone()));
    window.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(window.bench().documents.text(file), Some(&*text));
    assert_eq!(window.bench().documents.library().problems(), []);
    window.click_at(row.unwrap().center());
}

fn follow(map: &str) {
    let folder = Folder::empty();
    folder.write("keep.tmx", map);
    let mut window = Window::open(Workbench::open(Some(&project_beside(&folder.path("keep.tmx")).unwrap())).unwrap());
    assert_eq!(all(window.bench(), "walker").len(), 12);
    window.click("Ground");

    let rows = TUTORIAL.lines().filter(|line| line.starts_with("| `\"walker"));
    let changes = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split('`').skip(1).step_by(2))));
    rewrite(&mut window, "arenas/level.ron", |text| {
        let change = |line: &str| match changes.iter().find(|it| line.trim().starts_with(it[0])) {
            Some(change) => line.replace(change[1], change[2]),
            None => line.to_owned(),
        };
        text.split_inclusive('\n').map(change).collect()
    });
    window.0.run_steps(2);
    assert_eq!(all(window.bench(), "walker").len(), 1);

    window.click("File");
    window.click("New behaviour…");
    window.type_text("guard");
    window.press(Key::Enter);
    rewrite(&mut window, "behaviours/guard.ron", |text| {
        format!("{}{})\n", String::from_iter(text.split_inclusive('\n').take(3)), block("ron"))
    });
    assert_eq!(selected(window.bench()).radius(), all(window.bench(), "walker")[0].radius());

    window.click("Break on…");
    window.click("enters a state…");
    window.0.run_steps(2);
    let in_menu =
        window.0.get_all_by_role_and_label(Role::Button, "roam").map(|it| it.rect()).find(|it| it.left() < 900.0);
    window.click_at(in_menu.unwrap().center());
    window.click("8×");
    assert!(window.has("Stop: Any bot enters roam"));
    window.wait_for("Stopped");
    window.click("Why");
    for label in ["Why not chase?", "exists(prey)", "prey", "Why not walker #1?"] {
        window.click(label);
    }
    window.wait_for("It fails not behind a wall");

    window.click("Stop: Any bot enters roam");
    window.press(Key::Comma);
    rewrite(&mut window, "behaviours/guard.ron", |text| text.replace("    states: {\n", &block("text")));
    window.wait_for("is in search instead of roam");
    window.click("Keep");
    assert!(read(&folder, "keep bots/behaviours/guard.ron").contains("last_seen"));

    let mut bench = folder.open("keep bots");
    bench.run_to(3600, None).unwrap();
    assert_eq!(Vec::from_iter(bench.debugger.faults().found().iter().map(|fault| fault.kind)), []);
}

#[test]
fn a_dropped_map_gets_a_guard_that_is_found_out_and_mended() {
    follow(MAP);
}

#[test]
fn the_same_steps_suit_tiles_of_half_the_size() {
    follow(&MAP.replace("=\"32\"", "=\"16\"").replace("=\"64\"", "=\"32\""));
}
