use fastrand::Rng;
use tropism::{Bounds, Error, Event, Spawn, Value, Wall, World};

use crate::determinism::busy;
use crate::support::Game;

#[test]
fn a_step_of_no_time_changes_and_fires_nothing() {
    let mut game = Game::new(
        r#"memory: { "steps": (start: 0, set: "steps + 1") }, actions: { "act": () }, steering: { "go": Wander() }"#,
    );
    game.advance();
    let velocity = game.velocity(1);
    game.step(0.0).unwrap();
    assert_eq!((game.fired(1).len(), game.tick(), game.velocity(1), game.number("steps")), (0, 1, velocity, 2.0));
}

#[test]
fn bad_input_is_refused_by_name_and_changes_nothing() {
    let mut game = Game::new(r#"params: { "speed": 1 }"#);
    game.thing(2, "rock", [0.0; 2]);
    let (hp, behaviour) = (game.attribute("hp"), game.behaviour);
    let before = game.snapshot();
    let refusals = [
        (game.step(-1.0), "dt must be finite and not negative, but is -1"),
        (game.step(f32::NAN), "dt must be finite and not negative, but is NaN"),
        (game.spawn(1, Spawn::default()), "there is already an entity 1"),
        (game.spawn(3, Spawn { radius: -2.0, ..Spawn::default() }), "a radius must not be negative, but is -2"),
        (game.despawn(9), "there is no entity 9"),
        (game.set_motion(1, [5.0, 0.0], [f32::INFINITY, 0.0]), "a velocity must be finite, but has inf"),
        (game.set_attribute(1, hp, f32::NAN), "`hp` must be finite, but has NaN"),
        (game.set_param(behaviour, "sped", 1.0), "there is no param called `sped`; did you mean `speed`?"),
        (game.set_bot_param(2, "speed", 1.0), "entity 2 has no behaviour"),
        (
            game.set_bounds(Some(Bounds::Box { min: [1.0; 2], max: [0.0; 2] })),
            "the width of the bounds must not be negative, but is -1",
        ),
    ];
    for (result, message) in refusals {
        assert_eq!(result.unwrap_err().to_string(), message);
    }
    assert!(game.snapshot() == before);
    assert_eq!(
        World::new(0).spawn(1, Spawn { behaviour: Some(behaviour), ..Spawn::default() }),
        Err(Error::ForeignHandle)
    );
}

#[test]
fn attributes_and_globals_are_typed_and_fall_back_to_their_defaults() {
    let mut game = Game::new(
        r#"reads: { "hp": 100, "boss": Entity }, globals: { "wind": (1, 0) },
           values: { "own": "self.hp", "bosses": "self.boss.hp", "gust": "wind" }"#,
    );
    let values = |game: &Game| ["own", "bosses", "gust"].map(|name| game.value(name).to_string()).join(" ");
    assert_eq!(values(&game), "100 nothing (1, 0)");
    game.set(1, "hp", 5.0);
    game.set(1, "boss", Value::Entity(2));
    game.thing(2, "boss", [0.0; 2]);
    game.set_global("wind", [0.0, 3.0]).unwrap();
    assert_eq!(values(&game), "5 100 (0, 3)");
    game.set(1, "hp", [1.0, 1.0]);
    game.despawn(2).unwrap();
    game.advance();
    game.thing(2, "boss", [0.0; 2]);
    assert_eq!(values(&game), "100 nothing (0, 3)");
}

#[test]
fn an_id_that_is_used_again_inherits_nothing() {
    let mut game = Game::new(
        r#"reads: { "hp": 1 }, params: { "p": 1 }, memory: { "m": (start: 0, set: "m + self.hp * p + age") }"#,
    );
    game.set(1, "hp", 9.0);
    game.set_bot_param(1, "p", 9.0).unwrap();
    game.run(3);
    game.despawn(1).unwrap();
    game.advance();
    game.bot(1, [0.0; 2]);
    assert_eq!(game.number("m"), 1.0);
}

#[test]
fn extreme_but_finite_input_never_panics_or_reaches_an_intent() {
    let (mut game, mut random) = (busy(20, 1), Rng::with_seed(1));
    for _ in 0..400 {
        let mut number = || [0.0, 1e-40, 1.0, -77.0, 1e9, -1e20, f32::MAX, f32::MIN][random.usize(..8)];
        let ([a, b], size) = ([[number(), number()], [number(), number()]], number().abs());
        let id = random.u64(1..=20);
        match random.u8(..6) {
            0 => game.set_walls(&[Wall { from: a, to: b, radius: size }]).unwrap(),
            1 => _ = game.set_bounds(Some(Bounds::Circle { center: a, radius: size })),
            2 => game.emit(Event { name: "cry".into(), position: a, range: size, ..Event::default() }).unwrap(),
            3 => game.set(id, "route", Value::Path(vec![a, b])),
            4 => game.set_radius(id, size).unwrap(),
            _ => game.set_motion(id, a, b).unwrap(),
        }
        game.explain(id, 0.01).unwrap();
        game.step([1e-9, 0.016, 0.016, 3.0, 1e4][random.usize(..5)]).unwrap();
        for intent in game.intents() {
            let vectors =
                [intent.heading(), intent.velocity(), intent.facing(), intent.destination().unwrap_or_default()];
            assert!(vectors.as_flattened().iter().all(|part| part.is_finite()), "{intent:?}");
        }
    }
    World::from_snapshot(&game.snapshot()).unwrap();
}
