//! What each sample arena comes to. A commit that changes a hash says why.

use tropism_sandbox::Sandbox;

use crate::support::*;

/// Each arena's name, its ticks, and the hash of every intent, position and attribute in them.
const HASHES: &[(&str, u32, u64)] = &[
    ("ball", 1200, 0x669762221556c3d4),
    ("crowd", 20, 0x2a0eadc0be9b3ef7),
    ("dodge", 1200, 0xb257ea025100605d),
    ("dungeon", 600, 0xa937436b3bee5671),
    ("gallery", 1200, 0x8d799414fb1368e4),
    ("mass", 1200, 0x622269e1030a4abd),
    ("race", 1200, 0x3bff808cc9cb1146),
    ("robots", 1200, 0x606604495d221ac4),
    ("sheepdog", 1200, 0xa5c9bfeabbbc7413),
    ("skirmish", 1200, 0x219121445ede4c4d),
    ("squad", 1200, 0x708cc131b638e664),
    ("stealth", 1200, 0xc4ceb7738d6b3f65),
    ("survival", 1200, 0xef5bed64fc775212),
    ("survival_boss", 1200, 0x78c0354da851872c),
    ("survival_fast", 1200, 0xc9ad681055c265a9),
    ("survival_giants", 1200, 0xbfb3f76f28dbb5c7),
    ("survival_shrink", 1200, 0xa24b0f38c4344e33),
];

#[test]
fn each_sample_arena_gives_its_hash() {
    let changed = HASHES.iter().filter_map(|&(name, ticks, expected)| {
        let arena = sample(name);
        let mut sandbox = Sandbox::new(&arena, arena.seed());
        run(&mut sandbox, ticks);
        (sandbox.hash() != expected).then(|| format!("    ({name:?}, {ticks}, {:#018x}),\n", sandbox.hash()))
    });
    let changed: String = changed.collect();
    assert!(changed.is_empty(), "these now give:\n{changed}");
}

#[test]
fn every_sample_arena_has_a_hash() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../arenas")).unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = files.filter_map(|file| file.strip_suffix(".ron").map(str::to_owned)).collect();
    names.sort();
    assert_eq!(names, HASHES.iter().map(|&(name, ..)| name).collect::<Vec<_>>());
}
