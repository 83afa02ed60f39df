//! What each sample arena comes to. A commit that changes a hash says why.

use tropism_sandbox::Sandbox;

use crate::support::*;

/// Each arena's name, its ticks, and the hash of every intent, position and attribute in them.
const HASHES: &[(&str, u32, u64)] = &[
    ("ball", 1200, 0x898cfdf72350dda3),
    ("crowd", 20, 0x20a6553bac377fef),
    ("dodge", 1200, 0x158ec7b2d9cbb9c1),
    ("dungeon", 600, 0xb9dac23eb1b24ab0),
    ("gallery", 1200, 0x7422f5b77ac2171d),
    ("mass", 1200, 0x7c27f7deba27528d),
    ("robots", 1200, 0x606604495d221ac4),
    ("sheepdog", 1200, 0xc41aa7a92fa50e23),
    ("squad", 1200, 0x1e9090d187fb57b6),
    ("stealth", 1200, 0x12b086464e38f2f1),
    ("survival", 1200, 0xef5bed64fc775212),
    ("survival_boss", 1200, 0xa0dcc9527bd53188),
    ("survival_fast", 1200, 0xbfa5d71d8e99be9b),
    ("survival_giants", 1200, 0xc895eb9f83407edb),
    ("survival_shrink", 1200, 0x9c353869fc36a674),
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
