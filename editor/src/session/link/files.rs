//! Which of the project's files the game runs, and sending them when they change.

use tropism::{Behaviour, Bundle};
use tropism_link::protocol::{self, FromEditor};
use tropism_sandbox::Poke;

use super::GameLink;
use crate::documents::{Documents, Tone};
use crate::session::{Change, Session};

impl GameLink {
    /// Lists the game's behaviours in place of the project's.
    pub(crate) fn adopt_games_files(&mut self, session: &mut Session, documents: &mut Documents, is_new_run: bool) {
        let Some(timeline) = &mut session.timeline else { return };
        let carried = timeline.games_files().behaviours().iter().flat_map(Behaviour::sources).collect();
        if documents.use_games(carried, &mut self.home, is_new_run) {
            timeline.want_files(documents.with_newest_behaviours(timeline.newest_files()));
        }
    }

    /// Gives the change back if it is not for the game, but for a what-if.
    pub(crate) fn send_change(&mut self, session: &mut Session, change: Change) -> Option<Change> {
        match change {
            Change::Arena(files) if self.is_followed(session) => {
                session.timeline.as_mut()?.want_files(files);
                self.send_files(session);
            }
            Change::Param { behaviour, name, value } if self.is_followed(session) => {
                self.listener.send(&FromEditor::Param { behaviour, name, value });
            }
            Change::Poke(poke) if self.is_followed(session) && self.takes_pokes() => match for_game(&poke) {
                Some(poke) => self.listener.send(&FromEditor::Poke { poke }),
                None => return Some(Change::Poke(poke)),
            },
            _ => return Some(change),
        }
        if session.transport.is_paused() {
            // Its effect shows only after the steps that were on their way when the game paused.
            session.move_playhead(u64::MAX);
        }
        None
    }

    /// Only what has compiled gets as far as the timeline, so a broken file cannot be sent.
    pub(super) fn send_files(&mut self, session: &mut Session) {
        let timeline = super::pacing::linked_timeline(session);
        let Some(timeline) = timeline.filter(|_| self.game.is_some() && self.arriving.is_none()) else { return };
        let is_owed = |wanted: &&Behaviour| {
            let seen = || timeline.games_files().behaviours().iter().find(|it| it.path() == wanted.path());
            self.sent.get(wanted.path()).or_else(seen).is_some_and(|running| !is_same(running, wanted))
        };
        let owed: Vec<Behaviour> = timeline.newest_files().behaviours().iter().filter(is_owed).cloned().collect();
        if owed.is_empty() {
            return;
        }
        self.sent.extend(owed.iter().map(|behaviour| (behaviour.path().to_owned(), behaviour.clone())));
        let names = owed.iter().map(Behaviour::name).collect::<Vec<_>>().join(", ");
        let bundle = Bundle::with_whole_paths(&owed).map_err(|error| error.to_string());
        match bundle.and_then(|bundle| self.listener.send_bundle(bundle.to_bytes())) {
            Ok(()) => self.announce(session, Tone::Good, format!("Sent {names} to the game")),
            Err(cause) => self.announce(session, Tone::Warning, format!("Cannot send {names} to the game: {cause}")),
        }
    }
}

fn for_game(poke: &Poke) -> Option<protocol::Poke> {
    Some(match poke.clone() {
        Poke::Memory { bot, name, value } => protocol::Poke::Memory { bot, name, value },
        Poke::State { bot, name } => protocol::Poke::State { bot, name },
        Poke::Order { bot, name, values } => protocol::Poke::Order { bot, name, values },
        Poke::Event { name, at, team } => protocol::Poke::Event { name, at, team },
        _ => return None,
    })
}

/// A bundle has plain line ends, whatever the file has.
fn is_same(one: &Behaviour, other: &Behaviour) -> bool {
    one.sources().count() == other.sources().count()
        && one
            .sources()
            .zip(other.sources())
            .all(|((_, one), (_, other))| one == other || one.lines().eq(other.lines()))
}
