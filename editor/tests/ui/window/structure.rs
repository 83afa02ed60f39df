//! The graph, poking and the audit, as a person meets them.

use egui::Key;
use egui_kittest::kittest::Queryable;
use tropism_editor::workbench::Command;
use tropism_sandbox::Poke;

use super::Window;
use crate::support::*;

fn text(window: &Window, path: &str) -> String {
    window.bench().documents.text(path).unwrap().to_owned()
}

fn menu_of(window: &mut Window, state: &str) {
    window.button(&format!("State {state}")).click_secondary();
    window.0.run_steps(2);
}

#[test]
fn the_graph_counts_changes_at_each_level_and_a_count_leads_back_through_them() {
    let folder = Folder::yard();
    let inner = r#""rest": (states: { "sit": (lasts: 0.25, then: "nap"), "nap": (lasts: 9) })"#;
    let track = r#"tracks: { "ears": (states: { "up": (when: "state == 'rest'"), "down": () }) }"#;
    folder.edit(CHILD, "3 },", &format!("3 }}, states: {{ {inner} }}, {track},"));
    let mut bench = folder.open(ARENA);
    let bot = selected(&bench).id();
    for name in ["chase", "rest", "chase", "rest"] {
        bench.apply(Command::Poke(Poke::State { bot, name: Some(name.to_owned()) }));
        step(&mut bench, 50);
    }
    let mut window = Window::paused(bench);
    window.click("Graph");
    for count in ["rest to chase, 1 time", "rest.sit to rest.nap, 2 times", "ears.down to ears.up, 2 times"] {
        assert!(window.has(count), "{count}");
    }
    for tick in [150, 50, 150] {
        window.click("chase to rest, 2 times");
        assert_eq!(game(window.bench()).tick(), tick);
    }
}

#[test]
fn sixty_states_each_have_a_place_of_their_own_which_they_keep() {
    let folder = Folder::yard();
    let steps = |count: usize| String::from_iter((0..count).map(|at| format!(r#""step_{at}": (lasts: 0.1),"#)));
    let phases = String::from_iter(
        (0..12).map(|at| format!(r#""phase_{at}": (weight: "9 * random()", steps: {{ {} }}),"#, steps(at % 5 + 2))),
    );
    folder.edit(CHILD, "3 },", &format!("3 }}, states: {{ {phases} }},"));
    let mut window = Window::open(folder.open(ARENA));
    window.click("Graph");
    let places = |window: &Window| Vec::from_iter(window.0.query_all_by_label_contains("State ").map(|it| it.rect()));
    window.0.run_steps(40);
    let before = places(&window);
    window.0.run_steps(120);
    assert!(before.len() >= 59 && before == places(&window));
    assert!(
        before
            .iter()
            .all(|one| one.height() > 27.0 && before.iter().filter(|other| other.intersects(*one)).count() == 1)
    );
}

#[test]
fn adding_connecting_and_renaming_in_the_graph_write_plain_text() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(ARENA));
    window.click("Graph");
    window.click("Add state…");
    window.type_text("yawn");
    window.press(Key::Enter);
    window.wait_for("State yawn");
    let [from, to] = ["State yawn", "State rest"].map(|label| window.button(label).rect().center());
    window.drag(from, to);
    window.type_text("2");
    window.press(Key::Enter);
    menu_of(&mut window, "rest");
    window.click("Rename…");
    window.type_text("doze");
    window.press(Key::Enter);
    window.wait_for("State doze");
    assert!(text(&window, CHILD).contains(r#""yawn": (lasts: 2, then: "doze")"#), "{}", text(&window, CHILD));
    menu_of(&mut window, "yawn");
    window.click("Force it into this");
    assert_eq!(state(window.bench()), "yawn");
}

#[test]
fn a_typed_formula_sets_an_attribute_and_dragging_moves_the_selected_body() {
    let folder = Folder::yard();
    folder.edit(ARENA, r#""fox": (radius: 20,"#, r#""fox": (radius: 20, attributes: { "hp": 90 },"#);
    let mut window = Window::paused(folder.open(ARENA));
    window.click("Poke");
    for typed in ["self.hp / 3", "self.hpp"] {
        window.fill("Set hp", typed);
        window.press(Key::Enter);
        assert_eq!(selected(window.bench()).attribute("hp"), Some(30.0));
    }
    assert!(window.has("hpp"));
    window.drag(window.on_screen(selected(window.bench()).position()), window.on_screen([1000.0, 700.0]));
    assert!(glam::Vec2::from(selected(window.bench()).position()).distance([1000.0, 700.0].into()) < 5.0);
}

#[test]
fn an_audits_mark_opens_the_moment_at_which_the_bot_gives_up() {
    let folder = Folder::yard();
    folder.edit(ARENA, "    kinds:", "    walls: { \"fence\": (through: [(1500, 0), (1500, 1500)]) },\n    kinds:");
    let mut window = Window::paused(folder.open(ARENA));
    window.click("Level");
    window.click("Audit");
    window.wait_for("1. It cannot reach");
    window.0.get_by_label_contains("1. It cannot reach").click();
    window.wait_for("Back to the game");
    eventually(|| {
        window.0.step();
        game(window.bench()).tick() > 100
    });
    assert!(
        (selected(window.bench()).position()[0] - 1475.0).abs() < 25.0 && game(window.bench()).bodies().count() == 1
    );
    window.click("Back to the game");
    assert_eq!(window.bench().documents.arena_path(), Some(ARENA));
}
