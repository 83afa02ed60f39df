//! From an empty folder to a tested bot, by the panels alone.

use egui::{Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;

use super::*;
use crate::support::*;
use crate::window::Window;

const HAWK: &str = r#"Behaviour(
    format: 1,
    params: {
        "speed": (value: 100, range: (0, 300), doc: "How fast it moves"),
    },
    steering: {
        "wander": Meander(weight: 0.3),
        "edge": KeepInside(weight: 2),
        "swoop": Pursue(target: "prey"),
        "avoid_walls": AvoidWalls(weight: 2),
    },
    motion: Heading(speed: "speed", turn: PerFrame(0.15)),
    senses: {
        "prey": Nearest(tag: "hen"),
    },
)
"#;

fn add(window: &mut Window, search: &str, fields: &[(&str, &str)]) {
    window.press_with(Modifiers::COMMAND, Key::K);
    window.type_text(search);
    for (field, text) in fields {
        window.fill(field, text);
    }
    window.press(Key::Enter);
}

#[test]
fn an_empty_folder_becomes_a_hawk_that_hunts_in_a_changed_level() {
    let folder = Folder::empty();
    let mut window = Window::open(folder.open(""));
    window.click("Start a project here");
    window.press(Key::Space);

    let slider = window.button("speed slider").rect();
    window.drag(slider.center(), slider.right_center() + vec2(20.0, 0.0));
    assert!(read(&folder, "behaviours/fox.ron").contains("\"speed\": (value: 300,"));
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(read(&folder, "behaviours/fox.ron").contains("\"speed\": (value: 110,"));

    window.click("File");
    window.click("New behaviour…");
    window.type_text("hawk");
    window.press(Key::Enter);
    window.press(Key::Period);
    assert_eq!(selected(window.bench()).kind(), "hawk");

    assert!(
        game(window.bench()).bodies().all(|it| it.kind() == "hawk" || it.colour() != selected(window.bench()).colour())
    );

    add(&mut window, "nearest", &[("Name", "prey"), ("tag", "hen")]);
    add(&mut window, "pursue", &[("Name", "swoop"), ("target", "prey")]);
    add(&mut window, "avoidwalls", &[("weight", "2")]);
    assert_eq!(read(&folder, "behaviours/hawk.ron"), HAWK);

    window.click("Level");
    window.click("Wall");
    for point in [[500.0, 450.0], [700.0, 450.0]] {
        window.click_at(window.on_screen(point));
    }
    window.press(Key::Enter);
    assert!(read(&folder, "arenas/yard.ron").contains(r#""wall": (through: [(500, 450), (700, 450)]),"#));

    let effect = r#""snatch": (by: "hawk", on: Touch("hen"), do: Destroy(who: Target)),"#;
    folder.edit("arenas/yard.ron", "effects: {", &format!("effects: {{ {effect}"));
    let mut bench = folder.open("");
    assert_eq!(bench.documents.library().problems(), []);
    bench.run_to(3600, None).unwrap();
    // A hawk that only wanders blunders into one or two.
    assert!(game(&bench).stats().effects["snatch"] >= 6, "{:?}", game(&bench).stats().effects);

    bench.apply(Command::Open("behaviours/fox.ron".to_owned()));
    assert_eq!(selected(&bench).kind(), "fox");
    let is_fleeing = |_| {
        step(&mut bench, 1);
        state(&bench) == "flee"
    };
    assert!((0..3600).any(is_fleeing));
    let mut window = Window::open(bench);
    window.0.get_by_role_and_label(Role::Button, "Checks").click();
    window.wait_for("Here, fox");
    window.click("should flee");
    window.wait_for("1 of 1 pass");
}
