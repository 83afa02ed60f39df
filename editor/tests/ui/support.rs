//! A small project on disk, and ways to wait for its saves.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use glam::Vec2;
use tempfile::TempDir;
use tropism::trace::Explanation;
use tropism_editor::documents::FileKind;
use tropism_editor::workbench::{Command, Workbench};
use tropism_sandbox::{BodyView, Scene};

pub const PARENT: &str = "behaviours/animal.ron";
pub const CHILD: &str = "behaviours/fox.ron";
pub const ARENA: &str = "arenas/yard.ron";

const PARENT_TEXT: &str = r#"Behaviour(
    params: { "speed": 60, "keenness": 2 },
    senses: {
        "prey": Nearest(tag: "hen", every: 100),
        "den": Best(from: Disc(radius: 80, count: 9), score: "comfort(it)"),
    },
    values: { "hunger": "ramp(10)" },
    fields: {
        "comfort": {
            "hens": Around(target: "prey", curve: [(0, 3), (2000, 0)]),
            "fence": FromEdge(curve: [(0, -2), (100, 0)]),
        },
    },
    decide: (every: 0.5),
    states: {
        "chase": (weight: "keenness + hunger", steering: { "pounce": Seek(target: "prey"), "drift": "(0, 1)" }),
        "rest": (weight: 1, steering: { "home": Seek(target: "den") }),
    },
    actions: { "bark": (cooldown: 30) },
    motion: Heading(speed: "speed"),
)
"#;

const CHILD_TEXT: &str = r#"Behaviour(
    extends: "animal.ron",
    params: { "keenness": 3 },
)
"#;

const ARENA_TEXT: &str = r#"Arena(
    watch: "fox",
    bounds: Box(size: (2000, 1500)),
    kinds: {
        "hen": (tags: "hen", radius: 20),
        "fox": (radius: 20, behaviour: "../behaviours/fox.ron"),
        "farmer": (radius: 20, speed: 100),
    },
    spawns: {
        "hens": (kind: "hen", at: (1800, 400)),
        "foxes": (kind: "fox", at: [(200, 400), (200, 1000)], facing: (1, 0)),
        "farmer": (kind: "farmer", at: (1000, 1200)),
    },
    player: (kind: "farmer"),
)
"#;

pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Two foxes that chase a hen, and a farmer to play as.
    pub fn yard() -> Self {
        let folder = Self::empty();
        for (path, text) in [(PARENT, PARENT_TEXT), (CHILD, CHILD_TEXT), (ARENA, ARENA_TEXT)] {
            folder.write(path, text);
        }
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn open(&self, path: &str) -> Workbench {
        Workbench::open(Some(&self.path(path))).unwrap()
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    /// The file's text with a change, which is not saved.
    #[track_caller]
    pub fn edited(&self, path: &str, old: &str, new: &str) -> String {
        let text = fs::read_to_string(self.path(path)).unwrap();
        assert!(text.contains(old), "{path} has no `{old}`");
        text.replace(old, new)
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        self.write(path, self.edited(path, old, new));
    }

    pub fn delete(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }
}

/// Tries until it succeeds. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut attempt: impl FnMut() -> bool) {
    let started = Instant::now();
    while !attempt() {
        assert!(started.elapsed() < Duration::from_secs(60), "what was waited for never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn poll_until(bench: &mut Workbench, is_done: impl Fn(&Workbench) -> bool) {
    eventually(|| {
        bench.poll_files();
        is_done(bench)
    });
}

/// Waits out the second look that follows the watching of a new folder, so that a later reload
/// can only have come from a later save.
pub fn settle(bench: &mut Workbench) {
    eventually(|| bench.poll_files().is_none());
}

#[track_caller]
pub fn await_reload(bench: &mut Workbench) {
    let before = bench.session.log.reloads();
    poll_until(bench, |bench| bench.session.log.reloads() > before);
    settle(bench);
}

pub fn step(bench: &mut Workbench, ticks: u32) {
    (0..ticks).for_each(|_| bench.apply(Command::StepForward));
}

#[track_caller]
pub fn game(bench: &Workbench) -> &Scene {
    bench.session.scene().unwrap_or_else(|| panic!("nothing is running: {:?}", bench.documents.library().problems()))
}

#[track_caller]
pub fn why(bench: &Workbench) -> &Explanation {
    bench.session.focus.explanation().expect("a bot is selected")
}

pub fn selected(bench: &Workbench) -> BodyView<'_> {
    game(bench).body(why(bench).id).unwrap()
}

pub fn all<'a>(bench: &'a Workbench, kind: &str) -> Vec<BodyView<'a>> {
    game(bench).bodies().filter(|body| body.kind() == kind).collect()
}

pub fn speed_of(body: BodyView<'_>) -> f32 {
    Vec2::from(body.velocity()).length().round()
}

/// How fast the selected bot really moves, a couple of steps from now.
pub fn speed(bench: &mut Workbench) -> f32 {
    step(bench, 2);
    speed_of(selected(bench))
}

pub fn state(bench: &Workbench) -> &str {
    let decision = why(bench).decision.as_ref().unwrap();
    &decision.states[decision.current.unwrap()].name
}

pub fn listed(bench: &Workbench, kind: FileKind) -> Vec<&str> {
    bench.documents.library().files(kind).map(|(path, _)| path).collect()
}
