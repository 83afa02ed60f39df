//! The authoring panels, driven by pointer and keys.

use egui::{Key, Modifiers, vec2};

use super::*;
use crate::support::*;
use crate::window::Window;

#[test]
fn a_curve_point_is_dragged_into_an_override() {
    let folder = Folder::yard();
    let (mut window, parent) = (Window::paused(folder.open("")), read(&folder, PARENT));
    window.click("Curves");
    let from_edge = tropism::Value::Number(why(window.bench()).position[0]);
    assert!(window.has(&format!("Curve comfort › fence: {from_edge} → 0")));
    let point = window.button("Point 1 of comfort › fence").rect().center();
    window.drag(point, point - vec2(0.0, 39.5));
    assert!(read(&folder, CHILD).contains("(curve: [(0, -1), (100, 0)])"), "{}", read(&folder, CHILD));
    assert_eq!(read(&folder, PARENT), parent);
}

#[test]
fn dragging_a_body_while_paused_turns_the_arrows_and_moves_only_that_body() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(""));
    window.click("Level");
    window.drag(window.on_screen([1800.0, 400.0]), window.on_screen([200.0, 100.0]));
    assert!(why(window.bench()).steering.terms[0].vector.unwrap()[1] < -0.9);
    assert!(!read(&folder, ARENA).contains("(1800, 400)"));

    let [first, second] = [0, 1].map(|at| all(window.bench(), "fox")[at].position());
    window.drag(window.on_screen(second), window.on_screen([900.0, 900.0]));
    assert_eq!(all(window.bench(), "fox")[0].position(), first);
    window.press(Key::Delete);
    assert_eq!(all(window.bench(), "fox").len(), 1);
}

#[test]
fn typed_text_is_checked_at_once_and_quitting_asks_about_it() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(""));
    window.press_with(Modifiers::COMMAND, Key::T);
    window.click_at(window.button(CHILD).rect().center() + vec2(40.0, 200.0));
    window.type_text("oops");
    window.wait_for("more text after the closing bracket");
    window.press_with(Modifiers::COMMAND, Key::Q);
    assert!(window.has("Not saved: fox.ron"));
    window.click("Cancel");
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.bench().drafts().count(), 0);
}
