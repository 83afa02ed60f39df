//! From the game's messages to a timeline.

use tropism::SEMANTICS_VERSION;
use tropism::record::Recording;
use tropism_link::listen::Event;
use tropism_sandbox::PlayerInput;

use crate::workbench::{Focus, Timeline, Tone, Workbench};

/// With this many steps unread, no more are taken in, so the game drops some instead.
const MAX_BACKLOG: u64 = 3600;
/// Of a run that waits for unsaved text to be dealt with.
const MAX_ARRIVING: usize = 32 << 20;

impl Workbench {
    pub(super) fn hear_from_game(&mut self) {
        let Some(link) = &self.link else { return };
        if self.timeline().is_some_and(|timeline| timeline.is_linked() && timeline.backlog() > MAX_BACKLOG) {
            return;
        }
        for event in link.listener.take_events() {
            self.take_event(event);
        }
        self.show_arrival();
    }

    fn take_event(&mut self, event: Event) {
        let Some(link) = &mut self.link else { return };
        match event {
            Event::Attached { name } => {
                let name = if name.trim().is_empty() { "A game".to_owned() } else { name };
                (link.game, link.trouble, link.steps_awaited) = (Some(name.clone()), None, 0);
                link.sent.clear();
                self.announce(Tone::Good, format!("{name} is linked"));
            }
            Event::Begin { run } if link.run.as_ref() == Some(&run) => match &mut link.arriving {
                Some(arriving) => arriving.resume(),
                None => self.timeline.iter_mut().for_each(Timeline::resume),
            },
            Event::Begin { run } => (link.run, link.arriving) = (Some(run), Some(Recording::default())),
            Event::Recording(bytes) => self.take_recording(&bytes),
            Event::Trouble(text) => self.announce(Tone::Warning, format!("The game could not take a change: {text}")),
            Event::Detached { reason } => {
                let name = link.game.take().unwrap_or_default();
                self.announce(Tone::Plain, format!("{name} has gone: {reason}"));
            }
            Event::Refused { reason } => self.announce(Tone::Warning, format!("Refused a connection: {reason}")),
        }
    }

    fn take_recording(&mut self, bytes: &[u8]) {
        let Some(link) = &mut self.link else { return };
        let damage = match (&mut link.arriving, &mut self.timeline) {
            (Some(arriving), _) => {
                arriving.push(bytes);
                arriving.shrink_to(MAX_ARRIVING);
                arriving.damage()
            }
            (None, Some(timeline)) if timeline.is_linked() => {
                link.arriving = timeline.receive(bytes);
                timeline.damage()
            }
            _ => None,
        };
        if let Some(text) = damage.map(|cause| format!("What the game sends cannot be read: {cause}")) {
            self.announce(Tone::Warning, text);
        }
    }

    /// Puts a new run on the timeline, once it has a keyframe.
    fn show_arrival(&mut self) {
        let has_drafts = self.drafts().next().is_some();
        let Some(link) = self.link.as_mut().filter(|link| link.arriving.as_ref().is_some_and(|it| !it.is_empty()))
        else {
            return;
        };
        if has_drafts && !link.is_shown() {
            return self.announce(Tone::Warning, "Save or discard your changes to see the game".to_owned());
        }
        let recording = link.arriving.take().unwrap_or_default();
        let semantics = recording.semantics_version();
        // It stands where an arena's path would, so it must not be able to name a file.
        let name = link.game().unwrap_or("game").replace(|c: char| !c.is_alphanumeric(), " ");
        let timeline = match Timeline::of_link(&format!("{name} (live)"), recording) {
            Ok(timeline) => timeline,
            Err(cause) => {
                link.run = None;
                return self.announce(Tone::Warning, format!("What the game sends cannot be played: {cause}"));
            }
        };
        (link.followed_to, link.steps_awaited, link.trouble) = (Some(0), 0, None);
        link.sent.clear();
        match link.is_shown() {
            true => self.focus.restart(timeline.sandbox()),
            false => self.focus = Focus::on_watched(timeline.sandbox()),
        }
        self.begin(Some(timeline));
        (self.is_recording_open, self.staged, self.input) = (true, None, PlayerInput::default());
        self.transport.set_paused(false);
        self.adopt_games_files(true);
        self.look_again();
        if semantics != SEMANTICS_VERSION {
            let versions =
                format!("The game decides by version {semantics} of the rules and the editor by {SEMANTICS_VERSION}");
            self.announce(Tone::Warning, format!("{versions}, so reasons may be wrong. Use one release for both"));
        }
    }
}
