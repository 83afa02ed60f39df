//! A check file. One that loads is run, and stopped after a moment.
#![no_main]

use std::sync::mpsc;
use std::time::Duration;

use tropism_editor::lab::Check;
use tropism_editor::platform::Crew;
use tropism_fuzz::{Among, loaded};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = Among { path: "samples/checks/fuzzed.ron", text };
    let Some(ready) = loaded(Check::load(&files, files.path).and_then(|check| check.ready(None))) else { return };
    let (crew, (running, stopped)) = (&Crew::new(Some(1)), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || stopped.recv_timeout(Duration::from_millis(30)).inspect_err(|_| crew.cancel()));
        loaded(ready.run(crew)).into_iter().flatten().for_each(|verdict| _ = verdict.complaint());
        drop(running);
    });
});
