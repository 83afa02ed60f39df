//! The spatial indexes against looking at everything.

use fastrand::Rng;
use glam::Vec2;
use tropism::{NoticeKind, Value};

use crate::support::{DT, Game, scattered};

const SEEKER: &str = r#"
    reads: { "ripe": false },
    params: { "range": 1 },
    senses: {
        "target": Nearest(tag: "food"),
        "ripe": Nearest(tag: "food", where: "it.ripe"),
        "few": Nearest(tag: "food", within: "range", keep: 5),
        "all": All(tag: "food", within: "range"),
    },
    actions: { "report": (with: {
        "nearest": "target", "ripe": "ripe", "count": "count(all)", "furthest": "max(food in few: food.distance)",
    }) },
"#;

/// Even, clumped, on a lattice with many ties, in a line, and with strays.
fn layout(kind: u64, random: &mut Rng) -> [f32; 2] {
    let [x, y] = scattered(random, 1000.0);
    match kind {
        0 => [x, y],
        1 => [x / 100.0 + 5000.0 * f32::from(random.u8(..3)), y / 100.0],
        2 => [(x / 50.0).round() * 50.0, (y / 50.0).round() * 50.0],
        3 => [x, 7.0],
        _ if random.u8(..40) == 0 => [x * 2e6, 1e9],
        _ => [x, y],
    }
}

#[test]
fn searches_find_what_looking_at_everything_finds() {
    for seed in 0..40 {
        let (mut random, mut game) = (Rng::with_seed(seed), Game::empty(SEEKER));
        let mut foods = Vec::new();
        for id in 100..100 + random.u64(1..600) {
            let (position, is_ripe) = (layout(seed % 5, &mut random), random.u8(..50) == 0);
            game.thing(id, "food", position);
            game.set(id, "ripe", is_ripe);
            foods.push((id, Vec2::from(position), is_ripe));
        }
        let ranges: Vec<f32> = (0..30).map(|_| [0.5, 50.0, 64.0, 333.0, 2e9][random.usize(..5)]).collect();
        for (id, &range) in (0..).zip(&ranges) {
            game.bot(id, if id % 3 == 0 { scattered(&mut random, 9000.0) } else { layout(seed % 5, &mut random) });
            game.set_bot_param(id, "range", range).unwrap();
        }
        game.step(DT).unwrap();
        for (id, range) in (0..).zip(ranges) {
            let from = game.at(id);
            let squared = |food: &(u64, Vec2, bool)| food.1.distance_squared(from);
            foods.sort_by(|a, b| squared(a).total_cmp(&squared(b)).then(a.0.cmp(&b.0)));
            let report = game.intent(id).unwrap().actions().next().unwrap();
            let distance = |value: Value| value.entity().map(|other| game.at(other).distance(from));
            let in_range: Vec<_> = foods.iter().filter(|food| squared(food) < range * range).collect();
            assert_eq!(report.get("nearest"), Value::Entity(foods[0].0), "seed {seed}");
            assert_eq!(
                distance(report.get("ripe")),
                foods.iter().find(|food| food.2).map(|food| food.1.distance(from))
            );
            assert_eq!(report.get("count"), Value::Number(in_range.len() as f32), "seed {seed}");
            assert_eq!(
                report.get("furthest").number(),
                in_range.iter().take(5).next_back().map(|food| food.1.distance(from))
            );
        }
    }
}

#[test]
fn an_unbounded_nearest_among_fifty_thousand_stays_within_budget() {
    let (mut random, mut game) = (Rng::with_seed(1), Game::new(SEEKER));
    for id in 2..50_000 {
        game.thing(id, "food", scattered(&mut random, 10_000.0));
        game.set(id, "ripe", id % 100 == 0);
    }
    game.thing(60_000, "food", [1e9, 1e9]);
    game.thing(60_001, "food", [0.001, 0.0]);
    game.step(DT).unwrap();
    assert_eq!(game.target(1), Some(60_001));
    assert_eq!(game.notices(), []);
}

#[test]
fn too_many_candidates_are_cut_off_the_same_way_whoever_else_is_there_and_reported() {
    let pairs =
        r#"actions: { "report": (with: { "pairs": "sum(a in near('food'): count(b in near('food', 5000, a)))" }) }"#;
    let counted = |others: u64| {
        let (mut random, mut game) = (Rng::with_seed(1), Game::new(pairs));
        (100..1100).for_each(|id| game.thing(id, "food", scattered(&mut random, 100.0)));
        (2..2 + others).for_each(|id| game.bot(id, [0.0; 2]));
        game.step(DT).unwrap();
        let notice = &game.notices()[0];
        assert_eq!((notice.bot, notice.kind, &*notice.subject), (Some(1), NoticeKind::OverBudget, "action `report`"));
        game.intent(1).unwrap().actions().next().unwrap().get("pairs").number().unwrap()
    };
    assert!((200_000.0..300_000.0).contains(&counted(0)));
    assert_eq!(counted(0), counted(3));
}

#[test]
fn strays_change_nothing_for_a_crowd_and_find_each_other() {
    let summing = r#"senses: { "all": All(tag: "bot", within: 10), "target": Nearest(from: "all", where: "it.pos.x > self.pos.x") },
        values: { "pull": "sum(bot in all: bot.offset / 3)" },
        actions: { "report": (with: { "pull": "pull", "count": "count(all)", "next": "target" }) }"#;
    let reports = |game: &Game, id| {
        let action = game.intent(id).unwrap().actions().next().unwrap();
        Vec::from_iter(action.payload().map(|(_, value)| value))
    };
    // From just outside the crowd to where numbers are far apart.
    for far in [130.0, 190.0, 260.0, 330.0, 1e4, 1e9] {
        let (mut crowd, mut both, random) = (Game::empty(summing), Game::empty(summing), &mut Rng::with_seed(1));
        for id in 0..500 {
            let position = scattered(random, 200.0);
            [&mut crowd, &mut both].into_iter().for_each(|game| game.bot(id, position));
        }
        [[far, 0.0], [far, 4.0], [0.0, -1e8]].into_iter().zip(500..).for_each(|(position, id)| both.bot(id, position));
        [&mut crowd, &mut both].into_iter().for_each(|game| game.step(DT).unwrap());
        for id in 0..500 {
            assert_eq!(reports(&both, id), reports(&crowd, id), "bot {id} with strays at {far}");
            let count = (0..500).filter(|&other| other != id && both.at(other).distance(both.at(id)) < 10.0).count();
            assert_eq!(reports(&both, id)[1], Value::Number(count as f32));
        }
        assert_eq!([500, 501, 502].map(|id| reports(&both, id)[1].number()), [Some(1.0), Some(1.0), Some(0.0)]);
    }
}

/// A stray further off than any table reaches changes how the rest are looked up.
#[test]
fn huddles_spread_thinly_sum_their_neighbours_in_the_same_order_however_they_are_indexed() {
    let summing = r#"senses: { "all": All(tag: "bot", within: 10) },
        actions: { "report": (with: { "pull": "sum(bot in all: bot.offset / 3)", "count": "count(all)" }) }"#;
    let (mut thin, mut both, random) = (Game::empty(summing), Game::empty(summing), &mut Rng::with_seed(1));
    for first in (0..60).step_by(10) {
        let middle = Vec2::from(scattered(random, 4000.0)) - 2000.0;
        for id in first..first + 10 {
            let position = (middle + Vec2::from(scattered(random, 16.0))).into();
            [&mut thin, &mut both].into_iter().for_each(|game| game.bot(id, position));
        }
    }
    both.bot(60, [0.0, 1e9]);
    [&mut thin, &mut both].into_iter().for_each(|game| game.step(DT).unwrap());
    for id in 0..60 {
        let count = (0..60).filter(|&other| other != id && thin.at(other).distance(thin.at(id)) < 10.0).count();
        assert_eq!(thin.intent(id).unwrap().actions().next().unwrap().get("count"), Value::Number(count as f32));
        assert_eq!(thin.intent(id).unwrap().hash(), both.intent(id).unwrap().hash(), "bot {id}");
    }
}
