//! A moment of a run, in few enough bytes for a link: the files, and how to play them up to it.

use serde::{Deserialize, Serialize};
use tropism_text::{LIBRARY, quoted};
use web_time::Instant;

use super::{Command, Workbench};
use crate::documents::{Analysis, Texts, Tone};
use crate::platform::JsonFormat;
use crate::session::SessionKind;

/// Over four hours, at 60 a second.
const MAX_TICK: u64 = 1_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SharedMoment {
    format: JsonFormat,
    /// The arena, or a behaviour that has none.
    open: String,
    seed: u64,
    preset: Option<String>,
    tick: u64,
    bot: Option<u64>,
    /// Of the sender's game at that tick.
    hash: u64,
}

impl SharedMoment {
    pub fn read(json: &str) -> Result<Self, String> {
        if let Some(newer) = JsonFormat::newer(json.as_bytes()) {
            return Err(format!("this link {newer}"));
        }
        let moment: Self = serde_json::from_str(json).map_err(|error| format!("this link is damaged: {error}"))?;
        if moment.tick > MAX_TICK {
            return Err(format!("this link is to tick {}, and the limit is {MAX_TICK}", moment.tick));
        }
        Ok(moment)
    }
}

impl Workbench {
    /// The moment at the playhead, the files that it needs, and whether those are all that led to it.
    pub fn share_moment(&self) -> Result<(SharedMoment, Texts, bool), String> {
        let timeline = self.session.timeline().ok_or("nothing is running")?;
        if timeline.kind() != SessionKind::Sandbox {
            return Err("a link plays an arena from its start, so send a recording as a file".to_owned());
        }
        let (scene, is_own) = (timeline.scene(), |path: &str| path != Analysis::STAGE && !path.starts_with(LIBRARY));
        let files = Vec::from_iter(scene.arena().all_sources().filter(|(path, _)| is_own(path)));
        let moment = SharedMoment {
            format: JsonFormat::default(),
            open: files.first().map(|(path, _)| (*path).to_owned()).unwrap_or_default(),
            seed: scene.seed(),
            preset: scene.preset().map(str::to_owned),
            tick: scene.tick(),
            bot: self.session.focus.id(),
            hash: scene.hash(),
        };
        let is_whole = !timeline.edits().any(|(tick, _)| (1..=scene.tick()).contains(&tick));
        Ok((moment, files.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())).collect(), is_whole))
    }

    /// Starts on the way to a moment, in a project that has its files.
    pub fn seek_moment(&mut self, moment: SharedMoment) {
        if self.documents.library().file(&moment.open).is_none() {
            return self.session.log.say(Tone::Warning, format!("The link lacks its {}", quoted(&moment.open)));
        }
        self.open_file(&moment.open);
        self.apply(Command::Restart(moment.seed));
        moment.preset.iter().for_each(|name| self.apply(Command::SetPreset(Some(name.clone()))));
        self.session.transport.set_paused(true);
        self.awaited = Some((moment, 0));
    }

    /// True if there is further to go. It gives up if a person takes the controls.
    pub(super) fn approach_moment(&mut self, deadline: Instant) -> bool {
        let Self { session, debugger, awaited, .. } = self;
        let Some((moment, mut reached)) = awaited.take() else { return false };
        if !session.transport.is_paused() || session.scene().is_none_or(|scene| scene.tick() != reached) {
            return false;
        }
        while reached < moment.tick && session.step(debugger) {
            reached += 1;
            if Instant::now() >= deadline {
                *awaited = Some((moment, reached));
                return true;
            }
        }
        session.visit(moment.tick, moment.bot);
        match session.scene().is_some_and(|scene| scene.hash() == moment.hash) {
            true => session.log.say(Tone::Good, "This is the moment that was shared".to_owned()),
            false => {
                session.log.say(Tone::Warning, "The sender's run differed: it had edits, pokes or a player".to_owned())
            }
        }
        false
    }
}
