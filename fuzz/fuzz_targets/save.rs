//! A saved game, which ends with the runtime's snapshot. The input picks a sample arena, and then
//! each six bytes make one change to a save of it.
#![no_main]

use std::sync::LazyLock;

use tropism_fuzz::{Among, loaded, packets, playing};
use tropism_sandbox::{Arena, Sandbox};

type Sample = (Arena, Vec<u8>, Vec<usize>);

/// Each arena, a save, and the places in that which are worth changing.
static SAVES: LazyLock<[Sample; 6]> = LazyLock::new(|| {
    ["robots", "stealth", "squad", "ball", "survival_shrink", "sheepdog"].map(|name| {
        let files = Among { path: "samples/arenas/a.ron", text: &format!("Arena(extends: \"{name}.ron\")") };
        let arena = Arena::load(&files, files.path).unwrap();
        let mut sandbox = Sandbox::new(&arena, 1);
        playing::play(&mut sandbox, 200);
        let save = sandbox.save();
        // Most of a layer is zeros.
        let is_lively = |at: &usize| save[at.saturating_sub(40)..=*at].iter().any(|&byte| byte != 0);
        let places = packets::outside_text(&save).into_iter().filter(is_lively).collect();
        (arena, save, places)
    })
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&SAVES), |bytes: &[u8]| {
    let Some((&which, changes)) = bytes.split_first() else { return };
    let (arena, save, places) = &SAVES[usize::from(which) % SAVES.len()];
    let mut save = save.clone();
    for &[low, middle, high, how, a, b] in changes.as_chunks().0 {
        let at = places[u32::from_le_bytes([low, middle, high, 0]) as usize % places.len()];
        let (length, new) = match how % 5 {
            0 => (1, vec![a]),
            1 => (1, vec![]),
            // A whole number, made far larger.
            2 => (1, [vec![a | 0x80; usize::from(b % 10)], vec![1]].concat()),
            // The end of an `f32`, with its sign and exponent.
            3 => (2, vec![a, b]),
            _ => (2, vec![a, b | 0x7E]),
        };
        save.splice(at.min(save.len())..save.len().min(at + length), new);
    }
    if let Some(mut sandbox) = loaded(Sandbox::restore(arena, &save)) {
        playing::question(sandbox.world());
        playing::play(&mut sandbox, 2);
        sandbox.reload_arena(arena);
        playing::play(&mut sandbox, 1);
    }
});
