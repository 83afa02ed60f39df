use tropism::contract::{MismatchKind, ValueType};
use tropism::{Event, Grid};

use crate::support::{DT, Game, behaviour};

const GUARD: &str = r#"
    reads: { "health": 100, "route": Path }, globals: { "alarm": false }, layers: { "danger": Supplied },
    senses: {
        "foe": Nearest(tag: "player", within: 50, cone: 90),
        "noise": Nearest(from: Heard("noise")),
        "cry": Nearest(from: Heard("help")),
        "seen": All(from: Supplied(list: "visible")),
    },
    steering: { "chase": Seek(target: "foe") },
    actions: { "call": (when: "exists(foe)", with: { "about": "foe" }, shout: (event: "help", range: 10)) }"#;

fn keep_the_contract() -> Game {
    let mut game = Game::new(GUARD);
    game.thing(2, "player", [30.0, 0.0]);
    game.set(1, "health", 5.0);
    game.set(1, "route", tropism::Value::Path(vec![[0.0; 2]]));
    game.set_global("alarm", true).unwrap();
    game.emit(Event { name: "noise".into(), ..Event::default() }).unwrap();
    game.supply(1, "visible", &[]).unwrap();
    game.set_layer("danger", None, Grid { origin: [0.0; 2], cell: 1.0, columns: 1, values: vec![0.0] }).unwrap();
    game
}

fn report(game: &Game) -> Vec<String> {
    game.check_inputs().iter().map(ToString::to_string).collect()
}

#[test]
fn the_contract_lists_what_is_read_and_fired() {
    let contract = behaviour(GUARD).contract();
    let inputs: Vec<_> = contract.inputs.iter().map(|input| format!("{} {}", input.kind, input.name)).collect();
    assert_eq!(
        inputs.join(", "),
        "tag player, attribute health, attribute route, global alarm, event help, event noise, list visible, layer danger"
    );
    assert_eq!(contract.inputs[2].value_type, Some(ValueType::Path));
    assert_eq!(contract.actions[0].payload, [("about".to_owned(), ValueType::Entity)]);
    assert_eq!(contract.targets[0], ("foe".to_owned(), ValueType::Entity));
}

#[test]
fn what_was_ever_supplied_is_not_reported() {
    let mut game = keep_the_contract();
    game.set(1, "score", 1.0);
    game.advance();
    game.despawn(2).unwrap();
    game.advance();
    assert_eq!(report(&game), [""; 0]);
}

#[test]
fn all_that_a_living_bot_lacks_is_reported_except_what_bots_shout() {
    assert_eq!(report(&Game::empty(GUARD)), [""; 0]);
    let mut game = Game::new(GUARD);
    let names: Vec<_> = game.check_inputs().into_iter().map(|mismatch| mismatch.name).collect();
    assert_eq!(names, ["player", "health", "route", "alarm", "noise", "visible", "danger"]);
    game.set(1, "alarm", true);
    game.set(1, "hp", 1.0);
    assert!(report(&game)[1].ends_with("so it is 100; it did supply `alarm`, `hp`, which nothing reads"));
    assert!(report(&game)[3].ends_with("so it is false; it did supply the attribute of that name"));
}

#[test]
fn slips_and_wrong_types_are_reported_even_if_other_entities_have_it_right() {
    let mut game = keep_the_contract();
    game.thing(3, "Player", [0.0; 2]);
    game.set(3, "health", [1.0, 2.0]);
    game.emit(Event { name: "niose".into(), ..Event::default() }).unwrap();
    let kinds: Vec<_> = game.check_inputs().iter().map(|mismatch| mismatch.kind).collect();
    assert_eq!(kinds, [MismatchKind::Misspelt, MismatchKind::WrongType, MismatchKind::Misspelt]);
    assert_eq!(
        report(&game)[1],
        "`bot` reads the attribute `health` as type number, but the game supplied type vector"
    );
}

#[test]
fn debug_lines_show_terms_cones_and_targets() {
    let explanation = keep_the_contract().explain(1, DT).unwrap();
    let lines = explanation.debug_lines(20.0);
    let of = |name: &'static str| lines.iter().filter(move |line| line.name == name);
    assert_eq!(of("chase").next().map(|line| (line.from, line.to)), Some(([0.0; 2], [20.0, 0.0])));
    assert!(of("foe").any(|line| line.to == [30.0, 0.0]));
    assert!(of("foe").count() > 30 && of("foe").all(|line| line.to[1].abs() <= line.to[0] + 1e-3));
    assert_ne!(of("foe").next().unwrap().colour[..3], of("chase").next().unwrap().colour[..3]);
}
