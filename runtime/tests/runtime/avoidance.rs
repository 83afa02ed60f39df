//! Crowds. The limits on time in the four standard scenes are what RVO2 takes.

#![expect(clippy::disallowed_methods, reason = "the sign of a zero is of no account in a measurement")]

use glam::Vec2;
use tropism::level::{Level, Piece, Shape};
use tropism::{Spawn, World};

use crate::street::{RADIUS, Street, doorway, ranks};
use crate::support::try_behaviour;

const MOTIONS: [&str; 2] = ["Velocity(max_speed: 1.4)", "Velocity(max_speed: 1.4, acceleration: 4)"];

fn walkers(motion: &str, blocks: &[[[f32; 2]; 2]]) -> Street {
    Street::new(
        &format!(r#"steering: {{ "go": Travel(target: "self.goal") }}, motion: {motion}, avoidance: (of: "others")"#),
        blocks,
    )
}

/// With each kind of motion, all come within `within` of their goals in time, with no overlap and no shaking.
#[track_caller]
fn assert_clears(seconds: f32, within: f32, blocks: &[[[f32; 2]; 2]], ways: &[(Vec2, Vec2)]) {
    for motion in MOTIONS {
        let mut street = walkers(motion, blocks);
        ways.iter().for_each(|&(from, to)| _ = street.add(from, to));
        let last = street.last_arrival(within, seconds * 2.0);
        let Street { overlap, in_wall, acceleration, reversals, .. } = street;
        let shaking = reversals as f32 / ways.len() as f32 / last;
        let account = format!(
            "{motion}: {last} s, overlap {overlap}, in a wall {in_wall}, {shaking} reversals a second, acceleration {acceleration}"
        );
        assert!(last <= seconds && overlap < 0.05 && in_wall < 0.021 && shaking < 0.1, "{account}");
    }
}

fn mirrored(at: Vec2) -> (Vec2, Vec2) {
    (at, Vec2::new(-at.x, at.y))
}

#[test]
fn a_circle_crosses_to_its_far_side() {
    let round = |count: usize, radius: f32| {
        let place = move |index| Vec2::from_angle(index as f32 / count as f32 * std::f32::consts::TAU) * radius;
        Vec::from_iter((0..count).map(place).map(|at| (at, -at)))
    };
    assert_clears(166.0, RADIUS, &[], &round(250, 53.0));
    for count in [2, 4, 12] {
        assert_clears(20.0, RADIUS, &[], &round(count, 5.0));
    }
}

#[test]
fn four_groups_cross_between_four_blocks() {
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(Vec2::from);
    let blocks = corners.map(|way| [(way * 2.0).min(way * 8.0).into(), (way * 2.0).max(way * 8.0).into()]);
    let group =
        |way: Vec2| (0..25).map(move |index| (Vec2::new((index % 5) as f32, (index / 5) as f32) * 2.0 + 11.0) * way);
    let starts = Vec::from_iter(corners.into_iter().flat_map(group));
    assert_clears(147.0, RADIUS, &blocks, &Vec::from_iter(starts.iter().map(|&at| (at, -at))));
    assert_clears(147.0, 4.0, &blocks, &Vec::from_iter(starts.iter().map(|&at| (at, at.signum() * -15.0))));
}

#[test]
fn a_hundred_go_through_a_door() {
    assert_clears(
        82.0,
        RADIUS,
        &doorway(2.0),
        &Vec::from_iter(ranks(100, 10, -3.0, -1.2).map(|at| (at, at + Vec2::X * 20.0))),
    );
    assert_clears(100.0, RADIUS, &doorway(2.0), &Vec::from_iter(ranks(100, 10, -3.0, -1.2).map(mirrored)));
}

#[test]
fn fifty_each_way_pass_in_a_corridor() {
    let sides = [[[-60.0, -4.0], [60.0, -3.2]], [[-60.0, 3.2], [60.0, 4.0]]];
    let starts = Vec::from_iter(ranks(50, 5, -15.0, -1.2).chain(ranks(50, 5, 15.0, 1.2)));
    assert_clears(147.0, RADIUS, &sides, &Vec::from_iter(starts.iter().copied().map(mirrored)));
    assert_clears(
        147.0,
        RADIUS,
        &sides,
        &Vec::from_iter(starts.iter().map(|&at| (at, at - Vec2::X * at.x.signum() * 40.8))),
    );
}

#[test]
fn a_door_that_is_used_from_both_sides_clears() {
    // Two bodies abreast are 1.6 wide, so they wedge in a door that is a little narrower.
    let tight = [1.4, 1.45, 1.5, 1.55].map(|width| (15, width, 80.0));
    for (count, width, seconds) in [(25, 2.0, 80.0), (6, 1.0, 60.0), (1, 1.0, 20.0)].into_iter().chain(tight) {
        let starts = ranks(count, count.min(5), -4.0, -1.5).chain(ranks(count, count.min(5), 4.0, 1.5));
        assert_clears(
            seconds,
            RADIUS,
            &doorway(width),
            &Vec::from_iter(starts.map(|at| (at, at - Vec2::X * at.x.signum() * 16.0))),
        );
    }
}

#[test]
fn a_group_sent_to_one_point_comes_to_rest_round_it_with_any_motion_and_step() {
    let others =
        ["Heading(speed: 1.4)", "Heading(speed: 1.4, turn: PerFrame(0.2))", "Force(max_speed: 1.4, strength: 4)"];
    for (motion, rate) in MOTIONS.into_iter().chain(others).flat_map(|it| [(it, 20.0), (it, 60.0), (it, 144.0)]) {
        let mut street = walkers(motion, &[]);
        street.dt = 1.0 / rate;
        ranks(30, 6, -8.0, -1.2).for_each(|at| _ = street.add(at, Vec2::ZERO));
        street.wait(25.0);
        let before = street.places();
        street.wait(2.0);
        let furthest = before.iter().map(|at| at.length()).fold(0.0, f32::max);
        assert!(street.is_still() && street.places() == before, "{motion} at {rate} Hz");
        assert!(furthest < 4.5 && street.overlap < 0.05, "{motion} at {rate} Hz: {furthest}, {}", street.overlap);
    }
}

#[test]
fn it_keeps_to_its_acceleration_and_changes_nothing_when_the_way_is_clear() {
    let mut street = walkers(MOTIONS[1], &[]);
    ranks(12, 4, -4.0, -1.2).chain(ranks(12, 4, 4.0, 1.2)).for_each(|at| _ = street.add(at, -at));
    assert!(street.last_arrival(RADIUS, 40.0).is_finite() && street.acceleration < 4.01, "{}", street.acceleration);

    let plain =
        Street::new(&format!(r#"steering: {{ "go": Travel(target: "self.goal") }}, motion: {}"#, MOTIONS[1]), &[]);
    let [plain, careful] = [plain, walkers(MOTIONS[1], &[])].map(|mut street| {
        [0.0, 9.0].into_iter().for_each(|y| _ = street.add([0.0, y], [5.0, y + 1.0]));
        street.watch(150, |game| game.intent_hash())
    });
    assert_eq!(plain, careful);
}

/// How far each of two bodies strays from the x axis.
fn straying(street: &mut Street, ids: [u64; 2]) -> [f32; 2] {
    let mut most = [0.0_f32; 2];
    street.until(12.0, |street| {
        most = [0, 1].map(|it| most[it].max(street.at(ids[it]).y.abs()));
        false
    });
    assert!(street.overlap < 0.02 && street.at(ids[0]).x > 4.5, "{}, {}", street.overlap, street.at(ids[0]));
    most
}

#[test]
fn small_yields_to_big_idle_to_busy_and_low_priority_to_high() {
    let body = r#"steering: { "go": Seek(target: "self.goal", when: "self.goal.distance > 0.2") }, motion: Velocity(max_speed: 1.4),
                  params: { "rank": 1 }, avoidance: (of: "others", priority: "rank")"#;
    let cases: [fn(&mut Street); 3] = [
        |street| street.set_radius(0, 0.8).unwrap(),
        |street| street.set_bot_param(0, "rank", 5.0).unwrap(),
        |street| street.set(1, "goal", tropism::Value::Nothing),
    ];
    for (case, prepare) in cases.into_iter().enumerate() {
        let mut street = Street::new(body, &[]);
        let ids = [street.add([-5.0, 0.0], [5.0, 0.0]), street.add([2.0, 0.0], [-8.0, 0.0])];
        prepare(&mut street);
        let [first, second] = straying(&mut street, ids);
        assert!(second > 2.0 * first, "case {case}: {first} and {second}");
    }
}

#[test]
fn a_crowd_opens_for_one_that_does_not_yield() {
    for motion in MOTIONS {
        let mut street = walkers(motion, &[]);
        ranks(49, 7, -4.0, 1.3).for_each(|at| _ = street.add(at, at));
        let player =
            Spawn { tags: &["bot"], position: [-9.0, 0.1], velocity: [1.2, 0.0], radius: RADIUS, ..Spawn::default() };
        street.spawn(99, player).unwrap();
        street.wait(25.0);
        assert!(street.overlap < 0.1 && street.last_arrival(RADIUS, 5.0).is_finite(), "{motion}: {}", street.overlap);
    }
}

#[test]
fn nobody_is_pushed_off_a_narrow_floor() {
    let mut street = walkers(MOTIONS[0], &[]);
    let floor = Shape::Floor(vec![vec![[-12.0, -1.0], [12.0, -1.0], [12.0, 1.0], [-12.0, 1.0]]]);
    street.set_level(&Level { pieces: vec![Piece { shape: floor, ..Piece::default() }], ..Level::default() }).unwrap();
    ranks(8, 2, -6.0, -1.0)
        .chain(ranks(8, 2, 6.0, 1.0))
        .for_each(|at| _ = street.add(at, at - Vec2::X * at.x.signum() * 15.0));
    let is_off = |street: &Street| street.places().iter().any(|at| at.y.abs() > 1.0 - 0.98 * RADIUS);
    assert_eq!(street.until(60.0, is_off), f32::INFINITY);
    assert!(street.last_arrival(1.0, 30.0).is_finite() && street.overlap < 0.02, "{:?}", street.places());
}

#[test]
fn a_pile_on_one_point_spreads_out() {
    let mut street = Street::new(r#"motion: Velocity(max_speed: 1.4), avoidance: (of: "others")"#, &[]);
    (0..30).for_each(|_| _ = street.add(Vec2::ZERO, Vec2::ZERO));
    street.wait(15.0);
    street.overlap = 0.0;
    street.wait(1.0);
    assert!(street.overlap < 0.02 && street.is_still(), "{}", street.overlap);
}

#[test]
fn the_explanation_is_the_step_and_names_who_is_in_the_way_and_a_save_goes_on_alike() {
    let mut street = walkers(MOTIONS[1], &doorway(1.5));
    ranks(6, 3, -2.0, -1.0).chain(ranks(6, 3, 2.0, 1.0)).for_each(|at| _ = street.add(at, -at));
    let far = street.add([-30.0, 30.0], [-30.0, -30.0]);
    let mut named = 0;
    for tick in 0..300 {
        let foretold = Vec::from_iter((0..=far).map(|id| street.explain(id, street.dt).unwrap()));
        let mut restored = (tick % 50 == 0).then(|| World::from_snapshot(&street.snapshot()).unwrap());
        street.tick();
        for why in foretold {
            assert_eq!(why.velocity, street.intent(why.id).unwrap().velocity());
            let others = why.avoidance.unwrap().in_the_way;
            assert!(!others.contains(&far) && !others.contains(&why.id) && (why.id != far || others.is_empty()));
            named += others.len();
        }
        if let Some(restored) = &mut restored {
            restored.step(street.dt).unwrap();
            assert_eq!(restored.intent_hash(), street.intent_hash());
        }
    }
    assert!(named > 300, "{named}");
}

#[test]
fn a_state_can_turn_it_off_and_only_entities_can_be_avoided() {
    let mut street = Street::new(
        r#"steering: { "go": Seek(target: "self.goal") }, avoidance: (of: "others"), states: { "ghost": (avoidance: (when: false)) }"#,
        &[],
    );
    [-3.0, 3.0].into_iter().for_each(|x| _ = street.add([x, 0.0], [-x, 0.0]));
    street.wait(2.0);
    assert!(street.overlap > 0.5);
    let problems = try_behaviour("avoidance: (of: Ring(radius: 5, count: 4))").unwrap_err().to_string();
    assert!(problems.contains("expected an entity"), "{problems}");
}

/// Bodies of mixed sizes and speeds, each to a place of its own among pillars, or in a few groups.
#[test]
fn random_crowds_arrive_and_come_to_rest() {
    for seed in 0..std::env::var("CROWD_SEEDS").map_or(8, |it| it.parse().unwrap()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (top, rate) = [(1.4, 30.0), (5.0, 60.0), (8.0, 20.0)][random.usize(..3)];
        let acceleration = ["nothing", "self.top * 3", "self.top * 8"][random.usize(..3)];
        let pillars = ranks(9, 3, -6.0, 6.0).map(|at| (at, Vec2::new(random.f32(), random.f32()) * 1.5 + 0.3));
        let pillars = Vec::from_iter(pillars.map(|(at, half)| [(at - half).into(), (at + half).into()]));
        let mut street =
            walkers(&format!(r#"Velocity(max_speed: "self.top", acceleration: "{acceleration}")"#), &pillars);
        street.dt = 1.0 / rate;
        let mut spots = Vec::from_iter(
            ranks(256, 16, -12.0, 1.6)
                .filter(|&at| pillars.iter().all(|&[min, max]| at.distance(at.clamp(min.into(), max.into())) > 0.7)),
        );
        random.shuffle(&mut spots);
        let goals = if random.bool() { 60 } else { 3 };
        for index in 0..60 {
            let id = street.add(spots[index], spots[60 + index % goals]);
            street.set(id, "top", top * (0.7 + 0.3 * random.f32()));
            street.set_radius(id, 0.3 + 0.3 * random.f32() * random.f32()).unwrap();
        }
        street.wait(1.0);
        let mut rested = 0.0;
        let seconds = street.until(140.0 / top + 30.0, |street| {
            rested = if street.is_still() { rested + street.dt } else { 0.0 };
            rested > 5.0
        });
        let furthest =
            street.places().iter().zip(&street.goals).map(|(at, goal)| at.distance(*goal)).fold(0.0, f32::max);
        let account = format!(
            "seed {seed}, {top} {acceleration} {goals}: {seconds} s, {furthest} away, overlap {}, in a wall {}, {} reversals",
            street.overlap, street.in_wall, street.reversals
        );
        // One crowd at rest can block another's street. Those who stop short then do so beside somebody.
        let places = street.places();
        let is_in_a_crowd = |at: &Vec2| places.iter().any(|other| other != at && other.distance(*at) < 5.0 * RADIUS);
        let has_arrived = furthest < RADIUS || (goals == 3 && places.iter().all(is_in_a_crowd));
        assert!(seconds.is_finite() && has_arrived, "{account}");
        assert!(street.overlap < 0.1 && street.in_wall < 0.03, "{account}");
    }
}

#[test]
fn one_that_is_carried_wide_of_a_corner_does_not_go_back_to_it() {
    let mut street = walkers(MOTIONS[0], &[[[-1.0, 0.0], [1.0, 60.0]]]);
    street.add([-10.0, 3.0], [40.0, 10.0]);
    street.wait(0.5);
    for step in 0..100 {
        let at = Vec2::new(-10.0, 3.0).lerp(Vec2::new(8.0, -12.0), step as f32 / 100.0);
        street.set_motion(0, at.into(), [0.0; 2]).unwrap();
        street.tick();
    }
    assert!(street.velocity(0).x > 0.0, "{}", street.velocity(0));
}

#[test]
fn two_whose_goals_leave_no_room_for_both_come_to_rest() {
    for (motion, apart) in MOTIONS.into_iter().flat_map(|it| (0..20).map(move |step| (it, step as f32 * 0.05))) {
        let mut street = walkers(motion, &[]);
        [([0.0, 0.0], 0.0), ([0.0, 2.0], apart)].into_iter().for_each(|(at, y)| _ = street.add(at, [10.0, y]));
        street.wait(20.0);
        assert_eq!(street.until(5.0, |street| !street.is_still()), f32::INFINITY, "{motion}, {apart} apart");
    }
}
