use glam::Vec2;

use crate::support::*;

#[test]
fn a_crowd_pressing_on_a_thin_wall_stays_on_its_side() {
    let mut sandbox = start(
        r#"
        walls: { "thin": (through: [(600, 0), (600, 800)], thickness: 1) },
        kinds: {
            "bait": (tags: "bait"),
            "bot": (radius: 6, behaviour: "seeker.ron"),
            "bolt": (like: "bot", params: { "speed": 9000 }),
        },
        spawns: {
            "bait": (kind: "bait", at: (900, 400)),
            "crowd": (kind: "bot", count: 20, at: Near(point: (540, 400), within: 40)),
            "bolt": (kind: "bolt", at: (100, 400)),
        },
        collision: (among: "bot")"#,
    );
    for _ in 0..400 {
        run(&mut sandbox, 1);
        for body in sandbox.bodies().filter(|body| body.is_bot()) {
            assert!(at(body).x <= 593.51, "{} reached {}", body.kind(), at(body));
        }
    }
    assert!(all(&sandbox, "bot").any(|body| at(body).x > 593.0), "the crowd never pressed on the wall");
}

#[test]
fn nothing_leaves_a_pen_with_sharp_corners_and_no_thickness() {
    let corners = [Vec2::new(200.0, 200.0), Vec2::new(1000.0, 260.0), Vec2::new(260.0, 420.0)];
    let mut sandbox = start(
        r#"
        walls: { "pen": (through: [(200, 200), (1000, 260), (260, 420), (200, 200)], thickness: 0) },
        kinds: {
            "any": (radius: "random(0, 9)"),
            "ball": (like: "any", drift: "random(50, 20000)", bounces: true),
            "runner": (like: "any", speed: "random(50, 20000)", script: [GoTo(1200, 270), Wait(0)]),
        },
        spawns: { "all": (kind: ["ball", "runner"], count: 40, at: Near(point: (350, 290), within: 40)) },
        collision: (among: "any"),
        effects: {
            "jostle": (by: "any", on: Every("random(0.2, 2)"), do: [
                Push(who: Everyone(of: "any", within: 30), distance: 500, over: 0.02),
                Teleport(to: Ahead(300)),
            ]),
        }"#,
    );
    for _ in 0..1200 {
        run(&mut sandbox, 1);
        for body in sandbox.bodies() {
            let is_inside =
                |side: usize| (corners[(side + 1) % 3] - corners[side]).perp_dot(at(body) - corners[side]) > 0.0;
            assert!((0..3).all(is_inside), "{} escaped to {} on tick {}", body.kind(), at(body), sandbox.tick());
        }
    }
}

#[test]
fn a_walker_slides_along_a_wall_and_round_its_end() {
    let mut sandbox = start(
        r#"
        walls: { "slant": (through: [(300, 300), (400, 450)]) },
        kinds: { "walker": (script: [GoTo(700, 400), Wait(100)]) },
        spawns: { "walker": (kind: "walker", at: (100, 400)) }"#,
    );
    run(&mut sandbox, 420);
    assert_near(one(&sandbox, "walker"), [700.0, 400.0]);
}

#[test]
fn six_boxes_on_one_spot_come_apart() {
    let mut sandbox = start(
        r#"
        kinds: { "crate": (shape: Box, radius: 15) },
        spawns: { "pile": (kind: "crate", count: 6, at: (600, 400)) },
        collision: (among: "crate")"#,
    );
    run(&mut sandbox, 10);
    let places: Vec<Vec2> = sandbox.bodies().map(at).collect();
    for (index, a) in places.iter().enumerate() {
        assert!(a.distance(Vec2::new(600.0, 400.0)) < 90.0, "flung to {a}");
        assert!(places[..index].iter().all(|b| (a - b).abs().max_element() > 29.9), "{places:?}");
    }
    run(&mut sandbox, 10);
    assert_eq!(places, sandbox.bodies().map(at).collect::<Vec<_>>(), "they should have settled");
}

#[test]
fn shrinking_bounds_herd_bodies_in() {
    let mut sandbox = start(
        r#"
        bounds: Circle(radius: 500),
        shrink: (after: 1, over: 2, to: 0.2),
        kinds: { "idler": (radius: 10, script: Wait(1)), "coin": (radius: 10) },
        spawns: { "both": (kind: ["idler", "coin"], at: (950, 500)) }"#,
    );
    run(&mut sandbox, 60);
    assert_near(one(&sandbox, "idler"), [950.0, 500.0]);
    run(&mut sandbox, 130);
    assert_near(one(&sandbox, "idler"), [590.0, 500.0]);
    assert_near(one(&sandbox, "coin"), [590.0, 500.0]);
}

#[test]
fn a_fast_projectile_hits_the_first_foe_and_no_one_behind_a_wall() {
    let hp_after_shooting_at = |aim| {
        let mut sandbox = start(
            r#"
            walls: { "screen": (through: [(0, 500), (200, 500)], thickness: 0) },
            kinds: {
                "gunner": (team: 1),
                "dummy": (attributes: { "hp": 10 }),
                "bullet": (radius: 1, hits: "dummy"),
            },
            spawns: {
                "gunner": (kind: "gunner", at: (100, 400)),
                "mate": (kind: "dummy", team: 1, at: (200, 400)),
                "foes": (kind: "dummy", at: [(400, 400), (300, 400), (100, 520)]),
            },
            player: (kind: "gunner", controls: { "Fire": (key: "MouseLeft", action: "fire") }),
            effects: {
                "fire": (by: "gunner", on: Action("fire"), do: Spawn(kind: "bullet", speed: 30000)),
                "hit": (by: "bullet", on: Touch("dummy"), do: Damage(amount: 3)),
            }"#,
        );
        press(&mut sandbox, "fire", Some(aim));
        run(&mut sandbox, 3);
        assert_eq!(all(&sandbox, "bullet").count(), 0);
        all(&sandbox, "dummy").filter_map(|dummy| dummy.attribute("hp")).collect::<Vec<_>>()
    };
    assert_eq!(hp_after_shooting_at([900.0, 400.0]), [10.0, 10.0, 7.0, 10.0]);
    assert_eq!(hp_after_shooting_at([100.0, 700.0]), [10.0; 4]);
}
