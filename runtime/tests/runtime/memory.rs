use tropism::Value;

use crate::support::{Game, assert_near};

#[test]
fn a_last_seen_place_is_kept_and_then_forgotten() {
    let mut game = Game::new(
        r#"senses: { "foe": Nearest(tag: "foe") }, memory: { "last_seen": (set: "foe.pos", forget_after: 0.5) },
           values: { "ago": "since(last_seen)" }"#,
    );
    game.thing(2, "foe", [3.0, 4.0]);
    game.advance();
    game.despawn(2).unwrap();
    game.run(28);
    assert_eq!(game.value("last_seen"), Value::Vector([3.0, 4.0]));
    game.advance();
    assert_eq!(game.value("last_seen"), Value::Nothing);
    assert_near(game.number("ago"), 0.5, 1e-4);
}

#[test]
fn a_value_builds_and_fades_by_the_second_at_any_rate() {
    for rate in [30, 240] {
        let mut game =
            Game::new(r#"memory: { "alarm": (start: 0, set: "approach(alarm, if time < 1 then 9 else 0, 2)") }"#);
        game.dt = 1.0 / rate as f32;
        game.run(rate * 3 / 2 - 1);
        assert_near(game.number("alarm"), 1.0, 0.02);
    }
}

#[test]
fn a_held_draw_changes_only_on_its_clock() {
    let mut game = Game::new(r#"memory: { "whim": (set: "random()", every: 0.25) }"#);
    let whims = game.watch(59, |game| game.number("whim"));
    assert_eq!(whims.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>(), [14, 15, 15, 15]);
}

#[test]
fn prev_breaks_a_cycle() {
    let mut game = Game::new(r#"memory: { "a": (start: 1, set: "b + prev(a)"), "b": (start: 0, set: "prev(a)") }"#);
    assert_eq!(game.watch(3, |game| game.number("a")), [4.0, 8.0, 16.0]);
}

#[test]
fn a_remembered_entity_is_nothing_once_gone_even_if_its_id_returns() {
    let mut game =
        Game::new(r#"senses: { "foe": Nearest(tag: "foe") }, memory: { "grudge": (start: Entity, set: "foe") }"#);
    game.thing(2, "foe", [1.0, 0.0]);
    game.advance();
    game.despawn(2).unwrap();
    game.thing(2, "friend", [1.0, 0.0]);
    assert_eq!(game.value("grudge"), Value::Nothing);
    game.advance();
    game.thing(3, "friend", [1.0, 0.0]);
    assert_eq!(game.value("grudge"), Value::Nothing);
}

#[test]
fn states_actions_and_the_game_can_set_a_memory() {
    let mut game = Game::new(
        r#"memory: { "home": (start: Vector), "shots": (start: 0, forget_after: 1) },
           states: { "idle": (set: { "home": "self.pos + (1, 1)" }) },
           actions: { "shoot": (when: "shots < 3", set: { "shots": "shots + 1" }) }"#,
    );
    assert_eq!(game.ticks_when(64, |game| !game.fired(1).is_empty()), [0, 1, 2, 62, 63]);
    assert_eq!(game.value("home"), Value::Vector([1.0, 1.0]));
    game.set_memory(1, "shots", 7.0).unwrap();
    assert_eq!(game.ticks_when(61, |game| !game.fired(1).is_empty()), [60]);
    assert_eq!(
        game.set_memory(1, "shots", true).unwrap_err().to_string(),
        "the memory `shots` holds a number, not true"
    );
}
