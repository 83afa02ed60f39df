//! An arena file: run, saved and restored, and swapped with another while it runs.
#![no_main]

use std::io;
use std::sync::LazyLock;

use tropism::Files;
use tropism_fuzz::{Among, SAMPLES, loaded, playing};
use tropism_sandbox::{Arena, Sandbox};

const PATH: &str = "samples/arenas/fuzzed.ron";

static OTHER: LazyLock<Arena> = LazyLock::new(|| Arena::load(&*SAMPLES, "samples/arenas/robots.ron").unwrap());

/// Compiling the samples' behaviours would take most of the time, so one small one stands in for them.
struct Quick<'a>(Among<'a>);

impl Files for Quick<'_> {
    fn read(&self, path: &str) -> io::Result<String> {
        let text = self.0.read(path)?;
        let small = r#"Behaviour(steering: { "go": "(1, 0.5)" }, actions: { "shoot": (), "pass": (), "tackle": () })"#;
        let has_params = self.0.text.contains("params");
        Ok(if path.starts_with("behaviours/") && !has_params { small.to_owned() } else { text })
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(arena) = loaded(Arena::load(&Quick(Among { path: PATH, text }), PATH)) else { return };
    let mut sandbox = Sandbox::new(&arena, arena.seed());
    playing::play(&mut sandbox, 4);
    if sandbox.bodies().nth(playing::CROWD).is_some() {
        return;
    }
    let mut copy = Sandbox::restore(&arena, &sandbox.save()).expect("its own save");
    playing::play(&mut sandbox, 2);
    playing::play(&mut copy, 2);
    assert_eq!(sandbox.hash(), copy.hash(), "a save goes on differently");
    for next in [&OTHER, &arena] {
        sandbox.reload_arena(next);
        playing::play(&mut sandbox, 1);
    }
    assert_eq!(sandbox.stats().counter("runtime_errors"), 0.0);
});
