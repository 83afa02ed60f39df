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

use super::{Project, Tone, Workbench};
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
    /// The project and its open arena, while the game's files stand in their place.
    home: Option<(Project, Option<String>)>,
    /// By path, what this connection has sent.
    sent: BTreeMap<String, Behaviour>,
    /// How far the playhead has come, while it keeps up with the game.
    followed_to: Option<u64>,
    steps_awaited: u32,
    pauses_game: bool,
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

    /// What last went wrong, since a game last attached.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }
}

impl Workbench {
    pub fn link(&self) -> Option<&GameLink> {
        self.link.as_ref()
    }

    pub(super) fn apply_to_link(&mut self, command: LinkCommand) {
        match command {
            LinkCommand::Listen(listening) => {
                if let Err(cause) = self.listen(&listening) {
                    self.log.say(Tone::Warning, format!("The editor {cause}"));
                }
            }
            LinkCommand::Stop => self.stop_listening(),
            LinkCommand::GoLive => self.go_live(),
            LinkCommand::SetPausesGame(pauses) => self.link.iter_mut().for_each(|link| link.pauses_game = pauses),
        }
    }

    /// `wake` is called from another thread when there is cause to call [`Workbench::poll_link`].
    pub fn on_link_event(&self, wake: impl Fn() + Send + 'static) {
        if let Some(link) = &self.link {
            link.listener.on_event(wake);
        }
    }

    /// Takes in what the game has sent, and sends what it is owed. Gives what there is to tell since the
    /// last call, which is in the log too.
    pub fn poll_link(&mut self) -> Vec<String> {
        let is_displaced = !self.timeline().is_some_and(super::Timeline::is_linked);
        if self.link.take_if(|link| link.is_shown() && is_displaced).is_some() {
            self.log.say(Tone::Plain, "The game is no longer linked, as something else was opened".to_owned());
        }
        self.hear_from_game();
        self.send_files();
        self.pace_game();
        self.link.as_mut().map(|link| std::mem::take(&mut link.news)).unwrap_or_default()
    }

    fn announce(&mut self, tone: Tone, text: String) {
        let Some(link) = &mut self.link else { return };
        // A game that is refused tries again twice a second.
        if tone != Tone::Warning || link.trouble.replace(text.clone()).as_ref() != Some(&text) {
            link.news.push(text.clone());
            self.log.say(tone, text);
        }
    }
}
