//! A compressed save. That of a large game is made on another thread, so that no frame waits for it.

use std::sync::{Arc, LazyLock, mpsc};
use std::time::Duration;

use tropism_sandbox::Sandbox;
use web_time::Instant;

/// A game with more bodies than this takes a noticeable part of a frame to save.
const LARGE: usize = 2000;

/// One thread does them all, since a new one may take over the window's core for some milliseconds.
static PACKER: LazyLock<mpsc::Sender<Packed>> = LazyLock::new(|| {
    let (sender, waiting) = mpsc::channel::<Packed>();
    let pack = move || waiting.into_iter().for_each(|packed| _ = packed.bytes());
    std::thread::Builder::new().name("keyframe".to_owned()).spawn(pack).ok();
    sender
});

struct Made {
    bytes: Box<[u8]>,
    cost: Duration,
}

#[derive(Clone)]
pub(super) struct Packed {
    made: Arc<LazyLock<Made, Box<dyn FnOnce() -> Made + Send>>>,
    /// The size and cost of the save before, which stand in until this one is made.
    estimate: (usize, Duration),
}

impl Packed {
    pub fn new(sandbox: &Sandbox, before: Option<&Self>) -> Self {
        let Some(before) = before.filter(|_| sandbox.bodies().nth(LARGE).is_some()) else {
            let made = make(sandbox);
            return Self { estimate: (made.bytes.len(), made.cost), made: Arc::new(LazyLock::new(Box::new(|| made))) };
        };
        // Waiting here keeps copies of the game from piling up behind a slow thread.
        let estimate = (before.bytes().len(), before.cost());
        let copy = sandbox.clone();
        let packed = Self { made: Arc::new(LazyLock::new(Box::new(move || make(&copy)))), estimate };
        // If no thread can be had, whoever first needs the bytes makes them.
        PACKER.send(packed.clone()).ok();
        packed
    }

    /// Waits, if they are still being made.
    pub fn bytes(&self) -> &[u8] {
        &self.made.bytes
    }

    pub fn len(&self) -> usize {
        LazyLock::get(&self.made).map_or(self.estimate.0, |made| made.bytes.len())
    }

    /// How long it took to make.
    pub fn cost(&self) -> Duration {
        LazyLock::get(&self.made).map_or(self.estimate.1, |made| made.cost)
    }
}

fn make(sandbox: &Sandbox) -> Made {
    let started = Instant::now();
    let bytes = lz4_flex::block::compress_prepend_size(&sandbox.save()).into();
    Made { bytes, cost: started.elapsed() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_game_is_saved_as_it_was_when_asked() {
        let text = r#"Arena(kinds: { "ant": (drift: 9) }, spawns: { "ants": (kind: "ant", count: 2500) })"#;
        let files = std::collections::BTreeMap::from([("ants.ron".to_owned(), text.to_owned())]);
        let mut sandbox = Sandbox::new(&tropism_sandbox::Arena::load(&files, "ants.ron").unwrap(), 1);
        let first = Packed::new(&sandbox, None);
        sandbox.step(&Default::default());
        let (expected, second) = (sandbox.save(), Packed::new(&sandbox, Some(&first)));
        sandbox.step(&Default::default());
        assert_eq!(lz4_flex::block::decompress_size_prepended(second.bytes()).unwrap(), expected);
        assert_eq!(second.len(), second.bytes().len());
    }
}
