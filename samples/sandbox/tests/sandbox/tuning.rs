//! An arena's own params, and presets.

use tropism_sandbox::Sandbox;

use crate::support::*;

const HERD: &str = r#"
    params: { "size": 2, "health": 10 },
    presets: { "hard": { "size": 5 } },
    kinds: { "cow": (attributes: { "hp": "health" }) },
    spawns: { "herd": (kind: "cow", count: "size") },
"#;

#[test]
fn a_param_or_a_preset_at_the_start_gives_the_game_that_the_file_would() {
    let mut written = start(&HERD.replace(r#""size": 2"#, r#""size": 5"#));
    run(&mut written, 5);
    let (mut set, mut preset) = (start(HERD), start(HERD));
    set.set_param("arena.size", 5.0).unwrap();
    preset.set_preset(Some("hard")).unwrap();
    for mut sandbox in [set, preset] {
        run(&mut sandbox, 5);
        assert_eq!((all(&sandbox, "cow").count(), sandbox.hash()), (5, written.hash()));
        let restored = Sandbox::restore(sandbox.arena(), &sandbox.save()).unwrap();
        assert_eq!(restored.params().next().unwrap().1, 5.0);
    }
}

#[test]
fn an_edited_param_reaches_a_running_game() {
    let mut sandbox = start(HERD);
    run(&mut sandbox, 5);
    sandbox.reload_arena(&arena(&HERD.replace(r#""size": 2, "health": 10"#, r#""size": 3, "health": 7"#)));
    run(&mut sandbox, 1);
    assert_eq!(Vec::from_iter(all(&sandbox, "cow").map(|cow| cow.attribute("hp").unwrap())), [7.0; 3]);
}

#[test]
fn slips_in_params_and_presets_are_named() {
    assert!(start(HERD).set_preset(Some("hrad")).unwrap_err().to_string().contains("`hard`"));
    for (slip, expected) in [(r#"count: "sise""#, "did you mean `size`"), (r#"count: "action.size""#, "for effects")] {
        let refusal = load(&HERD.replace(r#"count: "size""#, slip), &[]).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
