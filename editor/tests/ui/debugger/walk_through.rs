//! The walk-through of `docs/debugging.md`, step by step, in the window.

use std::fs;

use super::meadow;
use crate::support::*;
use crate::window::Window;
use egui::Key;
use tropism_editor::debugger::FaultKind;
use tropism_editor::workbench::Workbench;

const DOC: &str = include_str!("../../../../docs/debugging.md");

/// Waits for something that the page tells the reader they will see.
#[track_caller]
fn see(window: &mut Window, text: &str) {
    assert!(
        DOC.replace('`', "").split_whitespace().collect::<Vec<_>>().join(" ").contains(text),
        "the page lacks: {text}"
    );
    window.wait_for(text);
}

fn deaths(bench: &Workbench) -> usize {
    bench.session.timeline().unwrap().lives().len() - all(bench, "rabbit").len()
}

fn faults(bench: &Workbench) -> Vec<FaultKind> {
    bench.debugger.faults().found().iter().map(|fault| fault.kind).collect()
}

#[test]
fn the_rabbit_that_walks_into_the_fox_is_found_out_and_mended() {
    let folder = meadow();
    let mut bench = folder.open("meadow.ron");
    bench.run_to(600, None).unwrap();
    let mut window = Window::open(bench);

    // 1. See what is wrong.
    assert!(deaths(window.bench()) > 1);
    window.click("No faults");
    assert!(window.has("Why does rabbit never flee?"));

    // 2. Find the moment.
    window.click("Break on…");
    window.type_text("fox.distance < 150");
    window.press(Key::Enter);
    window.click("Search the past");
    see(&mut window, "3 times");
    (0..3).for_each(|_| window.click("Previous: Any bot meets fox.distance < 150"));
    assert!(window.has("1 of 3"));
    window.click("Stop: Any bot meets fox.distance < 150");

    // 3. Ask why.
    assert_eq!(state(window.bench()), "graze");
    window.click("flee");
    window.click("danger");
    see(&mut window, "0.8 * 0.502");

    // 4. Ask why not, and apply the answer.
    window.click("Why not flee?");
    see(&mut window, "flee wins if fear rises from 0.8 to 2");
    window.click("Set fear to 2");
    assert!(fs::read_to_string(folder.path("rabbit.ron")).unwrap().contains(r#""fear": (value: 2,"#));

    // 5. The other future has a fault of its own.
    window.wait_for("1 fault");
    window.click("1 fault");
    see(&mut window, "It keeps switching between graze and flee");
    folder.edit("rabbit.ron", r#""flee": (weight"#, r#""flee": (min_time: 2, weight"#);
    eventually(|| {
        window.0.step();
        let bench = window.bench();
        let is_worked_out = bench.session.timeline().unwrap().what_if().is_some_and(|what_if| what_if.is_finished());
        is_worked_out && bench.debugger.fault_search_progress().is_none() && faults(bench).is_empty()
    });
    window.click("Keep");
    assert_eq!(deaths(window.bench()), 0);
    assert!(window.has("No faults so far") && !window.has("never flee"));

    window.click("Entered at tick 0");
    assert_eq!(game(window.bench()).tick(), 0);
}
