use tropism::{Bounds, NoticeKind, Value};

use crate::support::{Game, assert_near};

/// For a bot at the origin, with foes at (3, 4) and (0, 10).
#[track_caller]
fn value_of(formula: &str) -> String {
    let mut game = Game::new(&format!(
        r#"reads: {{ "hp": 100, "home": Vector }},
           params: {{ "two": 2, "on": true }},
           curves: {{ "hill": [(0, 0), (10, 1), (20, 0)], "bell": Bell(5, 2), "s": Logistic(5, 2),
                      "line": Linear(10, 0), "power": Power(2, 0, 4), "step": Step(3) }},
           functions: {{ "twice(x)": "x * two" }},
           fields: {{ "danger": {{ "foes": Around(target: "foes", curve: [(0, 1), (10, 0)]), "base": 1 }} }},
           senses: {{ "foes": All(tag: "foe"), "foe": Nearest(from: "foes"), "ghost": Nearest(tag: "ghost"), "ghosts": All(tag: "ghost") }},
           values: {{ "it_is": "{formula}" }}"#
    ));
    game.thing(2, "foe", [3.0, 4.0]);
    game.thing(3, "foe", [0.0, 10.0]);
    game.set(2, "hp", 30.0);
    game.set_bounds(Some(Bounds::Box { min: [-20.0, -30.0], max: [40.0, 50.0] })).unwrap();
    game.value("it_is").to_string()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (formula, expected) in cases {
        assert_eq!(value_of(formula), *expected, "{formula}");
    }
}

#[test]
fn operators_bind_as_in_school() {
    check(&[
        ("1 + two * 3 ^ two", "19"),
        ("-two ^ 2", "-4"),
        ("two ^ 3 ^ 2", "512"),
        ("-7 % 3", "2"),
        ("not 1 > two and on", "true"),
        ("let a = 3; if a > two then a else 0", "3"),
        ("(1, 2) * two + (1, 0)", "(3, 4)"),
        ("twice(foe.distance)", "10"),
    ]);
}

#[test]
fn nothing_spreads_until_a_fallback_and_compares_as_false() {
    check(&[
        ("ghost.distance * 2", "nothing"),
        ("ghost.distance * 2 ?? 5", "5"),
        ("ghost.distance < 5 or ghost.distance >= 5", "false"),
        ("ghost == nothing and foe != nothing", "true"),
        ("exists(self.home)", "false"),
        ("if two > 3 then 1", "nothing"),
        ("(sum(g in ghosts: g.hp), count(ghosts))", "(0, 0)"),
        ("mean(g in ghosts: g.hp) ?? min(g in ghosts: g.hp)", "nothing"),
        ("all(g in ghosts: g.hp > 0) and not any(ghosts)", "true"),
    ]);
}

#[test]
fn aggregates_filter_and_nest() {
    check(&[
        ("sum(f in foes: f.hp)", "130"),
        ("mean(f in foes: f.pos)", "(1.5, 7)"),
        ("count(f in foes where f.hp < 50)", "1"),
        ("product(f in foes: f.distance)", "50"),
        ("max(a in foes: max(b in foes: distance(a, b)))", "6.71"),
        ("min(s in slices(path(self, (0, 20)), 4): min(f in foes: distance(s, f)))", "0"),
        ("sum(n in numbers(1, 4, 4): n)", "10"),
    ]);
}

#[test]
fn a_curve_of_plain_numbers_gives_the_same_bits_as_one_made_from_params() {
    let points = [(-3.0, 0.7), (0.1, -2.3), (0.1, 5.0), (7.7, 1.9), (11.0, 1.9), (30.5, -8.0)];
    for count in 2..=points.len() {
        let curve = |write: fn(&(f32, f32)) -> String| points[..count].iter().map(write).collect::<Vec<_>>().join(",");
        let (plain, tuned) = (curve(|(x, y)| format!("({x}, {y})")), curve(|(x, y)| format!(r#"({x}, "{y} * one")"#)));
        let mut game = Game::empty(&format!(
            r#"params: {{ "one": 1 }}, curves: {{ "plain": [{plain}], "tuned": [{tuned}] }},
               steering: {{ "both": "(plain(self.pos.x), tuned(self.pos.x))" }}, motion: Velocity(max_speed: 1e6)"#
        ));
        let places = (0..100).map(|step| step as f32 * 0.43 - 6.0).chain(points.map(|point| point.0));
        (1..).zip(places).for_each(|(id, x)| game.bot(id, [x, 0.0]));
        game.run(1);
        for [plain, tuned] in game.intents().map(|intent| intent.velocity()) {
            assert!(plain == tuned && plain != 0.0, "{plain} and {tuned} with {count} points");
        }
    }
}

#[test]
fn curves_and_fields_are_called_like_functions() {
    check(&[
        ("(hill(5), hill(15))", "(0.5, 0.5)"),
        ("(hill(-1), hill(99))", "(0, 0)"),
        ("(bell(5), bell(7))", "(1, 0.5)"),
        ("(s(5), s(6))", "(0.5, 0.953)"),
        ("(line(2), power(2))", "(0.8, 0.25)"),
        ("(step(2.9), step(3))", "(0, 1)"),
        ("danger(self)", "1.5"),
    ]);
}

#[test]
fn geometry() {
    check(&[
        ("direction(self, foe)", "(0.6, 0.8)"),
        ("away(foe)", "(-0.6, -0.8)"),
        ("rotate((1, 0), radians(90))", "(0, 1)"),
        ("limit((6, 8), 5)", "(3, 4)"),
        ("edge_distance(self)", "20"),
        ("bounds_center", "(10, 10)"),
        ("line_distance(foe, (0, 0), (0, 100))", "3"),
        ("bounce(self, (1, 0), 50).end", "(30, 0)"),
        ("bounce(self, (1, 0), 500, 0, 5).end", "(35, 0)"),
        ("bounce(self, (0, 1), 12, 1, 2, 'foe').end", "(0, 4)"),
        ("crosses(path(self, (10, 0)), (5, -1), (5, 1))", "true"),
        ("point_along(path(self, (10, 0), (10, 10)), 15)", "(10, 5)"),
    ]);
}

#[test]
fn a_designers_name_wins_over_a_built_in_without_changing_stock_terms() {
    let mut game = Game::new(
        r#"params: { "time": 3 }, functions: { "direction(a, b)": "a + b" },
           values: { "sum": "direction(time, 1)" }, steering: { "go": Seek(target: (0, 9)) }"#,
    );
    assert_eq!(game.value("sum"), Value::Number(4.0));
    game.advance();
    assert_eq!(game.velocity(1).to_array(), [0.0, 100.0]);
}

#[test]
fn a_term_that_is_not_finite_counts_as_nothing_and_is_named() {
    let mut game = Game::new(
        r#"params: { "zero": 0 }, memory: { "kept": (start: 5, set: "kept / zero") },
           steering: { "broken": "(1, 1) / zero", "sound": "(1, 0)" }"#,
    );
    game.advance();
    assert_eq!(game.velocity(1).to_array(), [100.0, 0.0]);
    assert_near(game.number("kept"), 5.0, 0.0);
    let named: Vec<_> = game.notices().iter().map(|notice| (notice.kind, &*notice.subject)).collect();
    assert_eq!(named, [(NoticeKind::NonFinite, "memory `kept`"), (NoticeKind::NonFinite, "steering `broken`")]);
}
