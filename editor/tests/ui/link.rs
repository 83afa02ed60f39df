//! The workbench with a real game on the other end of a socket.

use crate::support::{ARENA, CHILD, Folder, PARENT, eventually, why};
use tropism::{Behaviour, Bundle, Spawn, World};
use tropism_editor::debugger::{DebugCommand, Trigger};
use tropism_editor::documents::{Edit, FileCommand};
use tropism_editor::session::{LinkCommand, Listening, TimeCommand};
use tropism_editor::workbench::{Command, Workbench};
use tropism_link::Link;

const FOX: u64 = 1;

struct Session {
    folder: Folder,
    bench: Workbench,
    link: Link,
    /// As it was exported, before any edit.
    bundle: Bundle,
    world: World,
    /// The fox's velocity at each tick.
    intents: Vec<[f32; 2]>,
}

impl Session {
    fn with(prepare: impl FnOnce(&Folder) -> Behaviour) -> Self {
        let folder = Folder::yard();
        let bundle = Bundle::with_whole_paths(&[prepare(&folder)]).unwrap();
        let mut bench = folder.open(ARENA);
        let home = Some(folder.path(".home"));
        bench.listen(&Listening { address: ([127, 0, 0, 1], 0).into(), origins: Vec::new(), home }).unwrap();
        let mut session = Self { folder, bench, link: Link::default(), bundle, world: World::new(0), intents: vec![] };
        session.start_game();
        session
    }

    fn new() -> Self {
        let session = Self::with(|folder| {
            let exported = Bundle::new(&[Behaviour::load(folder.path(CHILD)).unwrap()]).unwrap();
            exported.behaviours().next().unwrap().1.clone()
        });
        session.linked()
    }

    fn linked(mut self) -> Self {
        self.until(|it| it.bench.follows_game() && it.tick() > 20);
        self
    }

    fn start_game(&mut self) {
        self.link = Link::new("Yard", self.bench.link.as_ref().unwrap().key()).unwrap();
        (self.world, self.intents) = (World::new(0), Vec::new());
        self.world.load_bundle(&self.bundle).unwrap();
        let behaviour = self.world.behaviours().next().map(|(id, _)| id);
        self.world.spawn(FOX, Spawn { behaviour, ..Spawn::default() }).unwrap();
        self.world.spawn(2, Spawn { tags: &["hen"], position: [900.0, 300.0], ..Spawn::default() }).unwrap();
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        eventually(|| {
            if self.link.update(&mut self.world) {
                self.world.set_motion(FOX, [0.0, self.intents.len() as f32], [0.0; 2]).unwrap();
                self.world.step(1.0 / 60.0).unwrap();
                self.intents.push(self.world.intent(FOX).unwrap().velocity());
            }
            self.bench.poll_files();
            self.bench.poll_link();
            self.bench.advance(1.0 / 60.0);
            self.bench.finish_work();
            is_done(self)
        });
    }

    fn tick(&self) -> u64 {
        self.bench.session.timeline().unwrap().tick()
    }

    fn speed(&self) -> f32 {
        self.intents.last().map_or(0.0, |&velocity| glam::Vec2::from(velocity).length().round())
    }

    fn play_a_while(&mut self) {
        let tick = self.world.tick();
        self.until(|it| it.world.tick() > tick + 30);
    }

    fn await_pause(&mut self) {
        self.until(|it| it.link.is_paused());
    }
}

fn set_speed(file: &str, value: f32) -> Edit {
    Edit::SetParam { file: file.to_owned(), name: "speed".to_owned(), value }
}

#[test]
fn the_reasons_at_any_past_tick_are_the_games_intents() {
    let mut session = Session::new();
    for tick in 0..20 {
        session.bench.apply(Command::Time(TimeCommand::Seek(tick)));
        assert_eq!(why(&session.bench).velocity, session.intents[tick as usize]);
    }
    assert_ne!(session.intents[0], session.intents[19]);
}

#[test]
fn a_save_reloads_the_game_and_keeps_its_memory_but_a_broken_one_is_not_sent() {
    let session = Session::with(|folder| {
        folder.edit(PARENT, "values:", r#"memory: { "steps": (start: 0, set: "steps + 1") }, values:"#);
        Behaviour::load(folder.path(CHILD)).unwrap()
    });
    let mut session = session.linked();
    let memory = |it: &Session| it.world.explain(FOX, 1.0 / 60.0).unwrap().memory[0].value.number().unwrap();
    session.bench.apply(Command::TogglePause);
    session.await_pause();
    let before = memory(&session);
    session.folder.edit(PARENT, r#""speed": 60"#, r#""speed": 90"#);
    session.until(|it| it.world.behaviours().all(|(_, fox)| fox.params()[0].value == 90.0));
    assert!(before > 20.0 && before == memory(&session), "{before}");
    session.bench.apply(Command::TogglePause);
    session.until(|it| it.speed() == 90.0);

    session.folder.edit(PARENT, r#""speed": 90"#, r#""speed": 120 oops"#);
    session.until(|it| it.bench.documents.library().error_count() > 0);
    session.play_a_while();
    assert_eq!((session.speed(), session.bench.link.as_ref().unwrap().trouble()), (90.0, None));
}

#[test]
fn a_slider_acts_at_once_and_is_written_to_the_projects_file() {
    let mut session = Session::new();
    session.bench.apply(Command::Drag(set_speed("animal.ron", 75.0)));
    session.until(|it| it.speed() == 75.0);
    session.bench.apply(Command::Release);
    session.play_a_while();
    assert_eq!(session.speed(), 75.0);
    // No override is left to hide it.
    session.folder.edit(PARENT, r#""speed": 75"#, r#""speed": 40"#);
    session.until(|it| it.speed() == 40.0);
}

#[test]
fn a_change_in_the_past_is_a_what_if_until_it_is_kept() {
    let mut session = Session::new();
    session.bench.apply(Command::Time(TimeCommand::Seek(5)));
    session.await_pause();
    session.bench.apply(Command::Edit(set_speed("fox.ron", 99.0)));
    session.bench.apply(Command::Link(LinkCommand::SetPausesGame(false)));
    session.play_a_while();
    assert!(session.bench.session.timeline().unwrap().what_if().unwrap().difference().is_some());
    assert_eq!(session.speed(), 60.0);
    session.bench.apply(Command::Time(TimeCommand::KeepWhatIf));
    session.until(|it| it.speed() == 99.0);
    session.bench.apply(Command::Link(LinkCommand::GoLive));
    session.until(|it| it.bench.follows_game() && it.tick() + 10 > it.world.tick());
}

#[test]
fn stepping_past_the_end_steps_the_game() {
    let mut session = Session::new();
    session.bench.apply(Command::TogglePause);
    session.await_pause();
    let held = session.world.tick();
    session.until(|it| it.bench.session.timeline().unwrap().ticks().end == held);
    (session.tick()..held + 2).for_each(|_| session.bench.apply(Command::StepForward));
    session.until(|it| it.tick() == held + 2);
    assert_eq!(session.world.tick(), held + 2);
}

#[test]
fn a_breakpoint_pauses_the_game() {
    // Ticks arrive a few at a time, so one of these falls on the first of a delivery.
    for ahead in 40..46 {
        let mut session = Session::new();
        let row = session.world.tick() + ahead;
        let trigger = Trigger::Becomes(format!("self.pos.y > {row}"));
        session.bench.apply(Command::Debug(DebugCommand::AddBreakpoint { trigger, bot: None }));
        session.await_pause();
        assert_eq!(session.tick(), row + 1);
    }
}

#[test]
fn a_restarted_game_gets_the_edits_and_stopping_goes_back_to_the_arena() {
    let mut session = Session::new();
    session.bench.apply(Command::Edit(set_speed("fox.ron", 99.0)));
    session.start_game();
    session.until(|it| it.speed() == 99.0 && it.tick() <= it.world.tick());

    let (key, address) = session.bench.link.as_ref().map(|link| (link.key().to_owned(), link.address())).unwrap();
    session.bench.apply(Command::Link(LinkCommand::Stop));
    assert_eq!(session.bench.documents.arena_path(), Some(ARENA));
    assert!(!session.bench.session.timeline().unwrap().is_of_game());
    session
        .bench
        .listen(&Listening { address, origins: Vec::new(), home: Some(session.folder.path(".home")) })
        .unwrap();
    assert_eq!(session.bench.link.as_ref().unwrap().key(), key);
    session.linked();
}

#[test]
fn a_path_from_the_game_reaches_no_file_outside_the_project() {
    let (outside, text) = (
        Folder::empty(),
        r#"Behaviour(params: { "speed": 5 }, steering: { "on": "(1, 0)" }, motion: Heading(speed: "speed"))"#,
    );
    outside.write("secret.ron", text);
    let mut session = Session::with(|_| Behaviour::load(outside.path("secret.ron")).unwrap()).linked();
    let path = session.world.behaviours().next().unwrap().1.path().to_owned();
    assert_eq!(session.bench.documents.project().locate(&path), None);
    session.bench.apply(Command::Edit(set_speed(&path, 8.0)));
    session.bench.apply(Command::File(FileCommand::SaveAll));
    session.until(|it| it.speed() == 8.0);
    assert_eq!(std::fs::read_to_string(outside.path("secret.ron")).unwrap(), text);
}

#[test]
fn of_two_files_with_one_name_the_games_own_is_chosen() {
    let session = Session::with(|folder| {
        folder.write("behaviours/other/animal.ron", folder.edited(PARENT, "60", "11"));
        Behaviour::parse("animal.ron", &folder.edited(PARENT, "60", "60")).unwrap()
    });
    let session = session.linked();
    assert_eq!(session.bench.documents.project().locate("animal.ron"), Some(session.folder.path(PARENT)));
}

#[test]
fn unsaved_text_is_not_displaced_by_a_game() {
    let mut session = Session::with(|folder| Behaviour::load(folder.path(CHILD)).unwrap());
    let text = session.folder.edited(PARENT, r#""speed": 60"#, r#""speed": 70"#);
    session.bench.apply(Command::File(FileCommand::Type { path: PARENT.to_owned(), text }));
    session.until(|it| it.bench.link.as_ref().unwrap().trouble().is_some());
    assert!(session.bench.documents.draft(PARENT).is_some() && !session.bench.follows_game());
    session.bench.apply(Command::File(FileCommand::SaveAll));
    session.until(|it| it.speed() == 70.0);
}

#[test]
fn a_forced_state_reaches_the_game_and_an_attribute_is_only_a_what_if() {
    use tropism_sandbox::Poke;
    let mut session = Session::new();
    session.bench.apply(Command::Poke(Poke::State { bot: FOX, name: Some("rest".to_owned()) }));
    session.until(|it| it.world.intent(FOX).unwrap().state() == Some("rest"));
    session.bench.apply(Command::Poke(Poke::Attribute { body: FOX, name: "mood".to_owned(), value: 1.0.into() }));
    assert!(session.bench.session.timeline().unwrap().what_if().is_some());
    assert_eq!(session.world.attributes(Some(FOX)).count(), 0);
}
