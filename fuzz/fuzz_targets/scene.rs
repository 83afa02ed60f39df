//! Scenes for `tropism decide`, each tried with several of the sample behaviours.
#![no_main]

use std::sync::LazyLock;

use tropism::Behaviour;
use tropism_editor::cli::parse_scenes;
use tropism_fuzz::{SAMPLES, playing};

static BEHAVIOURS: LazyLock<[Behaviour; 4]> = LazyLock::new(|| {
    ["stealth/guard", "mass/cell", "survival/enemy", "basics/flock"]
        .map(|name| Behaviour::load_from(&*SAMPLES, &format!("behaviours/{name}.ron")).unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (scene, place) in parse_scenes("scenes.json", text.to_owned()).into_iter().flatten() {
        for behaviour in &*BEHAVIOURS {
            let Ok(mut world) = scene.set_up(behaviour).map_err(|mistake| place.mistake(&mistake)) else { continue };
            for tick in 0..scene.ticks.0.min(3) {
                _ = scene.emit_events(&mut world, tick);
                playing::step(&mut world, scene.dt.0);
                _ = scene.move_entities(&mut world);
            }
            playing::question(&world);
        }
    }
});
