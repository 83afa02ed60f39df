//! Another future: the past from some tick on, worked out again with a change.

use std::collections::BTreeMap;
use std::ops::Range;

use tropism::Intent;
use tropism_sandbox::Arena;
use web_time::Instant;

use super::ghosts::{Ghost, Ghosts};
use super::track::{Cursor, Source, Track};
use super::{Change, Life, Timeline};

/// A game's bodies do not answer to the change, so its bots soon act on a world that cannot be.
const GAME_HORIZON: u64 = 1800;

/// A step in which a bot does something else in the new future.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub tick: u64,
    pub bot: u64,
    /// Where the bot was then.
    pub position: [f32; 2],
    /// Whether it is in another state or fires other actions, rather than only moving differently.
    pub is_decision: bool,
    /// As in "hunter #4 is in flee instead of chase".
    pub text: String,
}

pub struct WhatIf {
    ticks: Range<u64>,
    edits: Vec<Change>,
    changes: Vec<String>,
    pub(super) original: Track,
    /// The files as they were before it.
    files_before: Arena,
    /// It is moved on only for what the old future's trail cannot tell.
    old: Cursor,
    /// At the end of the new future, until that is worked out.
    new: Option<Cursor>,
    difference: Option<Difference>,
    ghosts: Ghosts,
}

impl WhatIf {
    /// From the tick of the change to the end of the old future.
    pub fn ticks(&self) -> Range<u64> {
        self.ticks.clone()
    }

    /// What is being tried, as in "set speed to 90".
    pub fn changes(&self) -> &[String] {
        &self.changes
    }

    pub fn is_finished(&self) -> bool {
        self.new.is_none()
    }

    /// The first differing decision, or failing that, the first difference in movement.
    pub fn difference(&self) -> Option<&Difference> {
        self.difference.as_ref()
    }

    /// By bot. A game's recording has none, since its bodies go where they went.
    pub fn ghosts(&self) -> &BTreeMap<u64, Ghost> {
        &self.ghosts.by_id
    }

    /// What a bot did in the old future.
    pub fn old_life(&self, id: u64) -> Option<&Life> {
        self.original.lives.by_id().get(&id)
    }

    pub(super) fn work(&mut self, track: &mut Track, deadline: Instant) -> Result<(), String> {
        let Some(mut new) = self.new.take() else { return Ok(()) };
        while new.tick() < self.ticks.end {
            let tick = new.tick();
            if !track.extend(&mut new, None)? {
                self.ticks.end = tick;
                break;
            }
            if self.may_have_news(track, new.tick()) {
                self.original.seek(&mut self.old, new.tick())?;
                let found = difference(tick, &self.old, &new, self.difference.is_none());
                self.difference = found.or(self.difference.take());
            }
            if self.ghosts.wants(new.tick()) {
                self.extend_ghosts(&new)?;
            }
            if Instant::now() >= deadline {
                self.new = Some(new);
                return Ok(());
            }
        }
        track.measure();
        Ok(())
    }

    /// Whether the step that led to this tick may hold a better difference than is known.
    fn may_have_news(&self, track: &Track, tick: u64) -> bool {
        let digests = self.original.trail.digest_at(tick).zip(track.trail.digest_at(tick));
        match &self.difference {
            None => digests.is_none_or(|(old, new)| old.intents != new.intents),
            Some(known) => !known.is_decision && digests.is_none_or(|(old, new)| old.decisions != new.decisions),
        }
    }

    fn extend_ghosts(&mut self, new: &Cursor) -> Result<(), String> {
        if let Some(positions) = self.original.trail.positions_at(new.tick()) {
            self.ghosts.observe(|id| positions.of(id), new.world());
        } else {
            self.original.seek(&mut self.old, new.tick())?;
            self.ghosts.observe(|id| Some(self.old.world().entity(id)?.position), new.world());
        }
        Ok(())
    }
}

/// The bot with the lowest id among those that decided differently, or else that moved differently.
fn difference(tick: u64, old: &Cursor, new: &Cursor, counts_movement: bool) -> Option<Difference> {
    let twins = new.world().intents().filter_map(|now| Some((old.world().intent(now.id())?, now)));
    let differing = twins.filter(|(was, now)| was.hash() != now.hash());
    let found = differing.map(|(was, now)| (other_decision(&was, &now), now.id()));
    let (decision, bot) = found.min_by_key(|(decision, id)| (decision.is_none(), *id))?;
    let position = new.world().entity(bot)?.position;
    let text = format!("{} #{bot} {}", new.kind_of(bot), decision.as_deref().unwrap_or("moves differently"));
    (decision.is_some() || counts_movement).then(|| Difference {
        tick,
        bot,
        position,
        is_decision: decision.is_some(),
        text,
    })
}

fn other_decision(was: &Intent<'_>, now: &Intent<'_>) -> Option<String> {
    if was.state() != now.state() {
        return Some(format!(
            "is in {} instead of {}",
            now.state().unwrap_or("no state"),
            was.state().unwrap_or("none")
        ));
    }
    let only_in = |one: &Intent<'_>, other: &Intent<'_>| {
        let extra = one.actions().find(|action| other.actions().all(|theirs| theirs.name() != action.name()));
        extra.map(|action| action.name().to_owned())
    };
    (only_in(now, was).map(|action| format!("fires {action}")))
        .or_else(|| only_in(was, now).map(|action| format!("no longer fires {action}")))
}

impl Timeline {
    pub fn what_if(&self) -> Option<&WhatIf> {
        self.what_if.as_ref()
    }

    /// Starts a what-if at the playhead, or starts the open one again with one more edit. The
    /// playhead goes to the tick of the change.
    pub(crate) fn try_edit(&mut self, edit: Option<Change>, watched: Option<u64>) -> Result<(), String> {
        let from = self.what_if.as_ref().map_or(self.tick(), |open| open.ticks.start.min(self.tick()));
        let old = match &self.what_if {
            Some(open) => open.original.cursor_at(from)?,
            None => self.cursor.clone(),
        };
        let (original, mut edits, files_before) = match self.what_if.take() {
            Some(open) => (open.original, open.edits, open.files_before),
            None => (self.track.clone(), Vec::new(), self.newest.clone()),
        };
        if let Some(edit) = edit {
            edits.retain(|earlier| !earlier.rivals(&edit));
            edits.push(edit);
        }
        let mut new = old.clone();
        self.track = original.fork(&mut new);
        // What was edited later in the old future must not undo what is being tried.
        for (_, later) in self.track.edits.range_mut(from + 1..) {
            later.retain(|later| !edits.iter().any(|edit| edit.rivals(&later.edit)));
        }
        let changes = edits.iter().filter_map(|edit| edit.describe(&files_before)).collect();
        edits.iter().for_each(|edit| self.track.edit(&mut new, edit.clone()));

        let mut ghosts = Ghosts::new(old.world(), new.world(), watched);
        let mut ticks = from..original.ticks().end;
        if matches!(original.source, Source::Game(_)) {
            ticks.end = ticks.end.min(from + GAME_HORIZON);
            ghosts.by_id.clear();
        }
        self.cursor = new.clone();
        let new = Some(new);
        self.what_if =
            Some(WhatIf { ticks, edits, changes, original, files_before, old, new, difference: None, ghosts });
        self.rewrite(from);
        Ok(())
    }

    /// The new future takes the place of the old, as far as it has been worked out. A game's
    /// recording stays what it was.
    pub(crate) fn keep_what_if(&mut self) -> Result<(), String> {
        if self.is_of_game() {
            return self.set_what_if_aside();
        }
        if self.what_if.take().is_some() {
            self.track.forget_plans();
            self.feed = None;
        }
        Ok(())
    }

    /// Goes back to the old future, and still counts the files that were tried as the newest.
    pub(crate) fn set_what_if_aside(&mut self) -> Result<(), String> {
        self.what_if.take().map_or(Ok(()), |what_if| self.go_back(what_if.original, what_if.ticks.start))
    }

    /// Returns the files as they were before it.
    pub(crate) fn drop_what_if(&mut self) -> Result<Option<Arena>, String> {
        let Some(what_if) = self.what_if.take() else { return Ok(None) };
        self.newest = what_if.files_before;
        self.go_back(what_if.original, what_if.ticks.start)?;
        Ok(Some(self.newest.clone()))
    }

    fn go_back(&mut self, original: Track, from: u64) -> Result<(), String> {
        self.track = original;
        self.rewrite(from);
        self.cursor = self.track.cursor_at(self.tick())?;
        Ok(())
    }
}
