//! The kinds of fault that users of game-AI libraries commonly report, each as its scenario.

use glam::Vec2;
use tropism::{Bounds, Spawn};

use crate::layers::scented;
use crate::support::{Game, assert_near, scattered};

fn least_gap(game: &Game) -> f32 {
    let places: Vec<Vec2> = game.entities().map(|entity| entity.position.into()).collect();
    let gaps = places.iter().enumerate().flat_map(|(index, a)| places[..index].iter().map(|b| a.distance(*b)));
    gaps.min_by(f32::total_cmp).unwrap()
}

#[test]
fn overlap_bots_on_one_point_part_the_same_way_each_run() {
    for count in [2, 20] {
        let run = || {
            let mut game = Game::empty(
                r#"senses: { "others": All(tag: "bot", within: 30) }, steering: { "part": Separate(target: "others") }"#,
            );
            (0..count).for_each(|id| game.bot(id, [5.0; 2]));
            game.watch(180, |game| assert_eq!(game.notices(), []));
            (least_gap(&game), game.at(0))
        };
        assert!(run().0 > 25.0, "{count} bots are {} apart", run().0);
        assert_eq!(run(), run());
    }
}

#[test]
fn arrival_chatter_a_bot_stops_stays_stopped_and_keeps_its_heading() {
    for speed in [20, 200, 2000] {
        let mut game = Game::new(&format!(
            r#"steering: {{ "go": Arrive(target: (0, 100)) }}, motion: Velocity(max_speed: {speed})"#
        ));
        game.run(1200);
        let rest = game.at(1);
        assert_near(rest.y, 100.0, 1.5);
        game.watch(60, |game| {
            assert_eq!((game.at(1), game.intent(1).unwrap().heading()), (rest, [0.0, 1.0]), "at {speed}")
        });
    }
}

#[test]
fn tick_rate_paths_agree_within_three_percent_of_their_length() {
    let bodies = [
        r#"steering: { "go": Seek(target: (-900, 500)) }, motion: Force(max_speed: 100, strength: 200, drag: 0.5)"#,
        r#"steering: { "go": Seek(target: (-900, 500)) }, motion: Heading(turn: PerFrame(0.05))"#,
        r#"steering: { "go": Wander() }, motion: Heading(turn: PerFrame(0.15))"#,
        r#"steering: { "go": Meander() }"#,
    ];
    for body in bodies {
        let path = |rate: usize| {
            let mut game = Game::new(body);
            game.dt = 1.0 / rate as f32;
            game.watch(rate * 5, |game| game.at(1))
                .into_iter()
                .skip(rate / 30 - 1)
                .step_by(rate / 30)
                .collect::<Vec<_>>()
        };
        let usual = path(60);
        for rate in [30, 240] {
            let apart = path(rate).iter().zip(&usual).map(|(a, b)| a.distance(*b)).max_by(f32::total_cmp).unwrap();
            assert!(apart < 15.0, "{apart} apart at {rate} Hz: {body}");
        }
    }
}

#[test]
fn timers_follow_time_however_often_a_bot_decides() {
    for ticks in [1, 20, 30] {
        let mut game = Game::new(&format!(
            r#"decide: (every: "{ticks} / 60"), states: {{ "idle": () }}, values: {{ "anger": "ramp(12)" }}, actions: {{ "hit": (cooldown: 1) }}"#
        ));
        assert_eq!(game.ticks_when(360, |game| !game.fired(1).is_empty()), [0, 60, 120, 180, 240, 300]);
        assert_near(game.number("anger"), 0.5, 1e-5);
    }
}

#[test]
fn weights_compare_so_a_flock_keeps_its_spacing_at_any_scale() {
    let spacing = |scale: f32| {
        let mut game = Game::empty(&format!(
            r#"senses: {{ "flock": All(tag: "bot", within: {}) }}, motion: Velocity(max_speed: {}),
               steering: {{ "a": Separate(target: "flock"), "b": Cohere(target: "flock"), "c": Align(target: "flock") }}"#,
            4.0 * scale,
            2.0 * scale
        ));
        let mut random = fastrand::Rng::with_seed(3);
        (0..20).for_each(|id| game.bot(id, scattered(&mut random, 5.0 * scale)));
        game.run(300);
        let nearest = |id: u64| {
            (0..20)
                .filter(|&other| other != id)
                .map(|other| game.at(other).distance(game.at(id)))
                .min_by(f32::total_cmp)
        };
        (0..20).filter_map(nearest).sum::<f32>() / 20.0 / scale
    };
    assert!((1.0..4.0).contains(&spacing(1.0)), "{}", spacing(1.0));
    assert_near(spacing(100.0) / spacing(1.0), 1.0, 0.05);
}

#[test]
fn head_on_both_pick_a_side_and_arrive() {
    let mut game = Game::empty(
        r#"reads: { "goal": Vector }, senses: { "others": All(tag: "bot", within: 150) },
           steering: { "go": Arrive(target: "self.goal"), "avoid": Avoid(target: "others", weight: 2) }"#,
    );
    for (id, x) in [(1, -150.0), (2, 150.0)] {
        let behaviour = Some(game.behaviour);
        game.spawn(id, Spawn { tags: &["bot"], position: [x, 0.0], radius: 10.0, behaviour, ..Spawn::default() })
            .unwrap();
        game.set(id, "goal", [-x, 0.0]);
    }
    game.watch(420, |game| assert!(least_gap(game) > 20.0, "they collide"));
    assert!(game.at(1).distance(Vec2::X * 150.0) < 3.0 && game.at(2).distance(Vec2::X * -150.0) < 3.0);
}

#[test]
fn cornering_with_a_context_ring_a_bot_escapes_along_the_wall() {
    let escape = |combine: &str| {
        let mut game = Game::empty(&format!(
            r#"senses: {{ "threat": Nearest(tag: "threat") }}, combine: {combine},
               steering: {{ "flee": Flee(target: "threat"), "walls": KeepInside(margin: 40, weight: 2, danger: true) }}"#
        ));
        game.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: [600.0; 2] })).unwrap();
        game.bot(1, [80.0; 2]);
        game.thing(2, "threat", [160.0; 2]);
        let gaps = game.watch(420, |game| {
            let (bot, threat) = (game.at(1), game.at(2));
            game.set_motion(2, threat.into(), ((bot - threat).normalize_or_zero() * 60.0).into()).unwrap();
            assert!(bot.cmpgt(Vec2::ZERO).all() || combine == "Sum", "it leaves the bounds at {bot}");
            bot.distance(threat)
        });
        gaps.into_iter().min_by(f32::total_cmp).unwrap()
    };
    assert!(escape("Sum") < 5.0, "a plain sum is meant to be caught");
    assert!(escape("Ring()") > 30.0, "the threat comes within {}", escape("Ring()"));
}

fn hovering(decide: &str) -> Game {
    Game::new(&format!(
        r#"reads: {{ "burning": false }}, decide: ({decide}),
           states: {{ "eat": (weight: "1 + random(-0.05, 0.05)"), "drink": (weight: "1 + random(-0.05, 0.05)"),
                      "run": (when: "self.burning", interrupts: true) }}"#
    ))
}

#[test]
fn dithering_is_held_by_a_margin_or_a_minimum_time_and_an_emergency_still_interrupts() {
    let switches = |game: &mut Game| game.stretches(590).matches(',').count();
    assert!(switches(&mut hovering("")) > 200);
    for (decide, most) in [("margin: 0.11", 0), ("min_time: 2", 4)] {
        let mut game = hovering(decide);
        assert!(switches(&mut game) <= most);
        game.set(1, "burning", true);
        assert_eq!(game.stretches(1), "run 1");
    }
}

#[test]
fn a_target_is_kept_against_an_equal_one_and_dropped_for_a_much_better_one() {
    let mut game = Game::new(r#"senses: { "target": Nearest(tag: "foe", margin: 20) }, facing: "target""#);
    game.thing(5, "foe", [100.0, 0.0]);
    game.advance();
    game.thing(2, "foe", [-100.0, 0.0]);
    for (x, expected) in [(-100.0, 5), (-81.0, 5), (-79.0, 2), (-119.0, 2)] {
        game.place(2, [x, 0.0]);
        game.advance();
        assert_eq!(game.target(1), Some(expected), "with the rival at {x}");
    }
}

#[test]
fn an_input_reaches_the_weight_through_three_values_on_the_same_tick() {
    let mut game = Game::new(
        r#"reads: { "hp": 100 }, values: { "c": "b * 2", "b": "a + count(near('bot'))", "a": "1 - self.hp / 100" },
           states: { "fight": (), "flee": (weight: "c") }"#,
    );
    assert_eq!(game.stretches(2), "fight 2");
    game.set(1, "hp", 10.0);
    assert_eq!(game.stretches(1), "flee 1");
}

#[test]
fn factor_count_balanced_factors_score_alike_and_zero_still_vetoes() {
    let game = Game::new(
        r#"states: {
            "two": (weight: Balanced({ "a": 0.8, "b": 0.8 })),
            "six": (weight: Balanced({ "a": 0.8, "b": 0.8, "c": 0.8, "d": 0.8, "e": 0.8, "f": 0.8 })),
            "vetoed": (weight: Balanced({ "a": 9, "b": 0 })),
        }"#,
    );
    for (state, expected) in game.why().decision.unwrap().states.iter().zip([0.8, 0.8, 0.0]) {
        assert_near(state.weight, expected, 1e-6);
    }
}

#[test]
fn pooling_the_peak_of_a_spreading_layer_stays_at_a_source_near_a_corner() {
    let mut game =
        scented(r#"Layer(cell: 10, spread: 300, half_distance: 200, half_life: 20, marks: { "me": Paint() })"#);
    game.run(600);
    let grid = game.layers().next().unwrap().grid;
    let source = grid.columns as usize + 1;
    assert!(
        grid.values
            .iter()
            .enumerate()
            .all(|(cell, &value)| value > 0.0 && (cell == source || value < grid.values[source]))
    );
}
