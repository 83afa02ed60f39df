//! Going through the past a little at a time, so that the window stays alive.

use std::ops::{ControlFlow, Range};

use tropism_sandbox::Scene;
use web_time::Instant;

use super::Timeline;
use super::track::Cursor;

/// A walk over some ticks of a [`Timeline`]. It leaves the playhead alone.
pub struct Scan {
    ticks: Range<u64>,
    next: u64,
    /// At the last tick that was shown, in this edition of the past.
    cursor: Option<(Cursor, u64)>,
}

impl Timeline {
    pub fn scan(&self, ticks: Range<u64>) -> Scan {
        Scan { next: ticks.start, ticks, cursor: None }
    }
}

impl Scan {
    /// Shows `look` each tick in turn, at least one, until the deadline. True once it has shown the
    /// last that there is, or `look` has asked to stop; a later call carries on from there.
    pub fn advance(
        &mut self,
        timeline: &Timeline,
        deadline: Instant,
        mut look: impl FnMut(&Scene) -> ControlFlow<()>,
    ) -> bool {
        let (track, edition) = (&timeline.track, timeline.edition().number);
        self.cursor.take_if(|(cursor, made_in)| *made_in != edition || cursor.tick() < track.ticks().start);
        while self.next < self.ticks.end && self.next <= track.ticks().end {
            let cursor = match self.cursor.take() {
                Some((mut cursor, _)) => track.replay(&mut cursor).map(|_| cursor),
                None => track.cursor_at(self.next),
            };
            let Some(cursor) = cursor.ok().filter(|it| (self.next..self.ticks.end).contains(&it.tick())) else { break };
            self.next = cursor.tick() + 1;
            let flow = look(cursor.scene());
            self.cursor = Some((cursor, edition));
            if flow.is_break() {
                break;
            }
            if Instant::now() >= deadline {
                return self.next >= self.ticks.end;
            }
        }
        true
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.next - self.ticks.start) as f32 / self.ticks.end.saturating_sub(self.ticks.start).max(1) as f32
    }

    /// Moves the end of its range.
    pub fn extend_to(&mut self, end: u64) {
        self.ticks.end = end;
    }
}
