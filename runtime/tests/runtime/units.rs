//! With `body_radius`, what is left out means the same in any unit.

#![expect(clippy::disallowed_methods, reason = "the sign of a zero is of no account in a measurement")]

use glam::Vec2;
use tropism::{Bounds, Spawn, Value, Wall, library};

use crate::support::{Game, assert_near, behaviour};

/// Where bot 1 is in each step, in a scene that is `scale` times the usual size, brought back to that size.
fn trail(body: &str, scale: f32) -> Vec<Vec2> {
    let shared =
        r#"senses: { "foe": Nearest(tag: "foe"), "foes": All(tag: "foe") }, fields: { "hill": "-distance(it, foe)" }"#;
    let mut game = Game::empty(&format!(r#"body_radius: {}, {shared}, {body}"#, 10.0 * scale));
    let place = |x: f32, y: f32| [x * scale, y * scale];
    let bounds = Some(Bounds::Box { min: place(-50.0, -300.0), max: place(600.0, 300.0) });
    let walls = vec![Wall { from: place(100.0, -20.0), to: place(100.0, 60.0), radius: 4.0 * scale }];
    game.set_bounds(bounds).unwrap();
    game.set_walls(&walls).unwrap();
    let (radius, behaviour) = (10.0 * scale, Some(game.behaviour));
    game.spawn(1, Spawn { radius, behaviour, ..Spawn::default() }).unwrap();
    game.spawn(2, Spawn { tags: &["foe"], position: place(220.0, 30.0), radius, ..Spawn::default() }).unwrap();
    game.spawn(3, Spawn { tags: &["cover"], position: place(60.0, 20.0), radius, ..Spawn::default() }).unwrap();
    game.set(1, "route", Value::Path(vec![place(0.0, 0.0), place(200.0, 0.0), place(200.0, 150.0)]));
    game.set(1, "hp", 10.0);
    game.watch(400, |game| game.at(1) / scale)
}

#[test]
fn every_stock_term_motion_and_part_goes_the_same_way_at_any_scale() {
    let terms = [
        r#"Arrive(target: "foe")"#,
        r#"Travel(target: "foe")"#,
        r#"FollowLeader(target: "foe")"#,
        r#"FollowPath(path: "self.route")"#,
        r#"Interpose(target: "foe", protect: (0, 0))"#,
        r#"Hide(from: (0, 0), behind: "foes")"#,
        r#"Climb(field: "hill")"#,
        r#"Formation(target: "foe", shape: Wedge)"#,
        "KeepInside()",
        r#"Seek(target: "foe"), "walls": AvoidWalls()"#,
    ];
    let motions = ["Velocity()", "Heading()", "Force()", "Drive()", r#"Velocity(), avoidance: (of: "foes")"#];
    let stock = terms.iter().flat_map(|term| {
        motions.map(|motion| format!(r#"reads: {{ "route": Path }}, steering: {{ "it": {term} }}, motion: {motion}"#))
    });
    let parts = library::parts().map(|(path, text)| {
        let needs = ["target", "threat", "place", "around", "strike"]
            .into_iter()
            .filter(|it| text.contains(&format!("\"{it}\": ")));
        let needs = needs.filter(|it| text.lines().any(|line| line.contains("needs:") && line.contains(it)));
        let given =
            Vec::from_iter(needs.map(|it| format!(r#""{it}": "{}""#, if it == "strike" { "hit" } else { "foe" })));
        format!(r#"actions: {{ "hit": () }}, uses: {{ "it": (file: "{path}", with: {{ {} }}) }}"#, given.join(", "))
    });
    for body in stock.chain(parts) {
        // Powers of two, which round alike.
        let usual = trail(&body, 1.0);
        for scale in [1.0 / 32.0, 16.0] {
            let apart = usual.iter().zip(trail(&body, scale)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
            assert!(apart < 0.5, "{body} is out by {apart} at {scale}");
        }
    }
}

#[test]
fn a_parts_lengths_scale_but_not_its_times_nor_what_it_is_given() {
    let user = behaviour(
        r#"body_radius: 0.4, senses: { "target": Nearest(tag: "foe") }, actions: { "strike": () },
           uses: { "a": "tropism:attack", "b": (file: "tropism:attack", with: { "range": 7 }) }, params: { "a.lunge_speed": 9 }"#,
    );
    let param = |name: &str| user.params().iter().find(|it| it.name == name).unwrap();
    for (name, value) in [("a.range", 2.4), ("b.range", 7.0), ("a.wind_up_time", 0.5), ("a.lunge_speed", 9.0)] {
        assert_near(param(name).value, value, 1e-5);
    }
    assert_eq!((param("b.range").range, user.body_radius()), (Some([0.0, 24.0]), 0.4));
}
