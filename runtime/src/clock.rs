//! Time is whole nanoseconds, and timers are absolute deadlines, so nothing drifts.

pub(crate) type Nanos = i64;

/// A moment that never was. As a deadline, it is always due.
pub(crate) const NEVER: Nanos = i64::MIN;

/// A deadline this near counts as reached, so that 0.4 s at 60 Hz is 24 steps however the two round.
const TOLERANCE: Nanos = 50_000;

/// What `since()` gives for something that has not happened.
pub(crate) const LONG_AGO: f32 = 1e9;

/// Negative and NaN durations are zero.
pub(crate) fn nanos(seconds: f32) -> Nanos {
    (libm::round(f64::from(seconds) * 1e9) as Nanos).max(0)
}

pub(crate) fn seconds(nanos: Nanos) -> f32 {
    (nanos as f64 * 1e-9) as f32
}

/// The step being evaluated.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    pub now: Nanos,
    pub tick: u64,
    pub dt: f32,
}

impl Moment {
    pub fn is_due(self, deadline: Nanos) -> bool {
        deadline <= self.now.saturating_add(TOLERANCE)
    }

    pub fn after(self, duration: f32) -> Nanos {
        self.now.saturating_add(nanos(duration))
    }

    /// The next deadline of a periodic timer. One that fired on time carries its remainder; one
    /// that was kept waiting starts afresh.
    pub fn next_deadline(self, deadline: Nanos, period: f32) -> Nanos {
        let is_on_time = self.is_due(deadline) && self.now.saturating_sub(deadline) < nanos(self.dt);
        if is_on_time { deadline.saturating_add(nanos(period)) } else { self.after(period) }
    }

    pub fn since(self, moment: Nanos) -> f32 {
        if moment == NEVER { LONG_AGO } else { seconds(self.now.saturating_sub(moment)) }
    }

    /// Zero once the deadline is due.
    pub fn until(self, deadline: Nanos) -> f32 {
        if self.is_due(deadline) { 0.0 } else { seconds(deadline.saturating_sub(self.now)) }
    }

    /// The 60 Hz frame that this step falls in, wrapped to stay exact in an `f32`.
    pub fn frame(self) -> f32 {
        ((i128::from(self.now.saturating_add(TOLERANCE)) * 60 / 1_000_000_000) & 0xFF_FFFF) as f32
    }
}
