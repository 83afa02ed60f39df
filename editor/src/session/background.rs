//! Long jobs, done a slice at a time between frames.

use std::ops::ControlFlow;

use tropism_sandbox::Arena;
use web_time::Instant;

use super::{Edition, Focus, History, Scan, Session, Timeline};

/// Gathers the selected bot's history again, after a jump in time or a change of selection.
pub(super) struct Retrace {
    focus: Focus,
    scan: Scan,
    /// The bot, the playhead and the past that it is for.
    made_for: (Option<u64>, u64, Edition),
}

impl Session {
    /// Gets on with whatever is under way but the timeline's growth, until about the deadline. True if there is more to do.
    pub(crate) fn work(&mut self, deadline: Instant) -> bool {
        let Some(timeline) = &self.timeline else { return self.save_on(deadline) };
        if let Some(spot) = self.spot.take_if(|spot| spot.tick <= timeline.ticks().end || !timeline.is_loading()) {
            self.visit(spot.tick, spot.bot);
        }
        self.retrace(deadline) | self.save_on(deadline)
    }

    /// Works out more of the what-if, or reads more of the recording. True if there is more.
    pub(crate) fn grow_timeline(&mut self, deadline: Instant) -> bool {
        let is_growing = |it: &Timeline| it.what_if().map_or(it.is_loading(), |what_if| !what_if.is_finished());
        self.timeline().is_some_and(is_growing) && self.rewind_with(|timeline| timeline.work(deadline)).unwrap_or(false)
    }

    /// Takes in what the timeline has met while reading. Gives the files, if the recording has reloaded some.
    pub(crate) fn hear_from_recording(&mut self) -> Option<Arena> {
        let timeline = self.timeline.as_mut()?;
        timeline.take_warnings().into_iter().for_each(|warning| self.log.warn_once(warning));
        timeline.take_new_files()
    }

    /// For when all who follow the past have caught up with its rewrites.
    pub(crate) fn mark_edition_seen(&mut self) {
        self.timeline.iter_mut().for_each(Timeline::mark_edition_seen);
    }

    /// Only while paused: a running game fills the history in by itself.
    fn retrace(&mut self, deadline: Instant) -> bool {
        let job = self.retrace.take();
        let Some(timeline) = self.timeline.as_ref().filter(|_| self.transport.is_paused()) else { return false };
        let Some(focus) = self.focus.to_retrace() else { return false };
        let (now, made_for) = (timeline.tick(), (focus.id(), timeline.tick(), timeline.edition()));
        let mut job = job.filter(|job| job.made_for == made_for).unwrap_or_else(|| {
            let born = focus.id().and_then(|id| timeline.life(id)).map_or(now, |life| life.ticks().start.min(now));
            let length = (History::SECONDS / f64::from(timeline.scene().dt())) as u64;
            Retrace { focus, scan: timeline.scan(now.saturating_sub(length).max(born)..now), made_for }
        });
        let is_over = job.scan.advance(timeline, deadline, |scene| {
            job.focus.look(scene);
            job.focus.record(scene);
            ControlFlow::Continue(())
        });
        if is_over {
            self.focus.adopt(job.focus);
            self.look_again();
        } else {
            self.retrace = Some(job);
        }
        !is_over
    }
}
