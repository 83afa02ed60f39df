//! Loading behaviours, which a game does once.

use tropism::{Bundle, World};

use crate::timing::{Timer, report};

pub fn run() {
    let bundles = [&["normal"][..], &["easy", "normal", "hard"]].map(|names| {
        let behaviours = Vec::from_iter(names.iter().map(|name| crate::behaviour(&format!("ball/{name}"))));
        Bundle::new(&behaviours).unwrap().to_bytes()
    });
    let mut timers = ["all three difficulties", "one of them"].map(Timer::new);
    for _ in 0..40 {
        for (timer, bytes) in timers.iter_mut().zip(bundles.iter().rev()) {
            // Each world is dropped, or the next would find its behaviours compiled.
            drop(timer.time(|| {
                let mut world = World::new(0);
                world.load_bundle(&Bundle::read(bytes).unwrap()).unwrap();
                world
            }));
        }
    }
    report("Loading Ball's bundle", "load", &timers.each_ref().map(|timer| (timer, 1)));
}
