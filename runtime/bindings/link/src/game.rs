//! The game's end of the link.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex};

use tropism::record::Options;
use tropism::{BehaviourId, Error, World};
use tungstenite::{Bytes, Message};

use crate::dialling::{self, Dialler, Mailbox, Request};
use crate::key::{BadKey, Key};
use crate::protocol::{FromGame, LEASE, PIECE, unique_name};
use crate::wire::{json, lock};

/// With this much unsent, the recording is dropped until the editor has caught up.
const MAX_UNSENT: usize = 4 << 20;
/// The ring that a link keeps, if the game keeps none.
const RING_SECONDS: f32 = 30.0;
const RING_BYTES: usize = 16 << 20;

/// How a link stands. It prints as a sentence for a log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has no key, and does nothing.
    #[default]
    Off,
    /// No editor is listening. It keeps trying.
    Waiting,
    /// The editor is receiving the game.
    Linked,
    /// The editor said no, for this reason. It keeps trying.
    Refused(String),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("the link is off"),
            Self::Waiting => f.write_str("waiting for the editor"),
            Self::Linked => f.write_str("linked to the editor"),
            Self::Refused(reason) => write!(f, "the editor refused the link: {reason}"),
        }
    }
}

/// A link to the editor, which connects and reconnects by itself. The default one is off. Dropping it
/// waits for its thread, so a library that holds it can then be unloaded.
#[derive(Default)]
pub struct Link {
    _dialler: Option<Dialler>,
    mailbox: Option<Arc<Mutex<Mailbox>>>,
    connection: u64,
    /// The name of the world that was last seen, and its tick then.
    run: Option<(String, u64)>,
    /// The editor that has been sent this run's past.
    briefed: Option<String>,
    /// False until a keyframe has been sent, and again once anything is dropped.
    is_in_step: bool,
    /// How much may be unsent: the usual, on top of what the stream began with.
    allowance: usize,
    is_paused: bool,
    steps_owed: u32,
    /// Those that the editor has overridden, to be undone if it goes.
    overrides: BTreeSet<(BehaviourId, String)>,
}

impl Link {
    /// Starts a thread that looks for the editor. `name` is what the editor calls the game, and `key` is
    /// the one that the editor shows.
    pub fn new(name: &str, key: &str) -> Result<Self, BadKey> {
        let (key, name) = (Key::parse(key)?, name.to_owned());
        let mailbox = Arc::new(Mutex::new(Mailbox { status: Status::Waiting, ..Mailbox::default() }));
        let theirs = Arc::clone(&mailbox);
        let thread = std::thread::Builder::new().name("tropism-link".to_owned());
        let Ok(thread) = thread.spawn(move || dialling::run(&key, &name, &theirs)) else { return Ok(Self::default()) };
        let dialler = Dialler { thread: Some(thread), mailbox: Arc::clone(&mailbox) };
        Ok(Self { mailbox: Some(mailbox), _dialler: Some(dialler), ..Self::default() })
    }

    /// Takes the key from the environment variable `TROPISM_LINK`. Without one, the link is off.
    pub fn from_env(name: &str) -> Result<Self, BadKey> {
        match std::env::var_os("TROPISM_LINK").filter(|key| !key.is_empty()) {
            Some(key) => Self::new(name, &key.to_string_lossy()),
            None => Ok(Self::default()),
        }
    }

    /// Whether it is connected, and if not, why not.
    pub fn status(&self) -> Status {
        self.mailbox.as_ref().map_or(Status::Off, |mailbox| lock(mailbox).status.clone())
    }

    /// Whether the editor wanted the game paused, at the last [`Link::update`].
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Takes in the editor's changes, and sends what has happened. Call it before each tick, and keep
    /// calling it while paused. It never waits.
    ///
    /// Gives false if the editor asks the game to leave this tick out, which the game may ignore.
    ///
    /// It makes the world record its last 30 seconds, unless it records already, and it uses
    /// [`World::take_recording`], so the game must not. The world may be another one from call to call.
    pub fn update(&mut self, world: &mut World) -> bool {
        let Some(shared) = self.mailbox.clone() else { return true };
        self.follow(world);
        let mut mailbox = lock(&shared);
        let (connection, unsent) = (mailbox.connection, mailbox.outgoing_bytes);
        let requests = std::mem::take(&mut mailbox.requests);
        let (is_linked, editor) =
            (mailbox.status == Status::Linked, (!self.is_in_step).then(|| mailbox.editor.clone()));
        self.is_paused = mailbox.paused_at.is_some_and(|asked| asked.elapsed() < LEASE);
        drop(mailbox);

        if std::mem::replace(&mut self.connection, connection) != connection {
            self.is_in_step = false;
            for (behaviour, name) in std::mem::take(&mut self.overrides) {
                world.clear_param(behaviour, &name).ok();
            }
        }
        let troubles = requests.into_iter().filter_map(|request| self.obey(request, world).err());
        let mut messages: Vec<_> = troubles.map(|it| json(&FromGame::Trouble { text: it.to_string() })).collect();
        self.is_in_step &= unsent <= self.allowance;
        match editor {
            _ if self.is_in_step => messages.extend(pieces(world.take_recording())),
            Some(editor) if is_linked && unsent == 0 => messages.extend(self.begin(world, editor)),
            _ => messages.retain(|_| unsent <= self.allowance),
        }
        if !messages.is_empty()
            && let mut mailbox = lock(&shared)
            && mailbox.connection == connection
        {
            messages.into_iter().for_each(|message| mailbox.post(message));
        }

        let runs = !self.is_paused || self.steps_owed > 0;
        self.steps_owed = if self.is_paused { self.steps_owed.saturating_sub(1) } else { 0 };
        runs
    }

    /// Notices a new level, or a loaded save.
    fn follow(&mut self, world: &mut World) {
        match &mut self.run {
            Some((_, tick)) if world.is_recording() && world.tick() >= *tick => *tick = world.tick(),
            _ => {
                if !world.is_recording() {
                    let ring = Options { max_seconds: RING_SECONDS, max_bytes: RING_BYTES, ..Options::default() };
                    world.start_recording(ring);
                }
                (self.run, self.briefed, self.is_in_step) = (Some((unique_name(), world.tick())), None, false);
                self.overrides.clear();
            }
        }
    }

    /// An editor that is new to this run gets the whole ring. One that is not gets a gap.
    fn begin(&mut self, world: &mut World, editor: String) -> impl Iterator<Item = Message> + use<> {
        world.take_recording();
        let is_new = self.briefed.replace(editor) != self.briefed;
        let ring = is_new.then(|| world.recording()).filter(|ring| ring.len() <= 2 * RING_BYTES);
        let bytes = ring.unwrap_or_else(|| {
            world.request_keyframe();
            world.take_recording()
        });
        (self.is_in_step, self.allowance) = (true, bytes.len() + MAX_UNSENT);
        let run = self.run.as_ref().map(|(run, _)| run.clone()).unwrap_or_default();
        std::iter::once(json(&FromGame::Begin { run, takes_pokes: true })).chain(pieces(bytes))
    }

    fn obey(&mut self, request: Request, world: &mut World) -> Result<(), Error> {
        match request {
            Request::Reload(bundle) => world.load_bundle(&bundle?)?,
            Request::Poke(poke) => poke.apply(world)?,
            Request::Step => self.steps_owed = self.steps_owed.saturating_add(1),
            Request::Param { behaviour, name, value } => {
                let behaviour = world.find_behaviour(&behaviour)?;
                if let Some(value) = value {
                    world.set_param(behaviour, &name, value)?;
                    self.overrides.insert((behaviour, name));
                } else if self.overrides.remove(&(behaviour, name.clone())) {
                    world.clear_param(behaviour, &name)?;
                }
            }
        }
        Ok(())
    }
}

fn pieces(bytes: Vec<u8>) -> impl Iterator<Item = Message> {
    let mut rest = Bytes::from(bytes);
    std::iter::from_fn(move || (!rest.is_empty()).then(|| Message::Binary(rest.split_to(rest.len().min(PIECE)))))
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("status", &self.status()).finish_non_exhaustive()
    }
}
