//! The Race sample.

use glam::Vec2;
use tropism_sandbox::Sandbox;

use crate::support::*;

#[test]
fn on_a_dry_track_cars_overtake_and_never_hit_each_other_or_a_wall() {
    for seed in seeds(1) {
        let mut sandbox = Sandbox::new(&variant("race", r#"params: { "oiliness": 0 }"#), seed);
        let velocities = |sandbox: &Sandbox| Vec::from_iter(all(sandbox, "car").map(|car| Vec2::from(car.velocity())));
        let (mut before, mut finishers) = (velocities(&sandbox), Vec::new());
        for _ in 0..100 * 60 {
            run(&mut sandbox, 1);
            let now = velocities(&sandbox);
            // Brakes and grip together change it by under 0.4 in a tick.
            assert!(before.iter().zip(&now).all(|(a, b)| a.distance(*b) < 1.0), "a bump at {}", moment(&sandbox));
            before = now;
            let done =
                all(&sandbox, "car").filter(|car| car.attribute("laps") == Some(2.0) && !finishers.contains(&car.id()));
            finishers.extend(done.map(|car| car.id()).collect::<Vec<_>>());
        }
        let passes: usize = (0..finishers.len())
            .map(|place| finishers[place..].iter().filter(|&&id| id < finishers[place]).count())
            .sum();
        assert!(finishers.len() == 8 && passes >= 5, "{finishers:?} in seed {seed}");
    }
}

#[test]
fn a_person_works_the_pedals_and_the_wheel() {
    let mut sandbox = Sandbox::new(&variant("race", r#"spawns: { "grid": (kind: "steady", at: (60, 11)) }"#), 1);
    hold(&mut sandbox, &walking([1.0, 0.0]), 30);
    assert_eq!(one(&sandbox, "car").facing(), [1.0, 0.0]);
    hold(&mut sandbox, &walking([0.0, -1.0]), 60);
    assert!((8.5..9.0).contains(&one(&sandbox, "car").velocity()[0]));
    hold(&mut sandbox, &walking([1.0, 0.0]), 15);
    assert!(one(&sandbox, "car").facing()[1] > 0.3 && at(one(&sandbox, "car")).y > 11.3);
    hold(&mut sandbox, &walking([0.0, 1.0]), 60);
    assert!(one(&sandbox, "car").velocity()[0] < -2.0);
}
