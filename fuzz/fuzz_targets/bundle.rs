//! A bundle, as a game loads it and then loads it again.
#![no_main]

use tropism::{Bundle, World};
use tropism_fuzz::{loaded, playing};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(bundle) = loaded(Bundle::read(bytes)) else { return };
    let mut world = World::new(1);
    world.load_bundle(&bundle).unwrap();
    world.load_bundle(&Bundle::read(&bundle.to_bytes()).expect("its own bytes")).unwrap();
    for (name, behaviour) in bundle.behaviours().take(4) {
        loaded(world.find_behaviour(name));
        playing::run(behaviour);
    }
});
