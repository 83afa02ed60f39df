//! What the two ends of the link say, without the socket. Each leading line of JSON is a text message,
//! and the rest is binary: a bundle to the game, or a recording to the editor, cut into pieces.
#![no_main]

use std::sync::LazyLock;

use tropism::record::Recording;
use tropism::{Behaviour, Bundle};
use tropism_editor::workbench::{Command, Workbench};
use tropism_fuzz::{SAMPLES, loaded, packets, playing};
use tropism_link::protocol::{FromEditor, FromGame};

static ROBOT: LazyLock<Behaviour> =
    LazyLock::new(|| Behaviour::load_from(&*SAMPLES, "behaviours/robots/robot.ron").unwrap());

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    packets::mutate(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut rest, mut world) = (bytes, playing::populate(&ROBOT));
    for line in bytes.split_inclusive(|&byte| byte == b'\n').take_while(|line| line.starts_with(b"{")) {
        rest = &rest[line.len()..];
        if let Ok(message) = serde_json::from_slice::<FromGame>(line) {
            assert_eq!(serde_json::from_str::<FromGame>(&serde_json::to_string(&message).unwrap()).unwrap(), message);
        }
        if let Ok(FromEditor::Param { behaviour, name, value }) = serde_json::from_slice(line) {
            loaded(world.find_behaviour(&behaviour).and_then(|id| match value {
                Some(value) => world.set_param(id, &name, value),
                None => world.clear_param(id, &name),
            }));
        }
    }
    loaded(Bundle::read(rest).and_then(|bundle| world.load_bundle(&bundle)));
    playing::step(&mut world, playing::DT);

    let (mut arriving, mut pieces) = (Recording::default(), rest.chunks(rest.len() / 7 + 1));
    while let Some(piece) = arriving.is_empty().then(|| pieces.next()).flatten() {
        arriving.push(piece);
    }
    if arriving.is_empty() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Workbench::open(Some(folder.path())).unwrap();
    loaded(bench.open_stream("game", arriving));
    for piece in pieces {
        loaded(bench.receive(piece));
        bench.finish_work();
        bench.apply(Command::StepForward);
    }
});
