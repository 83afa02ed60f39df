//! The Skirmish sample, played as a person would.

use glam::Vec2;
use tropism_sandbox::{PlayerInput, Sandbox};

use crate::support::*;

/// With no foe, and the person in control from the start.
fn drill(seed: u64) -> Sandbox {
    let alone = r#"spawns: { "orange_north": Remove, "orange_south": Remove }, rounds: Remove"#;
    Sandbox::new(&variant("skirmish", alone), seed)
}

fn drag(sandbox: &mut Sandbox, from: [f32; 2], to: [f32; 2]) {
    [from, to].into_iter().for_each(|point| press(sandbox, "", Some(point)));
    assert_eq!(sandbox.selection_box(), Some([from, to]));
    hold(sandbox, &walking([0.0; 2]), 1);
}

fn places(sandbox: &Sandbox, tag: &str) -> Vec<Vec2> {
    all(sandbox, tag).map(at).collect()
}

/// Until all stand still with no orders. Gives the seconds that it took.
fn march(sandbox: &mut Sandbox, mut watch: impl FnMut(&Sandbox)) -> f32 {
    let input = PlayerInput { in_control: true, ..PlayerInput::default() };
    let ticks = (1..150 * 60).find(|_| {
        hold(sandbox, &input, 1);
        watch(sandbox);
        for (a, b) in all(sandbox, "soldier").flat_map(|a| all(sandbox, "soldier").map(move |b| (a, b))) {
            assert!(
                a.id() == b.id() || at(a).distance(at(b)) > 0.9 * (a.radius() + b.radius()),
                "{}: {} and {}",
                moment(sandbox),
                a.id(),
                b.id()
            );
        }
        all(sandbox, "soldier").all(|it| state(sandbox, it.id()) == "stand" && it.velocity() == [0.0; 2])
    });
    ticks.unwrap_or_else(|| panic!("still marching at {}: {:?}", moment(sandbox), places(sandbox, "soldier"))) as f32
        / 60.0
}

#[test]
fn only_those_in_the_box_go_and_they_take_queued_orders_in_turn() {
    for seed in seeds(2) {
        let mut sandbox = drill(seed);
        drag(&mut sandbox, [0.0, 0.0], [12.0, 20.0]);
        let left_behind = places(&sandbox, "south");
        press(&mut sandbox, "march", Some([36.0, 37.0]));
        press(&mut sandbox, "then_march", Some([66.0, 6.0]));
        let mut has_called = false;
        let seconds = march(&mut sandbox, |it| {
            has_called |= places(it, "north").iter().all(|at| at.distance(Vec2::new(36.0, 37.0)) < 6.0)
        });
        assert!(has_called && seconds < 75.0, "{seconds} s in seed {seed}");
        assert!(
            places(&sandbox, "north").iter().all(|at| at.distance(Vec2::new(66.0, 6.0)) < 6.0),
            "{}",
            moment(&sandbox)
        );
        assert_eq!(places(&sandbox, "south"), left_behind);
    }
}

#[test]
fn both_squads_cross_the_town_in_each_shape_and_come_to_rest_even_in_an_alley_or_a_house() {
    let goals = [[64.0, 22.0], [20.0, 15.0], [47.0, 28.0], [36.0, 22.0]];
    for (seed, shape) in seeds(1).flat_map(|seed| (0..4).map(move |shape| (seed, shape))) {
        let mut sandbox = drill(seed);
        drag(&mut sandbox, [12.0, 44.0], [0.0, 0.0]);
        for _ in 0..shape {
            press(&mut sandbox, "next_shape", None);
            hold(&mut sandbox, &walking([0.0; 2]), 1);
        }
        for goal in goals {
            press(&mut sandbox, "march", Some(goal));
            let seconds = march(&mut sandbox, |_| ());
            let furthest =
                places(&sandbox, "soldier").iter().map(|at| at.distance(goal.into())).max_by(f32::total_cmp).unwrap();
            assert!(
                seconds < 60.0 && furthest < 15.0,
                "shape {shape} to {goal:?} in seed {seed}: {seconds} s, {furthest} away"
            );
        }
    }
}
