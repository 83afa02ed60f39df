//! The timeline, driven by pointer and keys.

use egui::{Event, Key, Modifiers, PointerButton, Pos2};

use super::Window;
use crate::support::*;
use crate::timeline::timeline;

/// Paused after 600 ticks, which fill the left half of the timeline.
fn after_ten_seconds(folder: &Folder) -> Window {
    let mut bench = folder.open("");
    bench.run_to(600, None).unwrap();
    Window::open(bench)
}

fn place_of(window: &Window, tick: u16) -> Pos2 {
    let strip = window.button("Timeline").rect().shrink(6.0);
    strip.lerp_inside([f32::from(tick) / 1200.0, 0.0])
}

#[test]
fn a_person_scrubs_back_saves_an_edit_and_drops_it() {
    let folder = Folder::yard();
    let mut window = after_ten_seconds(&folder);
    window.click_at(place_of(&window, 120));
    assert_eq!(game(window.bench()).tick(), 120);

    folder.edit(CHILD, "\"keenness\": 3", "\"keenness\": -9");
    window.wait_for("is in rest instead of chase");
    assert!(window.has("keenness 3 → -9"));
    window.click("Drop");
    assert!(!window.has("What if") && window.has("as another program saved it"));
    assert!(window.bench().documents.text(CHILD).unwrap().contains("\"keenness\": -9"));
    window.press(Key::End);
    assert_eq!((game(window.bench()).tick(), state(window.bench())), (600, "chase"));
}

#[test]
fn a_dragged_out_range_is_saved_and_opened() {
    let folder = Folder::yard();
    let mut window = after_ten_seconds(&folder);
    for (tick, pressed) in [(100, true), (400, false)] {
        let pos = place_of(&window, tick);
        window.0.hover_at(pos);
        window.0.step();
        window.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Secondary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        window.0.run_steps(2);
    }
    assert_eq!(timeline(window.bench()).range(), Some(100..400));
    window.click("Recording");
    window.click("Save the recording…");
    window.press(Key::Enter);
    window.wait_for("Saved");

    let mut bench = folder.open("yard-1.trec");
    bench.finish_work();
    assert_eq!(timeline(&bench).ticks(), 100..400);
}
