//! From the game's messages to a timeline.

use tropism::SEMANTICS_VERSION;
use tropism::record::Recording;
use tropism_link::listen::Event;

use super::GameLink;
use crate::documents::{Documents, Tone};
use crate::session::{Session, Timeline};

/// With this many steps unread, no more are taken in, so the game drops some instead.
const MAX_BACKLOG: u64 = 3600;
/// Of a run that waits for unsaved text to be dealt with.
const MAX_ARRIVING: usize = 32 << 20;

impl GameLink {
    pub(super) fn hear_from_game(&mut self, session: &mut Session, documents: &mut Documents) {
        if session.timeline().is_some_and(|timeline| timeline.is_linked() && timeline.backlog() > MAX_BACKLOG) {
            return;
        }
        for event in self.listener.take_events() {
            self.take_event(session, event);
        }
        self.show_arrival(session, documents);
    }

    fn take_event(&mut self, session: &mut Session, event: Event) {
        match event {
            Event::Attached { name } => {
                let name = if name.trim().is_empty() { "A game".to_owned() } else { name };
                (self.game, self.trouble, self.steps_awaited) = (Some(name.clone()), None, 0);
                self.sent.clear();
                self.announce(session, Tone::Good, format!("{name} is linked"));
            }
            Event::Begin { run, .. } if self.run.as_ref() == Some(&run) => match &mut self.arriving {
                Some(arriving) => arriving.resume(),
                None => session.timeline.iter_mut().for_each(Timeline::resume),
            },
            Event::Begin { run, takes_pokes } => {
                (self.run, self.arriving, self.takes_pokes) = (Some(run), Some(Recording::default()), takes_pokes)
            }
            Event::Recording(bytes) => self.take_recording(session, &bytes),
            Event::Trouble(text) => {
                self.announce(session, Tone::Warning, format!("The game could not take a change: {text}"))
            }
            Event::Detached { reason } => {
                let name = self.game.take().unwrap_or_default();
                self.announce(session, Tone::Plain, format!("{name} has gone: {reason}"));
            }
            Event::Refused { reason } => {
                self.announce(session, Tone::Warning, format!("Refused a connection: {reason}"))
            }
        }
    }

    fn take_recording(&mut self, session: &mut Session, bytes: &[u8]) {
        let damage = match (&mut self.arriving, &mut session.timeline) {
            (Some(arriving), _) => {
                arriving.push(bytes);
                arriving.shrink_to(MAX_ARRIVING);
                arriving.damage()
            }
            (None, Some(timeline)) if timeline.is_linked() => {
                self.arriving = timeline.receive(bytes);
                timeline.damage()
            }
            _ => None,
        };
        if let Some(text) = damage.map(|cause| format!("What the game sends cannot be read: {cause}")) {
            self.announce(session, Tone::Warning, text);
        }
    }

    /// Puts a new run on the timeline, once it has a keyframe.
    fn show_arrival(&mut self, session: &mut Session, documents: &mut Documents) {
        if self.arriving.as_ref().is_none_or(Recording::is_empty) {
            return;
        }
        if documents.drafts().next().is_some() && !self.is_shown() {
            return self.announce(session, Tone::Warning, "Save or discard your changes to see the game".to_owned());
        }
        let recording = self.arriving.take().unwrap_or_default();
        let semantics = recording.semantics_version();
        // It stands where an arena's path would, so it must not be able to name a file.
        let name = self.game().unwrap_or("game").replace(|c: char| !c.is_alphanumeric(), " ");
        let timeline = match Timeline::of_link(&format!("{name} (live)"), recording) {
            Ok(timeline) => timeline,
            Err(cause) => {
                self.run = None;
                return self.announce(session, Tone::Warning, format!("What the game sends cannot be played: {cause}"));
            }
        };
        (self.followed_to, self.steps_awaited, self.trouble) = (Some(0), 0, None);
        self.sent.clear();
        match self.is_shown() {
            true => session.begin_again(timeline),
            false => session.begin(Some(timeline), None),
        }
        session.transport.set_paused(false);
        self.adopt_games_files(session, documents, true);
        if semantics != SEMANTICS_VERSION {
            let versions =
                format!("The game decides by version {semantics} of the rules and the editor by {SEMANTICS_VERSION}");
            self.announce(
                session,
                Tone::Warning,
                format!("{versions}, so reasons may be wrong. Use one release for both"),
            );
        }
    }
}
