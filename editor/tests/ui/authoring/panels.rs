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
    assert_eq!(window.bench().documents.drafts().count(), 0);
}

#[test]
fn dragging_one_of_a_random_spawn_gives_the_dead_places_of_their_own() {
    let folder = Folder::yard();
    folder.edit(ARENA, "at: (1800, 400)", "count: 4");
    let places: Vec<_> = all(&folder.open(""), "hen").iter().map(|hen| hen.position()).collect();
    let middle = places.iter().map(|[x, _]| x).sum::<f32>() / 4.0;
    let cull = format!(r#""cull": (by: "hen", on: Always, when: "self.x < {middle}", do: Destroy(who: Self))"#);
    folder.edit(ARENA, "player:", &format!("effects: {{ {cull} }}, player:"));
    let mut window = Window::paused(folder.open(""));
    window.press(Key::Period);
    window.click("Level");
    let living: Vec<_> = all(window.bench(), "hen").iter().map(|hen| hen.position()).collect();
    assert!((1..4).contains(&living.len()));
    window.drag(window.on_screen(living[0]), window.on_screen([1900.0, 100.0]));
    for [x, y] in places.into_iter().filter(|place| *place != living[0]) {
        assert!(read(&folder, ARENA).contains(&format!("({}, {})", x.round(), y.round())), "{}", read(&folder, ARENA));
    }
}
