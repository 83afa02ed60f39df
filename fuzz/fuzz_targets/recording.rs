//! A recording, as `tropism replay` plays it and as the editor opens it.
#![no_main]

use tropism::record::Recording;
use tropism_editor::session::TimeCommand;
use tropism_editor::workbench::{Command, Workbench};
use tropism_fuzz::{loaded, packets, playing};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    packets::mutate(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(recording) = loaded(Recording::read(bytes)) else { return };
    loaded(recording.verify());
    let ticks = recording.ticks();
    let Some(player) = loaded(recording.play_from(ticks.start)) else { return };
    playing::question(player.world());

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fuzzed.trec");
    std::fs::write(&path, bytes).unwrap();
    let Some(mut bench) = loaded(Workbench::open(Some(&path))) else { return };
    bench.finish_work();
    bench.apply(Command::Time(TimeCommand::Seek(ticks.end)));
    bench.apply(Command::StepBack);
    bench.apply(Command::Time(TimeCommand::Resimulate));
    bench.finish_work();
});
