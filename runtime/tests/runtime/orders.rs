//! Orders, and presets.

use tropism::{Bundle, Order, Spawn, Value, World};

use crate::support::*;

const SOLDIER: &str = r#"
    reads: { "hurt": false },
    uses: { "told": "tropism:orders" },
    states: { "hide": (when: "self.hurt", weight: 10), "idle": () },
"#;

fn go(game: &mut Game, x: f32, is_queued: bool) -> u32 {
    game.order(1, Order { name: "go", values: &[("place", Value::Vector([x, 0.0]))], is_queued, ..Order::default() })
        .unwrap()
}

/// Each with where the bot then was, to the nearest 50.
fn reports(game: &mut Game, ticks: usize) -> Vec<(u32, bool, f32)> {
    let report = |game: &mut Game| {
        game.intent(1)?.order_report().map(|it| (it.number, it.has_succeeded, (game.at(1).x / 50.0).round() * 50.0))
    };
    game.watch(ticks, report).into_iter().flatten().collect()
}

#[test]
fn orders_queue_or_replace_and_are_reported() {
    let mut game = Game::new(SOLDIER);
    go(&mut game, -500.0, false);
    game.run(2);
    let numbers = [go(&mut game, 100.0, false), go(&mut game, 300.0, true)];
    game.world = World::from_snapshot(&game.snapshot()).unwrap();
    assert_eq!(Vec::from_iter(game.why().orders.iter().map(|order| order.number)), numbers);
    assert_eq!(reports(&mut game, 300), [(numbers[0], true, 100.0), (numbers[1], true, 300.0)]);
    assert_eq!(game.state(1), "idle");
}

#[test]
fn a_bot_weighs_an_order_against_its_needs_and_comes_back_to_it() {
    let mut game = Game::new(SOLDIER);
    game.set(1, "hurt", true);
    let number = go(&mut game, 100.0, false);
    assert_eq!(game.stretches(20), "hide 20");
    game.set(1, "hurt", false);
    assert_eq!(reports(&mut game, 120), [(number, true, 100.0)]);
}

#[test]
fn a_wrong_order_is_refused_and_changes_nothing() {
    let mut game = Game::new(SOLDIER);
    let mut refusal = |name, values: &[(&str, Value)]| {
        game.order(1, Order { name, values, ..Order::default() }).unwrap_err().to_string()
    };
    assert!(refusal("hodl", &[]).contains("did you mean `hold`"));
    assert!(refusal("go", &[("place", Value::Number(1.0))]).contains("vector"));
    assert!(refusal("go", &[("place", Value::Vector([f32::NAN, 0.0]))]).contains("finite"));
    assert_eq!(game.stretches(1), "idle 1");
    (0..16).for_each(|_| _ = go(&mut game, 900.0, true));
    assert!(
        game.order(1, Order { name: "hold", is_queued: true, ..Order::default() })
            .unwrap_err()
            .to_string()
            .contains("16")
    );
}

#[test]
fn a_bot_orders_others_and_learns_when_all_are_done() {
    let mut game = Game::new(SOLDIER);
    game.bot(2, [-200.0, 0.0]);
    let leader = game.add_behaviour(&behaviour(
        r#"states: { "muster": (does: "call", weight: 1, then: { "march": "succeeded(call)" }), "march": (until: false) },
        actions: { "call": (takes_time: true, order: (name: "go", tag: "bot"), with: { "place": "self.pos" }) }"#,
    ));
    game.spawn(3, Spawn { behaviour: Some(leader), position: [100.0, 0.0], ..Spawn::default() }).unwrap();
    let marches = game.ticks_when(400, |game| game.state(3) == "march");
    assert!((165..200).contains(&marches[0]), "{}", marches[0]);
    assert!([1, 2].iter().all(|&id| game.at(id).distance(game.at(3)) < 21.0));
}

#[test]
fn a_preset_is_exported_switched_and_saved() {
    let text = r#"params: { "speed": 10 }, presets: { "hard": { "speed": 30 } }, steering: { "go": "(1, 0)" }, motion: Heading(speed: "speed")"#;
    let mut game = Game { world: World::new(1), ..Game::empty("") };
    let bundle = Bundle::read(&Bundle::new(&[behaviour(text)]).unwrap().to_bytes()).unwrap();
    game.behaviour = game.add_behaviour(bundle.behaviours().next().unwrap().1);
    game.bot(1, [0.0; 2]);
    assert!(game.set_preset(Some("hrad")).unwrap_err().to_string().contains("`hard`"));
    game.set_preset(Some("hard")).unwrap();
    game.world = World::from_snapshot(&game.snapshot()).unwrap();
    game.bot(2, [0.0; 2]);
    game.bot(3, [0.0; 2]);
    game.set_bot_param(3, "speed", 20.0).unwrap();
    let speeds = |game: &mut Game| game.watch(1, |game| [1, 2, 3].map(|id| game.velocity(id).x))[0];
    assert_eq!(speeds(&mut game), [30.0, 30.0, 20.0]);
    game.set_preset(None).unwrap();
    assert_eq!(speeds(&mut game), [10.0, 10.0, 20.0]);
}
