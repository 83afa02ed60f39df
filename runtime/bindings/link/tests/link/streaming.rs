use tropism::record::Recording;
use tropism::{Behaviour, Bundle, Spawn, World};
use tropism_link::listen::{Event, Listener};
use tropism_link::protocol::FromEditor;
use tropism_link::{Link, Status};

use crate::{TOKEN, eventually, listen, listen_on};

const PATH: &str = "bots/walker.ron";

fn walker(speed: u32) -> Behaviour {
    let rest = r#"steering: { "on": "(1, 0)" }, motion: Heading(speed: "speed")"#;
    Behaviour::parse(PATH, &format!(r#"Behaviour(params: {{ "speed": {speed} }}, {rest})"#)).unwrap()
}

fn new_world() -> World {
    let mut world = World::new(0);
    let behaviour = Some(world.add_behaviour(&walker(10)));
    world.spawn(1, Spawn { behaviour, ..Spawn::default() }).unwrap();
    world
}

struct Pair {
    editor: Listener,
    link: Link,
    world: World,
    heard: Recording,
    runs: Vec<String>,
    troubles: Vec<String>,
}

impl Pair {
    fn new() -> Self {
        let editor = listen();
        let link = Link::new("game", &format!("{TOKEN}@{}", editor.address())).unwrap();
        let mut pair =
            Self { editor, link, world: new_world(), heard: Recording::default(), runs: vec![], troubles: vec![] };
        pair.until(|it| it.heard.ticks().end > 0);
        pair
    }

    fn frame(&mut self) {
        if self.link.update(&mut self.world) {
            self.world.step(1.0 / 60.0).unwrap();
        }
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        eventually(|| {
            self.frame();
            for event in self.editor.take_events() {
                match event {
                    Event::Begin { run, .. } => self.runs.push(run),
                    Event::Recording(bytes) => self.heard.push(&bytes),
                    Event::Trouble(text) => self.troubles.push(text),
                    _ => {}
                }
            }
            is_done(self)
        });
    }

    fn speed(&self) -> f32 {
        self.world.intent(1).unwrap().velocity()[0]
    }

    fn set_speed(&self, value: Option<f32>) {
        self.editor.send(&FromEditor::Param { behaviour: PATH.to_owned(), name: "speed".to_owned(), value });
    }
}

#[test]
fn changes_reach_the_game_and_the_stream_replays_exactly() {
    let mut pair = Pair::new();
    pair.editor.send_bundle(Bundle::with_whole_paths(&[walker(20)]).unwrap().to_bytes()).unwrap();
    pair.until(|it| it.speed() == 20.0);
    assert_eq!(pair.world.behaviours().map(|(_, it)| it.path()).collect::<Vec<_>>(), [PATH]);
    pair.set_speed(Some(30.0));
    pair.until(|it| it.speed() == 30.0);
    pair.set_speed(None);
    pair.until(|it| it.speed() == 20.0);

    pair.editor.send_bundle(b"nonsense".to_vec()).unwrap();
    let tick = pair.world.tick();
    pair.until(|it| !it.troubles.is_empty() && it.heard.ticks().end > tick);
    assert!(pair.troubles[0].contains("bundle") && pair.speed() == 20.0);
    let verdict = pair.heard.verify().unwrap();
    assert!(verdict.ticks > tick && verdict.differing.is_empty());
}

#[test]
fn a_pause_holds_the_game_and_a_step_gives_one_tick() {
    let mut pair = Pair::new();
    pair.editor.set_paused(true);
    pair.until(|it| it.link.is_paused());
    let tick = pair.world.tick();
    (0..2).for_each(|_| pair.editor.send(&FromEditor::Step));
    pair.until(|it| it.heard.ticks().end >= tick + 2);
    (0..10).for_each(|_| pair.frame());
    assert_eq!(pair.world.tick(), tick + 2);
    pair.editor.set_paused(false);
    pair.until(|it| it.world.tick() > tick + 10);
}

#[test]
fn an_editor_that_goes_leaves_no_pause_or_override_and_the_next_gets_the_past() {
    let mut pair = Pair::new();
    pair.set_speed(Some(30.0));
    pair.until(|it| it.speed() == 30.0);
    pair.editor.set_paused(true);
    pair.until(|it| it.link.is_paused());

    let address = pair.editor.address();
    (pair.editor, pair.heard) = (listen(), Recording::default());
    pair.until(|it| it.speed() == 10.0 && it.link.status() == Status::Waiting);
    pair.editor = listen_on(address);
    let tick = pair.world.tick();
    pair.until(|it| it.heard.ticks().end > tick);
    assert_eq!((pair.heard.ticks().start, pair.heard.spans().len()), (0, 1));
}

#[test]
fn another_world_is_another_run() {
    let mut pair = Pair::new();
    pair.world = new_world();
    pair.until(|it| it.runs.len() == 2);
    assert_ne!(pair.runs[0], pair.runs[1]);
}

#[test]
fn an_editor_that_does_not_read_gets_a_gap_and_then_the_present() {
    const TICKS: u64 = 300;
    let mut pair = Pair::new();
    let mut state = 1_u64;
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 56) as u8
    };
    // Noise does not compress, so this is far more than every buffer on the way holds.
    let noise: Vec<u8> = (0..256 << 10).map(|_| next()).collect();
    for _ in 0..TICKS {
        pair.world.record_note("noise", &noise);
        pair.frame();
    }
    let tick = pair.world.tick();
    pair.until(|it| it.heard.ticks().end > tick);
    assert!(pair.heard.spans().len() > 1 && pair.runs.iter().all(|run| *run == pair.runs[0]));
    assert!(pair.heard.byte_len() < TICKS as usize * noise.len() / 2, "{} bytes were kept", pair.heard.byte_len());
    assert_eq!((pair.heard.damage(), pair.heard.verify().unwrap().differing), (None, vec![]));
}

#[test]
fn a_link_that_is_dropped_has_hung_up_by_then() {
    use std::io::Read;
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let link = Link::new("game", &format!("{TOKEN}@{}", silent.local_addr().unwrap())).unwrap();
    let (mut stream, _) = silent.accept().unwrap();
    drop(link);
    // The game's thread would otherwise wait some seconds for an answer.
    stream.set_read_timeout(Some(std::time::Duration::from_secs(1))).unwrap();
    assert!(stream.read_to_end(&mut Vec::new()).is_ok());
}
