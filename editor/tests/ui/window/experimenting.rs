//! The Checks, Statistics and Experiments panels.

use egui::{Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::support::*;

impl Window {
    fn choose(&mut self, list: &str, choice: &str) {
        self.0.get_by_role_and_label(Role::ComboBox, list).click();
        self.0.run_steps(3);
        // A long list is searched, and a short one takes no notice.
        self.type_text(choice);
        self.0.get_all_by_role_and_label(Role::Button, choice).next_back().unwrap().click();
        self.0.run_steps(3);
    }

    fn set_number(&mut self, label: &str, number: &str) {
        self.0.get_by_role_and_label(Role::SpinButton, label).focus();
        self.0.run_steps(2);
        self.press_with(Modifiers::COMMAND, Key::A);
        self.type_text(number);
        self.press(Key::Enter);
    }
}

/// A second of the yard on each of eight seeds, measuring the foxes' top speed.
fn experiment(folder: &Folder, tab: &str) -> Window {
    let mut window = Window::paused(folder.open(""));
    window.click("Experiments");
    window.0.get_all_by_label(tab).next_back().unwrap().click();
    window.0.run_steps(2);
    window.set_number("Seconds", "1");
    window.set_number("Seeds", "8");
    window.fill("Measure to gather", "pace=max(self.speed)");
    window.press(Key::Enter);
    window
}

#[test]
fn one_click_makes_a_check_whose_failure_opens_and_a_save_mends() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    step(&mut bench, 30);
    let mut window = Window::open(bench);
    let tick = game(window.bench()).tick();
    window.click("Make one…");
    window.click("should rest");
    window.wait_for("“rest” fails");
    assert!(window.has("0 of 1 pass") && window.has("1 check fails") && folder.path("checks/fox_rest.trec").is_file());

    window.0.get_by_label_contains("“rest” fails").click();
    eventually(|| {
        window.0.step();
        game(window.bench()).tick() == tick + 90
    });
    folder.edit(CHILD, "\"keenness\": 3", "\"keenness\": 0");
    window.wait_for("1 of 1 pass");
    assert!(window.has("The check fox_rest passes again") && !window.has("1 check fails"));
}

#[test]
fn statistics_count_the_timeline_and_take_a_measure() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    bench.run_to(120, None).unwrap();
    let mut window = Window::open(bench);
    window.click("Statistics");
    window.wait_for("chase 100%");
    window.fill("Measure", "pace=max(sped)");
    window.press(Key::Enter);
    window.wait_for("did you mean");
    window.fill("Measure", "pace=max(self.speed)");
    window.press(Key::Enter);
    window.wait_for("pace 60");
}

#[test]
fn a_sweep_is_plotted_as_a_curve_or_a_heatmap_and_a_click_plays_that_run() {
    let folder = Folder::yard();
    let mut window = experiment(&folder, "Sweep");
    window.choose("Param to vary", "fox.speed");
    window.set_number("Param to vary from", "10");
    window.set_number("Param to vary steps", "2");
    window.click("Run the sweep");
    window.wait_for("from 16 runs");
    window.wait_for("Run the sweep");
    assert!(window.has("Plot of pace against fox.speed"));

    window.choose("Second param", "fox.keenness");
    window.set_number("Second param steps", "2");
    window.click("Run the sweep");
    window.wait_for("from 32 runs");
    let map = window.button("Heatmap of pace against fox.speed and fox.keenness").rect();
    window.click_at(map.left_top() + vec2(80.0, 60.0));
    window.0.run_steps(5);
    assert!(window.has("with fox.speed 10 and fox.keenness 6") && window.has("Arena view"));
    assert_eq!(speed_of(selected(window.bench())), 10.0);
}

#[test]
fn a_comparison_and_a_tournament_give_their_tables() {
    let folder = Folder::yard();
    folder.edit(CHILD, "\"keenness\": 3", "\"speed\": 90");
    let mut window = experiment(&folder, "Compare");
    window.choose("Before", "animal");
    window.choose("After", "fox");
    window.click("Run the comparison");
    window.wait_for("differ beyond noise in 1 of");
    assert!(window.has("higher") && window.has("30 (30 to 30)"));

    folder.edit(ARENA, "radius: 20, speed: 100", "lasts: 0.5, behaviour: \"../behaviours/animal.ron\"");
    window.wait_for("Reloaded yard.ron");
    window.click("Tournament");
    window.click("Run the tournament");
    window.wait_for("1  fox");
    assert!(window.has("2  animal"));
}

#[test]
fn tuning_proposes_an_edit_that_one_click_makes() {
    let folder = Folder::yard();
    let mut window = experiment(&folder, "Tune");
    window.choose("Statistic to tune", "pace");
    window.set_number("Target", "45");
    window.choose("Param 1 to tune", "fox.speed");
    window.click("Search");
    window.wait_for("Make this edit");
    assert!(window.has("Fresh seeds agree") && window.has("fox.ron: speed from 60 to 4"));
    window.click("Make this edit");
    assert!(std::fs::read_to_string(folder.path(CHILD)).unwrap().contains("\"speed\": 4"));
    assert_eq!(speed(&mut folder.open("")), 45.0);
}
