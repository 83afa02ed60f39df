use tropism_sandbox::{Error, PlayerInput, Sandbox};

use crate::support::*;

/// A person who comes and goes, and mashes keys.
fn play(sandbox: &mut Sandbox, ticks: u32) {
    for _ in 0..ticks {
        let mut random = fastrand::Rng::with_seed(sandbox.tick() / 20);
        sandbox.step(&PlayerInput {
            in_control: random.bool(),
            movement: [random.f32() - 0.5, random.f32() - 0.5],
            aim: Some([random.f32() * 1000.0, random.f32() * 700.0]),
            buttons: random.u32(..),
        });
    }
}

#[test]
fn a_seed_fixes_the_run_and_a_save_continues_it() {
    for name in SAMPLES {
        let arena = sample(name);
        let [mut first, mut again, mut other] = [1, 1, 2].map(|seed| Sandbox::new(&arena, seed));
        for sandbox in [&mut first, &mut again, &mut other] {
            play(sandbox, 400);
        }
        assert_eq!(first.hash(), again.hash(), "{name}");
        assert_ne!(first.stats().seconds, 0.0);
        assert_ne!(first.hash(), other.hash(), "{name}");

        for _ in 0..6 {
            again = Sandbox::restore(&arena, &again.save()).unwrap();
            play(&mut again, 67);
            play(&mut first, 67);
            assert_eq!(first.hash(), again.hash(), "{name} at tick {}", first.tick());
        }
        assert_eq!(first.stats(), again.stats(), "{name}");
        assert_eq!(first.stats().counter("runtime_errors"), 0.0, "{name}");
    }
}

#[test]
fn the_world_holds_every_input_of_the_next_step() {
    for name in SAMPLES {
        let mut sandbox = Sandbox::new(&sample(name), 1);
        for _ in 0..200 {
            let mut ahead = sandbox.world().clone();
            ahead.step(sandbox.dt()).unwrap();
            play(&mut sandbox, 1);
            for intent in ahead.intents().filter(|intent| sandbox.body(intent.id()).is_some()) {
                let taken = sandbox.world().intent(intent.id()).expect("a survivor's intent");
                assert_eq!((intent.velocity(), intent.state()), (taken.velocity(), taken.state()), "{name}");
            }
        }
    }
}

#[test]
fn a_damaged_save_is_an_error() {
    let arena = sample("survival");
    let bytes = Sandbox::new(&arena, 1).save();
    for place in (0..bytes.len()).step_by(bytes.len() / 50) {
        let mut altered = bytes.clone();
        altered[place] ^= 4;
        assert_eq!(Sandbox::restore(&arena, &altered).err(), Some(Error::DamagedSave));
        assert_eq!(Sandbox::restore(&arena, &bytes[..place]).err(), Some(Error::DamagedSave));
    }
    assert_eq!(Sandbox::restore(&sample("mass"), &bytes).err(), Some(Error::OtherArena));
}

#[test]
fn arenas_stay_alive_and_do_not_grow() {
    for name in ["mass", "survival", "dodge", "robots"] {
        let mut sandbox = Sandbox::new(&sample(name), 1);
        // A save's size follows the population, so its peak over a long stretch is what counts.
        let mut largest_save_and_deaths = |stretches: u32| {
            let mut largest = 0;
            for _ in 0..stretches {
                run(&mut sandbox, 300);
                largest = largest.max(sandbox.save().len());
            }
            (largest, sandbox.stats().behaviours.values().map(|stats| stats.deaths).sum::<u64>())
        };
        let (early, _) = largest_save_and_deaths(20);
        let (_, deaths_before) = largest_save_and_deaths(8);
        let (late, deaths) = largest_save_and_deaths(12);
        assert!(deaths > deaths_before, "{name} has gone quiet");
        assert!(late < early * 5 / 4, "{name} grew from {early} to {late}");
    }
}

#[test]
fn a_sandbox_can_go_to_another_thread() {
    let mut sandbox = Sandbox::new(&sample("dodge"), 1);
    let mut copy = sandbox.clone();
    let worker = std::thread::spawn(move || {
        run(&mut copy, 30);
        copy.hash()
    });
    run(&mut sandbox, 30);
    assert_eq!(worker.join().unwrap(), sandbox.hash());
}
