use tropism_sandbox::Sandbox;

use crate::support::*;

const TWO_MINUTES: u32 = 7200;

fn penned(sandbox: &Sandbox) -> f64 {
    sandbox.stats().scoreboard["Penned"]
}

#[test]
fn the_dog_pens_its_flock_and_a_new_round_begins() {
    for seed in seeds(3) {
        let mut sandbox = Sandbox::new(&sample("sheepdog"), seed);
        assert!(sandbox.hud().contains(&"Penned: 0".to_owned()));
        while sandbox.stats().counter("rounds_finished") == 0.0 {
            assert!(sandbox.tick() < TWO_MINUTES.into(), "{} penned at {}", penned(&sandbox), moment(&sandbox));
            run(&mut sandbox, 1);
        }
        assert_eq!(penned(&sandbox), 20.0);
        assert!(all(&sandbox, "sheep").all(|sheep| at(sheep).x >= 780.0), "{}", moment(&sandbox));
        run(&mut sandbox, 300);
        assert_eq!((penned(&sandbox), all(&sandbox, "sheep").count()), (0.0, 20));
    }
}

#[test]
fn an_idle_dog_does_not() {
    for seed in seeds(2) {
        let mut sandbox = Sandbox::new(&sample("sheepdog"), seed);
        hold(&mut sandbox, &walking([0.0, 0.0]), TWO_MINUTES);
        assert_eq!(sandbox.stats().counter("rounds_finished"), 0.0);
        assert!(penned(&sandbox) <= 2.0, "{} penned at {}", penned(&sandbox), moment(&sandbox));
    }
}
