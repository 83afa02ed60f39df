//! The window, driven by pointer and keys.

mod experimenting;
mod explaining;
mod structure;
mod time_travel;
mod writing;

use crate::support::*;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use tropism_editor::documents::FileKind;
use tropism_editor::ui::Editor;
use tropism_editor::workbench::{Command, Workbench};

pub struct Window(pub Harness<'static, Option<Editor>>);

impl Window {
    pub fn open(bench: Workbench) -> Self {
        let mut bench = Some(bench);
        let frame = move |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
            editor.get_or_insert_with(|| Editor::new(ui.ctx(), bench.take().unwrap())).show(ui);
        };
        let builder = Harness::builder().with_size([1440.0, 1400.0]).with_step_dt(1.0 / 60.0);
        let mut window = Self(builder.build_ui_state(frame, None));
        window.0.run_steps(2);
        window
    }

    pub fn paused(bench: Workbench) -> Self {
        let mut window = Self::open(bench);
        window.press(Key::Space);
        window
    }

    pub fn bench(&self) -> &Workbench {
        self.0.state().as_ref().unwrap().workbench()
    }

    pub fn on_screen(&self, point: [f32; 2]) -> Pos2 {
        self.0.state().as_ref().unwrap().on_screen(point)
    }

    pub fn has(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn button<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.0.get_all_by_label(label).next().unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.button(label).click();
        self.0.run_steps(2);
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.0.hover_at(pos);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.0.event(Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.0.run_steps(2);
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(2);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    pub fn type_text(&mut self, text: &str) {
        self.0.run_steps(2);
        self.0.event(Event::Text(text.to_owned()));
        self.0.run_steps(3);
    }

    /// Replaces the text of the field with that label.
    pub fn fill(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, label).focus();
        self.0.run_steps(2);
        self.press_with(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(from.lerp(to, 0.5));
        self.0.hover_at(to);
        self.0.run_steps(2);
        self.0.drop_at(to);
        self.0.run_steps(3);
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        eventually(|| {
            self.0.step();
            self.has(text)
        });
    }
}

#[test]
fn it_opens_running_with_weights_arrows_and_a_heatmap() {
    let mut window = Window::open(Workbench::open(None).unwrap());
    let tick = game(window.bench()).tick();
    window.0.run_steps(5);
    assert_eq!(game(window.bench()).tick(), tick + 5);
    let term = &why(window.bench()).steering.terms[0].formula.name;
    for text in ["chase", "flee", "Plot over time", &format!("Mute {term}"), "Legend: safety", "No problems"] {
        assert!(window.has(text), "{text}");
    }
}

#[test]
fn a_real_save_changes_the_bots_and_a_broken_one_shows_its_line() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(""));
    let speed = |window: &mut Window| {
        window.press(Key::Period);
        speed_of(selected(window.bench()))
    };
    assert!(window.has("speed = 60"));

    folder.edit(PARENT, r#""speed": 60"#, r#""speed": 90"#);
    window.wait_for("speed = 90");
    window.wait_for("Reloaded animal.ron");
    assert_eq!(speed(&mut window), 90.0);

    folder.edit(PARENT, "decide:", "deside:");
    window.wait_for("behaviours/animal.ron:14:5");
    ["1 error", "did you mean decide?", "last good version is running"].into_iter().for_each(|it| window.wait_for(it));
    assert_eq!(speed(&mut window), 90.0);
    window.click("behaviours/animal.ron:14:5");
    window.wait_for("Line 14: a behaviour has nothing called");

    folder.edit(PARENT, "deside:", "decide:");
    window.wait_for("No problems");
}

#[test]
fn keys_pause_step_change_speed_and_restart() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(""));
    let tick = |window: &Window| game(window.bench()).tick();
    let (start, seed) = (tick(&window), game(window.bench()).seed());
    for (key, ticks_on) in [(Key::Period, 1), (Key::Period, 2), (Key::Comma, 1)] {
        window.press(key);
        assert_eq!(tick(&window), start + ticks_on);
    }
    window.press(Key::N);
    assert_eq!((tick(&window), game(window.bench()).seed()), (0, seed + 1));

    window.press(Key::Plus);
    window.click("Play");
    let before = tick(&window);
    window.0.run_steps(10);
    assert_eq!(tick(&window), before + 20);
}

#[test]
fn a_click_selects_a_bot_and_the_camera_follows_pans_and_fits() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(""));
    let other = all(window.bench(), "fox")[1];
    let (id, position) = (other.id(), other.position());
    let fitted = window.on_screen(position);
    window.click_at(fitted);
    assert_eq!(window.bench().session.focus.id(), Some(id));

    window.click("Follow");
    let middle = window.button("Arena view").rect().center();
    assert!(window.on_screen(position).distance(middle) < 1.0);

    let floor = middle + vec2(0.0, 60.0);
    window.0.hover_at(floor);
    window.0.drag_at(floor);
    window.0.hover_at(floor + vec2(80.0, 0.0));
    window.0.drop_at(floor + vec2(80.0, 0.0));
    window.0.run_steps(2);
    assert!(window.on_screen(position).distance(middle + vec2(80.0, 0.0)) < 1.0);

    window.press(Key::Z);
    assert_eq!(window.on_screen(position), fitted);
    window.click_at(window.on_screen([1000.0, 100.0]));
    assert!(window.has("Click a bot in the arena"));
}

#[test]
fn the_switches_mute_and_solo_a_term() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(""));
    window.click("Mute drift");
    assert_eq!(window.bench().session.muted(), ["drift"]);
    window.click("Solo drift");
    assert_eq!(window.bench().session.muted(), ["pounce", "home"]);
    window.click("Unmute all");
    assert!(window.bench().session.muted().is_empty());
}

#[test]
fn the_heatmap_shows_one_term_and_is_broken_down_under_the_pointer() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(""));
    window.click("fence");
    assert!(window.has("Legend: comfort › fence"));

    window.0.hover_at(window.on_screen([1800.0, 1440.0]));
    window.0.run_steps(3);
    let probe = window.button("Under the pointer");
    let score = |term| probe.get_by_role_and_label(Role::Button, term).value().unwrap();
    assert_eq!([score("comfort"), score("hens"), score("fence")], ["0.64", "1.44", "-0.80"]);

    window.press(Key::H);
    assert!(!window.has("Legend: comfort"));
}

#[test]
fn states_with_no_weights_say_what_they_need() {
    let folder = Folder::yard();
    folder.edit(PARENT, r#"weight: "keenness + hunger""#, r#"when: { "an appetite": "hunger > 0.5 * keenness" }"#);
    folder.edit(PARENT, "weight: 1, ", "");
    let window = Window::paused(folder.open(""));
    assert_eq!(["chase", "rest"].map(|state| window.button(state).value().unwrap()), ["needs an appetite", "now"]);
}

#[test]
fn a_person_takes_over_the_player_and_hands_it_back() {
    let folder = Folder::yard();
    let mut window = Window::open(folder.open(""));
    let velocity = |window: &Window| game(window.bench()).player().unwrap().velocity().map(f32::round);
    window.0.key_down(Key::D);
    window.0.run_steps(3);
    assert_eq!(velocity(&window), [0.0, 0.0]);
    window.click("Play as player");
    window.0.run_steps(3);
    assert_eq!(velocity(&window), [100.0, 0.0]);
    window.press(Key::Escape);
    assert!(!window.bench().session.is_playing());
}

#[test]
fn a_click_on_an_arena_switches_to_it() {
    let mut window = Window::open(Workbench::open_embedded());
    window.click("dodge");
    assert_eq!(game(window.bench()).arena().name(), "dodge");
}

#[test]
fn every_sample_arena_draws_with_a_bot_explained() {
    let samples = Workbench::open_embedded();
    for path in listed(&samples, FileKind::Arena) {
        let mut bench = Workbench::open_embedded();
        bench.apply(Command::Open(path.to_owned()));
        bench.run_to(90, None).unwrap();
        let mut window = Window::open(bench);
        window.press(Key::V);
        assert!(window.has("Steering") && window.has("No problems"), "{path}");
    }
}

#[test]
fn export_writes_a_bundle_unless_a_file_is_broken() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(""));
    let export = |window: &mut Window, extra: &str| {
        for label in ["File", "Export… Ctrl+E", extra] {
            window.click(label);
        }
        window.press(Key::Enter);
    };
    export(&mut window, "Constants for C (.h)");
    assert!(window.has("Exported 2 behaviours"));
    let bundle = || std::fs::read(folder.path("export/bots.tropism")).unwrap();
    let before = bundle();
    assert!(tropism::Bundle::read(&before).unwrap().behaviours().map(|(name, _)| name).eq(["animal", "fox"]));
    assert!(folder.path("export/bots.h").is_file() && folder.path("export/bots.md").is_file());

    window.click("Close");
    folder.edit(CHILD, "params", "parms");
    export(&mut window, "Resolved JSON (.json)");
    assert!(window.has("Nothing was exported, because of behaviours/fox.ron:3:5"));
    assert!(bundle() == before && !folder.path("export/bots.json").exists());
}

#[test]
fn tab_goes_from_the_palettes_search_to_the_name() {
    let folder = Folder::yard();
    let mut window = Window::paused(folder.open(""));
    window.press_with(Modifiers::COMMAND, Key::K);
    window.type_text("wander");
    window.press(Key::Tab);
    assert!(window.0.get_by_role_and_label(Role::TextInput, "Name").is_focused());
}
