//! Which ticks are in view, and where each one is on screen.

use std::ops::Range;

use egui::Rangef;

/// The whole past is shown on at least this many ticks' width, so a young game does not rescale.
const SHORTEST_FIT: f64 = 1200.0;
const SHORTEST_ZOOM: f64 = 30.0;

#[derive(Clone, Copy)]
pub struct Axis {
    pub start: f64,
    pub length: f64,
    pub screen: Rangef,
}

impl Axis {
    pub fn x(&self, tick: u64) -> f32 {
        // A band that never ends must still be a number that can be painted.
        self.screen.min + self.screen.span() * ((tick as f64 - self.start) / self.length).clamp(-1.0, 2.0) as f32
    }

    fn exact_tick(&self, x: f32) -> f64 {
        self.start + self.length * f64::from((x - self.screen.min) / self.screen.span())
    }

    pub fn tick(&self, x: f32) -> u64 {
        self.exact_tick(self.screen.clamp(x)).round() as u64
    }

    /// The part of these ticks that is in view.
    pub fn span(&self, ticks: &Range<u64>) -> Option<Rangef> {
        let span = Rangef::new(self.x(ticks.start), self.x(ticks.end)).intersection(self.screen);
        (span.min <= span.max && !ticks.is_empty()).then_some(span)
    }
}

#[derive(Default)]
pub struct Zoom {
    /// The first tick in view and how many are. `None` shows them all.
    window: Option<(f64, f64)>,
    playhead: u64,
}

impl Zoom {
    pub fn is_zoomed(&self) -> bool {
        self.window.is_some()
    }

    pub fn fit(&mut self) {
        self.window = None;
    }

    /// A zoomed view moves on when the playhead leaves it.
    pub fn axis(&mut self, extent: &Range<u64>, may_grow: bool, playhead: u64, screen: Rangef) -> Axis {
        let (first, held) = (extent.start as f64, (extent.end - extent.start) as f64);
        let whole = held.max(if may_grow { SHORTEST_FIT } else { 1.0 });
        let has_moved = std::mem::replace(&mut self.playhead, playhead) != playhead;
        self.window = self.window.filter(|&(_, length)| length < whole).map(|(start, length)| {
            let start = if has_moved { start.clamp(playhead as f64 - length, playhead as f64) } else { start };
            (start.clamp(first, first + (whole - length)), length)
        });
        let (start, length) = self.window.unwrap_or((first, whole));
        Axis { start, length, screen }
    }

    /// Keeps the tick at `x` where it is, then slides by `pan` points.
    pub fn adjust(&mut self, axis: &Axis, x: f32, factor: f32, pan: f32) {
        let length = (axis.length / f64::from(factor)).max(SHORTEST_ZOOM);
        let share = f64::from((x + pan - axis.screen.min) / axis.screen.span());
        self.window = Some((axis.exact_tick(x) - share * length, length));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Rangef = Rangef { min: 100.0, max: 1100.0 };

    #[test]
    fn zooming_keeps_the_tick_under_the_pointer_and_then_follows_the_playhead() {
        let mut zoom = Zoom::default();
        let whole = zoom.axis(&(0..10_000), true, 0, SCREEN);
        zoom.adjust(&whole, 350.0, 10.0, 0.0);
        let near = zoom.axis(&(0..10_000), true, 0, SCREEN);
        assert_eq!((whole.tick(350.0), near.tick(350.0), near.length), (2500, 2500, 1000.0));
        assert_eq!(zoom.axis(&(0..10_000), true, 9000, SCREEN).x(9000), SCREEN.max);
    }
}
