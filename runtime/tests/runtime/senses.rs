use tropism::{Event, Value, Wall};

use crate::support::{Game, assert_near};

fn hunter(target: &str) -> Game {
    let mut game = Game::new(&format!(
        r#"reads: {{ "hp": 100 }}, senses: {{ "target": {target} }}, facing: "if any(target) then (1, 0)""#
    ));
    game.thing(2, "foe", [10.0, 0.0]);
    game.thing(3, "foe", [-20.0, 0.0]);
    game
}

#[test]
fn ranges_are_strict_and_a_bot_does_not_sense_itself() {
    let mut game = hunter(r#"All(tag: ["foe", "bot"], within: 20)"#);
    game.thing(4, "rock", [1.0, 0.0]);
    assert_eq!(game.sensed(1, "target"), [2]);
}

#[test]
fn ties_go_by_the_rule_and_then_to_the_lowest_id() {
    let mut game = hunter(r#"Best(tag: "foe", score: "-it.hp")"#);
    game.place(2, [99.0, 0.0]);
    assert_eq!(game.sensed(1, "target"), [2]);
    let mut game = hunter(r#"Best(tag: "foe", score: "-it.hp", ties_by: "it.distance")"#);
    game.place(2, [99.0, 0.0]);
    assert_eq!(game.sensed(1, "target"), [3]);
}

#[test]
fn a_held_choice_stands_until_its_time_is_up_or_it_is_gone() {
    let mut game = hunter(r#"Nearest(tag: "foe", every: 0.2, stagger: false)"#);
    game.advance();
    game.place(3, [1.0, 0.0]);
    assert_eq!(game.ticks_when(12, |game| game.target(1) == Some(3)), [11]);
    game.despawn(3).unwrap();
    assert_eq!(game.target(1), None);
    game.advance();
    assert_eq!(game.target(1), Some(2));
}

#[test]
fn keep_while_holds_a_choice_for_as_long_as_it_is_true() {
    let mut game = hunter(r#"Nearest(tag: "foe", keep_while: "it.distance < 50")"#);
    game.advance();
    game.place(2, [49.0, 0.0]);
    game.run(100);
    assert_eq!(game.target(1), Some(2));
    game.place(2, [51.0, 0.0]);
    game.advance();
    assert_eq!(game.target(1), Some(3));
}

#[test]
fn a_choice_can_be_held_until_the_next_decision() {
    let mut game = Game::new(
        r#"senses: { "target": Nearest(tag: "foe", every: Decision) }, decide: (every: 0.5, stagger: false),
           states: { "chase": (facing: "target") }"#,
    );
    game.thing(2, "foe", [10.0, 0.0]);
    game.advance();
    game.thing(3, "foe", [1.0, 0.0]);
    assert_eq!(game.ticks_when(30, |game| game.target(1) == Some(3)), [29]);
}

#[test]
fn a_random_pick_follows_the_scores() {
    let mut game = hunter(r#"Random(tag: "foe", score: "it.hp")"#);
    game.set(2, "hp", 300.0);
    assert_near(game.ticks_when(4000, |game| game.target(1) == Some(2)).len() as f32 / 4000.0, 0.75, 0.03);
}

#[test]
fn senses_chain_unite_and_keep_the_best_few_once_each() {
    let mut game = Game::new(
        r#"senses: {
            "foes": All(tag: "foe"), "close": All(tag: ["foe", "rock"], within: 25),
            "three": Nearest(from: ["foes", "close"], keep: 3),
            "last": Best(from: "three", score: "it.distance"),
        }, values: { "score": "last.score" }"#,
    );
    (2..6).for_each(|id| game.thing(id, if id == 3 { "rock" } else { "foe" }, [10.0 * (id - 1) as f32, 0.0]));
    assert_eq!(game.sensed(1, "three"), [2, 3, 4]);
    assert_eq!((game.sensed(1, "last"), game.number("score")), (vec![4], 30.0));
}

#[test]
fn points_are_picked_like_entities_and_can_be_generated_round_each_of_a_list() {
    let mut game = Game::new(
        r#"senses: {
            "foes": All(tag: "foe"),
            "spot": Best(from: { "foe": "foes", "place": Ring(radius: 5, count: 4, around: "foe") }, score: "it.y"),
        }, values: { "where_to": "spot", "whose": "spot.foe" }"#,
    );
    game.thing(2, "foe", [10.0, 0.0]);
    game.thing(3, "foe", [50.0, 30.0]);
    assert_eq!((game.value("where_to").to_string().as_str(), game.value("whose")), ("(50, 35)", Value::Entity(3)));
}

#[test]
fn sight_needs_the_cone_and_no_wall() {
    let mut game = hunter(r#"Nearest(tag: "foe", cone: 90, visible: true)"#);
    game.place(3, [20.0, 19.0]);
    assert_eq!(game.sensed(1, "target"), [2]);
    game.set_walls(&[Wall { from: [5.0, -2.0], to: [5.0, 2.0], radius: 0.0 }]).unwrap();
    assert_eq!(game.sensed(1, "target"), [3]);
    game.place(3, [20.0, 21.0]);
    assert_eq!(game.sensed(1, "target"), []);
}

#[test]
fn an_event_is_heard_for_one_step_within_its_range() {
    let mut game = Game::new(
        r#"senses: { "noise": Best(from: Heard(event: "bang"), score: "it.value") }, values: { "heard": "noise" }"#,
    );
    let bang =
        |name: &str, x, value| Event { name: name.into(), position: [x, 0.0], range: 50.0, value, ..Event::default() };
    for event in [bang("bang", 10.0, 1.0), bang("bang", 40.0, 2.0), bang("bang", 60.0, 3.0), bang("hiss", 5.0, 4.0)] {
        game.emit(event).unwrap();
    }
    assert_eq!(game.value("heard"), Value::Vector([40.0, 0.0]));
    game.advance();
    assert_eq!(game.value("heard"), Value::Nothing);
}

#[test]
fn the_game_can_say_what_a_bot_sees() {
    let mut game = hunter(r#"Nearest(from: Supplied(list: "seen"))"#);
    assert_eq!(game.sensed(1, "target"), []);
    game.supply(1, "seen", &[3, 77]).unwrap();
    game.run(2);
    assert_eq!(game.target(1), Some(3));
    game.despawn(3).unwrap();
    game.thing(3, "foe", [1.0, 1.0]);
    assert_eq!(game.sensed(1, "target"), []);
}
