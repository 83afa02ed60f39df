//! The text panel's tools, and the way to and from a person's own text editor.

use std::time::Duration;

use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tropism_editor::debugger::LiveReader;
use tropism_editor::ui::Editor;

use super::Window;
use crate::support::*;

fn text(window: &Window, path: &str) -> String {
    window.bench().documents.text(path).unwrap().to_owned()
}

#[test]
fn find_and_replace_go_through_the_matches() {
    let folder = Folder::yard();
    folder.edit(CHILD, "3 },", "3 }, // Keen, KEEN, keen");
    let mut window = Window::paused(folder.open(""));
    window.press_with(Modifiers::COMMAND, Key::F);
    window.type_text("keen");
    assert!(window.has("1 of 4"));
    window.press(Key::Enter);
    window.fill("Replace with", "éager");
    window.click("Replace");
    assert!(text(&window, CHILD).contains("\"keenness\": 3 }, // éager, KEEN, keen") && window.has("2 of 3"));
    window.click("Match case");
    window.click("Replace all");
    assert!(text(&window, CHILD).contains("\"éagerness\": 3 }, // éager, KEEN, éager") && window.has("None"));
}

#[test]
fn f12_goes_to_a_definition_in_another_file_and_selects_it() {
    let folder = Folder::yard();
    folder.edit(CHILD, "3 },", "3 }, facing: \"prey\",");
    let mut window = Window::paused(folder.open(""));
    window.press_with(Modifiers::COMMAND, Key::F);
    window.type_text("prey");
    window.press(Key::Escape);
    window.press(Key::F12);
    window.wait_for("Line 4: \"prey\": Nearest");
    window.type_text("meal");
    assert!(text(&window, PARENT).contains("\"meal\": Nearest"));
}

#[test]
fn the_text_opens_with_room_and_can_take_the_whole_height() {
    let folder = Folder::yard();
    folder.edit(CHILD, "3 },", &format!("3 }},{}", "\n".repeat(60)));
    let mut window = Window::paused(folder.open(""));
    window.0.set_size(egui::vec2(1366.0, 768.0));
    window.press_with(Modifiers::COMMAND, Key::T);
    let lines = |window: &Window| window.0.query_all_by_label_contains("Open line").count();
    let at_first = lines(&window);
    window.click("Enlarge");
    assert!(at_first >= 18 && lines(&window) >= 30, "{at_first}, then {}", lines(&window));
}

#[cfg(unix)]
#[test]
fn a_line_number_opens_the_chosen_editor_with_the_path_as_one_argument() {
    let folder = Folder::yard();
    let odd = "behaviours/a $(fox); b.ron";
    folder.write(odd, text(&Window::paused(folder.open("")), CHILD));
    folder.edit(ARENA, "behaviours/fox.ron", odd);
    folder.write("my editor.sh", r#"printf '%s|' "$@" > "$0.part"; mv "$0.part" "$0.told""#);
    let mut window = Window::paused(folder.open(""));
    window.press_with(Modifiers::COMMAND, Key::T);
    window.click("Open line 2");
    window.fill("Command", "no-such-editor {file}");
    window.click("Open");
    assert!(window.has("no-such-editor"));
    window.fill("Command", &format!("sh \"{}\" +{{line}} {{file}}", folder.path("my editor.sh").display()));
    window.click("Open");
    let told = |line| {
        let expected = format!("+{line}|{}|", folder.path(odd).display());
        eventually(|| std::fs::read_to_string(folder.path("my editor.sh.told")).is_ok_and(|told| told == expected));
    };
    told(2);
    window.click("Open line 3");
    told(3);
}

#[test]
fn live_values_follow_the_playhead_while_the_text_is_the_same_and_go_with_the_window() {
    let (folder, home) = (Folder::yard(), Folder::empty());
    let (mut bench, at) = (Some(folder.open("")), home.path(""));
    bench.iter_mut().for_each(|bench| step(bench, 60));
    let frame = move |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
        let open = || Editor::new(ui.ctx(), bench.take().unwrap()).with_home(ui.ctx(), Some(at.clone()));
        editor.get_or_insert_with(open).show(ui);
    };
    let mut window = Window(Harness::builder().with_size([1440.0, 900.0]).build_ui_state(frame, None));
    window.press(Key::Space);
    let (mut reader, source) = (LiveReader::new(&home.path("")), text(&window, PARENT));
    for key in [Key::Period, Key::Comma, Key::Comma] {
        window.press(key);
        let (tick, hunger) = (game(window.bench()).tick(), why(window.bench()).values[0].value.to_string());
        eventually(|| {
            std::thread::sleep(Duration::from_millis(20));
            window.0.step();
            reader.poll();
            let live = reader.values(&folder.path(PARENT), &source.replace('\n', "\r\n"));
            live.is_some_and(|(bot, lines)| bot.ends_with(&format!("tick {tick}")) && lines[&7] == hunger)
        });
    }
    assert!(reader.values(&folder.path(PARENT), &format!("\n{source}")).is_none());
    drop(window);
    assert!(reader.poll() && reader.values(&folder.path(PARENT), &source).is_none());
}
