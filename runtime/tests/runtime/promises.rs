//! Terms and timers do what their one-line meanings say, at any rate of steps and with any kind of motion.

use glam::Vec2;
use tropism::{NoticeKind, Value};

use crate::support::{Game, assert_near};

const RATES: [f32; 5] = [20.0, 30.0, 60.0, 144.0, 240.0];
const MOTIONS: [&str; 5] = [
    "Velocity(max_speed: 100)",
    "Velocity(max_speed: 100, acceleration: 80)",
    "Heading(speed: 100)",
    "Force(max_speed: 100, strength: 200)",
    "Force(max_speed: 100, strength: 300, drag: 2)",
];

/// Bot 1 is at the origin, and `it` is thing 2.
fn each_game(term: &str, place: [f32; 2], velocity: [f32; 2], mut check: impl FnMut(&mut Game, usize, String)) {
    for (motion, rate) in MOTIONS.into_iter().flat_map(|motion| RATES.map(|rate| (motion, rate))) {
        let senses = r#"senses: { "mark": Nearest(tag: "mark"), "rocks": All(tag: "rock") }"#;
        let mut game = Game::new(&format!(r#"{senses}, steering: {{ "it": {term} }}, motion: {motion}"#));
        game.dt = 1.0 / rate;
        game.thing(2, "mark", place);
        game.thing(3, "rock", [300.0, 100.0]);
        game.set_motion(2, place, velocity).unwrap();
        check(&mut game, rate as usize, format!("{term} with {motion} at {rate} Hz"));
    }
}

#[test]
fn a_term_that_goes_to_a_place_comes_to_rest_there() {
    for (term, place, within) in [
        (r#"Arrive(target: "mark")"#, [300.0, 0.0], 3.0),
        (r#"Travel(target: "mark")"#, [300.0, 0.0], 3.0),
        (r#"FollowPath(path: "path((0, 0), (100, 100), mark)", repeat: false)"#, [300.0, 0.0], 6.0),
        (r#"FollowLeader(target: "mark")"#, [260.0, 0.0], 3.0),
        (r#"Interpose(target: "mark", protect: (300, 200))"#, [300.0, 100.0], 3.0),
        (r#"Hide(from: "mark", behind: "rocks", gap: 20)"#, [300.0, 120.0], 3.0),
    ] {
        each_game(term, [300.0, 0.0], [0.0; 2], |game, second, case| {
            game.run(15 * second);
            assert!(
                game.at(1).distance(place.into()) < within && game.velocity(1).length() < 0.5,
                "{case}: {} at {}",
                game.at(1),
                game.velocity(1)
            );
        });
    }
}

#[test]
fn a_pursuer_never_turns_its_back_and_catches_what_is_half_as_fast() {
    let pursue = r#"Pursue(target: "mark")"#;
    each_game(pursue, [400.0, 0.0], [-180.0, 0.0], |game, _, case| {
        while game.at(2).x > game.at(1).x {
            assert!(game.why().steering.result[0] > 0.0, "{case}");
            game.advance();
        }
    });
    each_game(pursue, [100.0, 0.0], [30.0, 40.0], |game, second, case| {
        assert!(
            game.watch(10 * second, |game| game.at(1).distance(game.at(2))).into_iter().any(|gap| gap < 5.0),
            "{case}"
        );
    });
}

#[test]
fn a_cooldown_and_a_timed_state_keep_their_pace_with_no_burst_after_a_pause() {
    for rate in RATES {
        let ticks = (21.0 * rate) as usize;
        let game = |body: &str| Game { dt: 1.0 / rate, ..Game::new(body) };
        let fired = |body: &str| game(body).ticks_when(ticks, |game| !game.fired(1).is_empty()).len() as f32;
        assert_near(fired(r#"actions: { "fire": (cooldown: 0.07) }"#), 300.0, 2.0);
        assert_near(fired(r#"actions: { "fire": (cooldown: 0.07, when: "time >= 14") }"#), 100.0, 2.0);
        let mut cycle =
            game(r#"states: { "in": (weight: 1, lasts: 0.07, then: "out"), "out": (lasts: 0.14, then: "in") }"#);
        assert_near(cycle.stretches(ticks).matches("in").count() as f32, 100.0, 1.5);
    }
}

#[test]
fn the_strongest_term_gives_the_destination_and_a_fleeing_bot_has_one() {
    let destination = |terms: &str| Game::new(&format!("steering: {{ {terms} }}")).why().destination.map(Vec2::from);
    let (main, nudge) =
        (r#""main": Seek(target: (9, 0), weight: 10)"#, r#""nudge": Seek(target: (0, 9), weight: 0.01)"#);
    assert_eq!(destination(&format!("{main}, {nudge}")), Some(Vec2::new(9.0, 0.0)));
    assert_eq!(
        destination(&format!(r#""run": Flee(target: (5, 0)), {nudge}"#)).map(Vec2::normalize),
        Some(Vec2::NEG_X)
    );
}

#[test]
fn a_formula_means_the_same_inline_under_a_name_and_in_a_function() {
    let uses = [
        "$ > 0",
        "$ != 3",
        "$ ?? 7",
        "exists($)",
        "min($, 5)",
        "min(1, 2, $)",
        "1 / $",
        "($, 4).y",
        "slope($)",
        "sum(n in numbers(0, 1, 2): $)",
    ];
    for (piece, usage) in ["(1 / self.z)", "log(self.z)", "(self.z / self.z)", "((self.z + 1e30) * 1e30)"]
        .into_iter()
        .flat_map(|it| uses.map(|usage| (it, usage)))
    {
        let results = [piece, "named", "called(0)"].map(|spelling| {
            let mut game = Game::new(&format!(
                r#"reads: {{ "z": 0 }}, curves: {{ "slope": [(0, 0), (1, 1)] }}, functions: {{ "called(a)": "{piece}" }},
                   values: {{ "named": "{piece}" }}, actions: {{ "tell": (with: {{ "it": "{}" }}) }}"#,
                usage.replace('$', spelling)
            ));
            game.advance();
            (game.intent(1).unwrap().actions().next().unwrap().get("it"), game.notices().iter().any(|it| it.kind == NoticeKind::NonFinite))
        });
        assert!(results.iter().all(|result| *result == results[1] && result.1), "{usage} of {piece}: {results:?}");
    }
}

#[test]
fn a_division_that_is_guarded_gets_no_notice() {
    let mut game = Game::new(
        r#"reads: { "z": 0 }, steering: { "go": Push(vector: "(1 / self.z, 0)", when: "self.z != 0") },
           actions: { "a": (when: "self.z != 0 and 1 / self.z > 0"), "b": (when: ["self.z != 0", "1 / self.z > 0"]),
                      "c": (with: { "it": "if self.z != 0 then min(1 / self.z, 1) else 2" }) }"#,
    );
    game.advance();
    assert_eq!(
        (game.notices(), game.intent(1).unwrap().actions().next().unwrap().get("it")),
        (&[][..], Value::Number(2.0))
    );
}

#[test]
fn a_refusal_that_comes_late_gets_a_notice() {
    let mut game = Game::new(r#"actions: { "jump": (cooldown: 1) }"#);
    game.run(2);
    game.refuse(1, "jump").unwrap();
    game.advance();
    assert_eq!((game.notices()[0].kind, game.fired(1).len()), (NoticeKind::LateRefusal, 0));
}

#[test]
fn a_pile_is_cut_short_with_a_notice_and_one_bot_still_counts_them_all() {
    let counter =
        r#"senses: { "all": All(tag: "bot", within: 50) }, actions: { "tell": (with: { "it": "count(all)" }) }"#;
    let mut game = Game::empty(counter);
    (1..=8192).for_each(|id| game.bot(id, [0.0; 2]));
    let behaviour = Some(game.add_behaviour(&crate::support::behaviour(&counter.replace("tell", "watch"))));
    game.spawn(0, tropism::Spawn { behaviour, ..Default::default() }).unwrap();
    let foretold = game.explain(1, game.dt).unwrap();
    game.advance();
    let counted = |id| game.intent(id).unwrap().actions().next().unwrap().get("it");
    assert_eq!([0, 1, 8192].map(counted), [8192.0, 2048.0, 2048.0].map(Value::Number));
    assert_eq!(game.notices().iter().filter(|it| it.kind == NoticeKind::OverBudget).count(), 8192);
    assert!(foretold.notices.iter().any(|it| it.kind == NoticeKind::OverBudget));
}

#[cfg(target_arch = "x86_64")]
#[test]
#[allow(unsafe_code)]
fn a_thread_that_rounds_in_another_way_gets_a_notice() {
    const USUAL: u32 = 0x1F80;
    // SAFETY: only this test's thread is changed, and what the step works out meanwhile is thrown away.
    let set = |control: u32| unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &control) };
    for mode in 0..4 {
        let mut game = Game::new("");
        set(USUAL | mode << 13);
        let stepped = game.world.step(0.5);
        set(USUAL);
        assert_eq!(
            stepped.map(|()| game.notices().iter().any(|it| it.kind == NoticeKind::RoundingMode)),
            Ok(mode != 0)
        );
    }
}

#[test]
fn the_deepest_formula_that_loads_fits_in_the_stack_that_the_manual_asks_for() {
    let nest = |depth: usize, core: &str| format!("{}{core}{}", "abs(".repeat(depth), ")".repeat(depth));
    let load = move |depth| {
        let (inner, outer) = (nest(depth, "self.speed"), nest(depth, "inner(1)"));
        crate::support::try_behaviour(&format!(
            r#"functions: {{ "inner(a)": "{inner}" }}, steering: {{ "it": "({outer}, 0)" }}"#
        ))
    };
    let loaded = std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(move || (40..120).filter(|&depth| load(depth).is_ok()).count());
    assert!((1..80).contains(&loaded.unwrap().join().unwrap()));
}
