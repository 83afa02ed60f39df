//! The editor without its window. It holds the rooms, routes [`Command`]s to them, and keeps the running game in step
//! with the files. Panels read it, and change it only through commands.

mod command;
mod dragging;
mod opening;
mod reloading;
mod sharing;

use std::path::Path;
use std::time::Duration;

pub use command::Command;
pub use opening::make_project_of;
pub use sharing::SharedMoment;

use web_time::Instant;

use crate::debugger::Debugger;
use crate::documents::{Documents, Texts, Tone};
use crate::lab::Lab;
use crate::session::{Change, GameLink, Listening, Session, SessionKind};

/// An open project.
pub struct Workbench {
    pub documents: Documents,
    pub session: Session,
    /// While the editor listens for a game.
    pub link: Option<GameLink>,
    pub debugger: Debugger,
    pub lab: Lab,
    pub shown: Option<Shown>,
    /// Whether the game has taken in a save that the library has not.
    is_check_owed: bool,
    /// A seed that was asked for while the arena did not load.
    owed_seed: Option<u64>,
    /// The text that each file was last given by another program, during the open what-if.
    from_outside: Texts,
    /// A moment that is being played up to, and the tick that has been reached.
    awaited: Option<(SharedMoment, u64)>,
}

/// The latest request to see a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// Counts up from 1, so that a repeat can be told from the request before it.
    pub number: u64,
    pub path: String,
    pub line: Option<u32>,
}

impl Workbench {
    /// Lets `elapsed` real seconds pass.
    pub fn advance(&mut self, elapsed: f32) {
        match self.follows_game() {
            true => GameLink::keep_up(&mut self.session, &mut self.debugger),
            false => self.session.advance(elapsed, &mut self.debugger),
        }
        self.pass_on_news();
    }

    /// Runs on to `tick`, or to the end of a game's recording, and pauses. `select` is selected as
    /// soon as it appears, and it is an error if it is not there at the end.
    pub fn run_to(&mut self, tick: u64, select: Option<u64>) -> Result<(), String> {
        if self.session.kind() != SessionKind::Sandbox {
            self.session.transport.set_paused(true);
            self.finish_work();
        }
        self.session.run_to(tick, select, &mut self.debugger).map(|()| self.finish_work())
    }

    /// Gets on with whatever is under way, until about the deadline. True if there is more to do.
    pub fn work(&mut self, deadline: Instant) -> bool {
        let mut has_more = self.approach_moment(deadline) | self.session.grow_timeline(deadline);
        self.pass_on_news();
        has_more |= self.lab.work(&mut self.session, &self.documents, deadline);
        has_more |= self.session.work(deadline);
        has_more |= self.debugger.work(&self.session, deadline);
        self.session.mark_edition_seen();
        has_more
    }

    pub fn finish_work(&mut self) {
        while self.work(Instant::now() + Duration::from_millis(100)) {}
    }

    /// Every change to the game goes through here, so that the timeline can repeat it.
    pub fn change(&mut self, change: Change) {
        let kept = match &mut self.link {
            Some(link) => link.send_change(&mut self.session, change),
            None => Some(change),
        };
        kept.into_iter().for_each(|change| self.session.change(change));
    }

    /// Brings back what was unsaved when this project was last open, and keeps copies there from now on.
    pub fn keep_drafts_in(&mut self, folder: &Path) {
        self.documents.keep_drafts_in(folder);
        self.pass_on_news();
    }

    /// Waits for a game, which takes the arena's place when it comes.
    pub fn listen(&mut self, listening: &Listening) -> Result<(), String> {
        GameLink::listen(listening).map(|link| self.link = Some(link))
    }

    /// Whether the playhead is in a linked game's present.
    pub fn follows_game(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.is_followed(&self.session))
    }

    /// Gives what there is to tell of the link since the last call, which is in the log too.
    pub fn poll_link(&mut self) -> Vec<String> {
        let Self { documents, session, link, debugger, .. } = self;
        if link.take_if(|link| link.is_shown() && session.kind() != SessionKind::LinkedGame).is_some() {
            session.log.say(Tone::Plain, "The game is no longer linked, as something else was opened".to_owned());
        }
        let told = link.as_mut().map(|link| link.poll(session, documents, debugger));
        self.pass_on_news();
        told.unwrap_or_default()
    }

    /// From the files to the game, and from a recording to the files.
    fn pass_on_news(&mut self) {
        match (self.session.hear_from_recording(), &mut self.link) {
            (Some(_), Some(link)) if self.session.kind() == SessionKind::LinkedGame => {
                link.adopt_games_files(&mut self.session, &mut self.documents, false);
            }
            (Some(_), _) => self.use_recorded_files(),
            (None, _) => {}
        }
        let news = self.documents.take_news();
        if news.is_edited {
            self.reload();
        }
        news.messages.into_iter().for_each(|(tone, text)| self.session.log.say(tone, text));
        self.session.log.warn_of_project(self.documents.search_warning());
    }
}
