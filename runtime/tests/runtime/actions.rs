use tropism::Value;

use crate::support::{Game, assert_near};

fn has_fired(game: &mut Game) -> bool {
    !game.fired(1).is_empty()
}

#[test]
fn a_chance_per_frame_is_the_same_per_second_at_any_rate() {
    for rate in [30, 60, 240] {
        let mut game = Game::empty(r#"actions: { "blink": (chance: PerFrame(0.02)) }"#);
        game.dt = 1.0 / rate as f32;
        (0..250).for_each(|id| game.bot(id, [0.0; 2]));
        let fired: usize =
            game.watch(rate * 8, |game| game.intents().flat_map(|intent| intent.actions()).count()).iter().sum();
        assert_near(fired as f32 / 250.0 / 8.0, 1.2, 0.08);
    }
}

#[test]
fn a_group_fires_one_of_its_actions_and_shares_the_cooldown() {
    let mut game = Game::new(
        r#"actions: { "spell": OneOf(pick: Random, cooldown: 0.05, actions: { "a": (), "b": (weight: 3), "c": (when: "false") }) }"#,
    );
    let fired = game.watch(6000, |game| game.fired(1)).concat();
    assert_eq!(fired.len(), 2000);
    assert_near(fired.iter().filter(|name| *name == "b").count() as f32, 1500.0, 70.0);
    assert!(!fired.contains(&"c".to_owned()));
}

#[test]
fn a_refused_action_costs_no_cooldown() {
    let mut game =
        Game::new(r#"values: { "ago": "since(jump)" }, actions: { "jump": (when: "time != dt", cooldown: 1) }"#);
    game.advance();
    game.refuse(1, "jump").unwrap();
    assert_eq!(game.number("ago"), 1e9);
    assert_eq!(game.ticks_when(70, has_fired), [1, 61]);
    assert!(game.refuse(1, "jmup").unwrap_err().to_string().ends_with("did you mean `jump`?"));
}

#[test]
fn an_action_carries_its_payload_and_only_fires_in_its_states() {
    let mut game = Game::new(
        r#"senses: { "foe": Nearest(tag: "foe") }, states: { "fight": (when: "exists(foe)"), "idle": () },
           actions: { "shoot": (during: "fight", with: { "target": "foe", "direction": "direction(self, foe)" }) }"#,
    );
    assert_eq!(game.ticks_when(2, has_fired), []);
    game.thing(9, "foe", [0.0, 5.0]);
    game.advance();
    let shot = game.intent(1).unwrap().actions().next().unwrap();
    assert_eq!([shot.get("target"), shot.get("direction")], [Value::Entity(9), Value::Vector([0.0, 1.0])]);
}

#[test]
fn a_shout_is_heard_in_the_next_step_by_others_in_range() {
    let mut game = Game::new(
        r#"senses: { "call": Nearest(from: Heard(event: "help")) },
           actions: { "call": (when: "self.pos.x == 0", cooldown: 9, shout: (event: "help", range: 50, place: (7, 7))),
                      "answer": (when: "exists(call)", with: { "who": "call.source", "where": "call.place" }) }"#,
    );
    game.bot(2, [40.0, 0.0]);
    game.bot(3, [60.0, 0.0]);
    let answers = game.watch(3, |game| [1, 2, 3].map(|id| game.fired(id).contains(&"answer".to_owned())));
    assert_eq!(answers, [[false; 3], [false, true, false], [false; 3]]);
}
