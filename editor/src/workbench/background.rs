//! Long jobs, done a slice at a time between frames.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Edition, Focus, History, Scan, Workbench};

/// Gathers the selected bot's history again, after a jump in time or a change of selection.
pub(super) struct Retrace {
    focus: Focus,
    scan: Scan,
    /// The bot, the playhead and the past that it is for.
    made_for: (Option<u64>, u64, Edition),
}

impl Workbench {
    /// Gets on with whatever is under way, until about the deadline. True if there is more to do.
    pub fn work(&mut self, deadline: Instant) -> bool {
        let mut has_more = self.grow_timeline(deadline);
        has_more |= self.work_in_lab(deadline);
        has_more |= self.retrace(deadline);
        has_more |= self.debug_in_background(deadline);
        has_more |= self.save_on(deadline);
        self.timeline.iter_mut().for_each(|timeline| timeline.mark_edition_seen());
        has_more
    }

    pub fn finish_work(&mut self) {
        while self.work(Instant::now() + Duration::from_millis(100)) {}
    }

    pub(super) fn grow_timeline(&mut self, deadline: Instant) -> bool {
        let Some(timeline) = self.timeline() else { return false };
        if !timeline.what_if().map_or(timeline.is_loading(), |what_if| !what_if.is_finished()) {
            return false;
        }
        let has_more = self.rewind_with(|timeline| timeline.work(deadline));
        self.hear_from_recording();
        has_more.unwrap_or(false)
    }

    /// Only while paused: a running game fills the history in by itself.
    fn retrace(&mut self, deadline: Instant) -> bool {
        let job = self.retrace.take();
        let Some(timeline) = self.timeline.as_ref().filter(|_| self.transport.is_paused()) else { return false };
        let Some(focus) = self.focus.to_retrace() else { return false };
        let (now, made_for) = (timeline.tick(), (focus.id(), timeline.tick(), timeline.edition()));
        let mut job = job.filter(|job| job.made_for == made_for).unwrap_or_else(|| {
            let born = focus.id().and_then(|id| timeline.life(id)).map_or(now, |life| life.ticks().start.min(now));
            let length = (History::SECONDS / f64::from(timeline.sandbox().dt())) as u64;
            Retrace { focus, scan: timeline.scan(now.saturating_sub(length).max(born)..now), made_for }
        });
        let is_over = job.scan.advance(timeline, deadline, |sandbox| {
            job.focus.look(sandbox);
            job.focus.record(sandbox);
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
