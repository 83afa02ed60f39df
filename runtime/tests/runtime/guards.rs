//! What a false condition spares, and that sparing it changes nothing.

use fastrand::Rng;
use tropism::{NoticeKind, Value};

use crate::support::{DT, Game, behaviour, scattered};

/// 40 bots, of which every tenth is `keen`, among 600 others.
fn crowd(body: &str) -> Game {
    let mut game = Game::empty(&format!(r#"reads: {{ "keen": false }}, {body}"#));
    let random = &mut Rng::with_seed(1);
    (100..700).for_each(|id| game.thing(id, "food", scattered(random, 100.0)));
    for id in 0..40 {
        game.bot(id, scattered(random, 100.0));
        game.set(id, "keen", id % 10 == 0);
    }
    game
}

/// Each place where a formula can be ruled out. `$` is a number.
const PLACES: [&str; 11] = [
    r#"steering: { "go": Push(vector: "($, 0)", when: "self.keen") }"#,
    r#"steering: { "go": "if self.keen then ($, 0) else (0, 1)" }"#,
    r#"steering: { "go": "if not self.keen then (0, 1) else ($, 0)" }"#,
    r#"steering: { "go": "((if not self.keen then 1) ?? $, 0)" }"#,
    r#"steering: { "go": Travel(target: "($, 0)", when: "self.keen") }"#,
    r#"memory: { "kept": (when: "self.keen", set: "$") }"#,
    r#"actions: { "act": (when: "self.keen", with: { "size": "$" }) }"#,
    r#"actions: { "act": (when: ["self.keen", "$ > 1"]) }"#,
    r#"states: { "rest": (), "hunt": (when: "self.keen", weight: "$") }"#,
    r#"states: { "rest": (), "hunt": (when: "self.keen and $ > 1") }"#,
    r#"layers: { "trail": Layer(cell: 10, marks: { "mark": Paint(when: "self.keen", value: "$") }) }"#,
];

#[test]
fn a_search_is_made_only_for_the_bots_that_have_a_use_for_it() {
    // Whoever works this out goes over the budget, and the game is told.
    let vast = "sum(a in near('food'): count(b in near('food', 500, a) where b != a))";
    for place in PLACES {
        for (values, number) in [(String::new(), vast), (format!(r#"values: {{ "vast": "{vast}" }},"#), "vast")] {
            let mut game = crowd(&format!("{values} {}", place.replace('$', number)));
            game.step(DT).unwrap();
            let over = game.notices().iter().filter(|notice| notice.kind == NoticeKind::OverBudget);
            let mut bots = Vec::from_iter(over.filter_map(|notice| notice.bot));
            bots.dedup();
            assert_eq!(bots, [0, 10, 20, 30], "{values} {place}");
        }
    }
}

#[test]
fn a_sense_chooses_only_for_the_bots_that_read_it() {
    let defined = r#"senses: { "target": Nearest(tag: "food") }, values: { "gap": "target.distance" },"#;
    for (place, number) in PLACES.into_iter().flat_map(|place| [(place, "target.distance"), (place, "gap")]) {
        let mut game = crowd(&format!("{defined} {}", place.replace('$', number)));
        game.step(DT).unwrap();
        assert!((0..40).all(|id| game.target(id).is_some() == (id % 10 == 0)), "{place} with {number}");
    }
}

#[test]
fn a_condition_may_itself_search_and_read_the_senses_that_it_guards() {
    let mut game = crowd(
        r#"senses: { "target": Nearest(tag: "food"), "mate": Nearest(tag: "bot") },
           steering: {
               "eat": Seek(target: "target", when: ["count(near('bot', 15)) > 2", "mate.distance > 4", "target.distance > 1"]),
               "meet": Seek(target: "mate", when: ["self.keen", "target.distance < 1"]),
           }"#,
    );
    let places = Vec::from_iter(game.entities().map(|entity| (entity.id, glam::Vec2::from(entity.position))));
    game.step(DT).unwrap();
    let mut moving = 0;
    for &(id, at) in places.iter().filter(|(id, _)| *id < 100) {
        let gaps = |ids: std::ops::Range<u64>| {
            Vec::from_iter(places.iter().filter(|it| ids.contains(&it.0) && it.0 != id).map(|it| it.1.distance(at)))
        };
        let is_within = |ids, range: f32| gaps(ids).iter().any(|&gap| gap <= range);
        let eats = gaps(0..40).iter().filter(|&&gap| gap < 15.0).count() > 2
            && !is_within(0..40, 4.0)
            && !is_within(100..700, 1.0);
        let meets = id % 10 == 0 && is_within(100..700, 1.0);
        assert_eq!(game.velocity(id) != glam::Vec2::ZERO, eats || meets, "bot {id}");
        moving += usize::from(eats);
    }
    assert!((3..37).contains(&moving), "{moving}");
}

#[test]
fn a_held_choice_keeps_its_time_under_a_false_condition() {
    let mut game = Game::new(
        r#"senses: { "held": Nearest(tag: "food", every: 10, stagger: false), "target": Nearest(tag: "food", where: "it != held") },
           steering: { "go": Seek(target: "target", when: "time > 1") }"#,
    );
    game.thing(2, "food", [10.0, 0.0]);
    game.thing(3, "food", [-20.0, 0.0]);
    game.run(1);
    game.place(2, [30.0, 0.0]);
    game.run(70);
    assert_eq!((game.intent(1).unwrap().target("held"), game.target(1)), (Value::Entity(2), Some(3)));
}

#[test]
fn an_explanation_shows_what_a_spared_sense_would_give() {
    let game = crowd(
        r#"senses: { "target": Nearest(tag: "food") }, steering: { "go": Seek(target: "target", when: "self.keen") }"#,
    );
    for (id, is_read) in [(0, true), (1, false)] {
        let why = game.explain(id, DT).unwrap();
        assert_eq!((why.senses[0].is_active, why.senses[0].held.len()), (is_read, 1));
    }
}

#[test]
fn what_a_spared_sense_last_held_is_not_blamed() {
    let mut game = Game::new(
        r#"senses: { "target": Nearest(tag: "food") },
           values: { "closeness": "1 / target.distance" },
           steering: { "go": Push(vector: "(closeness, 0)", when: "time < 0.01") }, motion: Still()"#,
    );
    game.thing(2, "food", [10.0, 0.0]);
    game.run(1);
    game.place(2, [0.0, 0.0]);
    game.run(1);
    assert_eq!(game.notices(), []);
}

#[test]
fn one_bot_that_is_muted_or_not_finite_changes_nothing_for_the_others() {
    let body = r#"params: { "share": 1 },
        senses: { "target": Best(tag: "food", within: 20, score: "it.distance / share") },
        steering: { "eat": Seek(target: "target"), "part": "sum(bot in near('bot', 30): bot.offset / share)" }"#;
    let (mut plain, mut muted, mut faulty) = (crowd(body), crowd(body), crowd(body));
    muted.set_muted(7, "eat", true).unwrap();
    faulty.set_bot_param(7, "share", 0.0).unwrap();
    [&mut plain, &mut muted, &mut faulty].into_iter().for_each(|game| game.step(DT).unwrap());
    for id in 0..40 {
        assert_eq!([&muted, &faulty].map(|game| game.velocity(id) == plain.velocity(id)), [id != 7; 2]);
    }
    assert!(faulty.notices().iter().map(|notice| (notice.bot, notice.kind)).eq([(Some(7), NoticeKind::NonFinite); 2]));
}

#[test]
fn behaviours_that_differ_only_in_params_each_explain_their_own_lines() {
    let text = |speed: &str| {
        format!(
            r#"params: {{ "speed": {speed} }}, presets: {{ "fast": {{ "speed": {speed}0 }} }}, values: {{ "pace": "speed * 2" }}"#
        )
    };
    let twins = [behaviour(&text("1")), behaviour(&text("\n\n3"))];
    let mut game = Game::empty("");
    for (id, twin) in (1..).zip(&twins) {
        game.behaviour = game.add_behaviour(twin);
        game.bot(id, [0.0; 2]);
    }
    game.set_preset(Some("fast")).unwrap();
    let paces = [1, 2].map(|id| game.explain(id, DT).unwrap().values.remove(0));
    assert_eq!(paces.map(|pace| (pace.value, pace.place.line)), [(Value::Number(20.0), 1), (Value::Number(60.0), 5)]);
}
