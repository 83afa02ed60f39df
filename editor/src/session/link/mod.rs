//! The link to a running game: its recording comes in, and changes and requests go out.

mod files;
mod listening;
mod pacing;
mod receiving;

use std::collections::BTreeMap;
use std::net::SocketAddr;

use tropism::Behaviour;
use tropism::record::Recording;
use tropism_link::listen::Listener;

use super::{Session, StepWatcher};
use crate::documents::{Documents, Shelved, Tone};
pub use listening::{Listening, parse_address};

/// What a person asks of the link.
#[derive(Clone, Debug, PartialEq)]
pub enum LinkCommand {
    Listen(Listening),
    /// Lets the game go, and goes back to the project.
    Stop,
    /// Jumps to the game's present, and plays.
    GoLive,
    /// Whether the game is asked to pause while the editor is paused or in the past.
    SetPausesGame(bool),
}

/// The editor's end of the link, while it listens.
pub struct GameLink {
    listener: Listener,
    key: String,
    /// The name of the game that is connected.
    game: Option<String>,
    run: Option<String>,
    /// A run that is not on the timeline yet.
    arriving: Option<Recording>,
    home: Option<Shelved>,
    /// By path, what this connection has sent.
    sent: BTreeMap<String, Behaviour>,
    /// How far the playhead has come, while it keeps up with the game.
    followed_to: Option<u64>,
    steps_awaited: u32,
    pauses_game: bool,
    takes_pokes: bool,
    trouble: Option<String>,
    news: Vec<String>,
}

impl GameLink {
    /// What a game needs in order to connect.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    /// The name of the game that is connected.
    pub fn game(&self) -> Option<&str> {
        self.game.as_deref()
    }

    /// Whether the timeline is a game's, even one that has gone.
    pub fn is_shown(&self) -> bool {
        self.home.is_some()
    }

    pub fn pauses_game(&self) -> bool {
        self.pauses_game
    }

    /// Whether the game takes changes to memories, states, orders and events.
    pub fn takes_pokes(&self) -> bool {
        self.takes_pokes && self.game.is_some()
    }

    /// What last went wrong, since a game last attached.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    pub fn set_pauses_game(&mut self, pauses: bool) {
        self.pauses_game = pauses;
    }

    /// `wake` is called from another thread when there is cause to poll.
    pub fn on_event(&self, wake: impl Fn() + Send + 'static) {
        self.listener.on_event(wake);
    }

    /// Takes in what the game has sent, and sends what it is owed. Gives what there is to tell since the
    /// last call, which is in the log too.
    pub(crate) fn poll(
        &mut self,
        session: &mut Session,
        documents: &mut Documents,
        watcher: &mut dyn StepWatcher,
    ) -> Vec<String> {
        self.hear_from_game(session, documents);
        self.send_files(session);
        self.pace_game(session, watcher);
        std::mem::take(&mut self.news)
    }

    /// Lets the game go, and brings the project back.
    pub(crate) fn stop(self, session: &mut Session, documents: &mut Documents) {
        if let Some(shelved) = self.home {
            session.begin(None, None);
            documents.unshelve(shelved);
        }
    }

    fn announce(&mut self, session: &mut Session, tone: Tone, text: String) {
        // A game that is refused tries again twice a second.
        if tone != Tone::Warning || self.trouble.replace(text.clone()).as_ref() != Some(&text) {
            self.news.push(text.clone());
            session.log.say(tone, text);
        }
    }
}
