//! One bot's states as bands, and its actions as strokes.

use std::ops::Range;

use egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, pos2};

use super::axis::Axis;
use crate::session::Life;
use crate::ui::palette::Palette;
use crate::ui::{theme, widgets};

pub struct Lane<'a> {
    pub painter: &'a Painter,
    pub axis: Axis,
    pub palette: &'a Palette,
    pub life: &'a Life,
    /// Nothing is drawn outside these.
    pub ticks: Range<u64>,
    /// Whether it is of an earlier or later bot than the selected one, and so dimmed.
    pub is_other: bool,
}

impl<'a> Lane<'a> {
    fn clip(&self, ticks: &Range<u64>) -> Range<u64> {
        ticks.start.max(self.ticks.start)..ticks.end.min(self.ticks.end)
    }

    fn ink(&self, colour: Color32) -> Color32 {
        if self.is_other { colour.gamma_multiply(0.4) } else { colour }
    }

    /// Returns the band under the pointer, as `states` does.
    pub fn asides(&self, rows: Rangef, pointer: Option<Pos2>) -> Option<(&'a str, Range<u64>)> {
        self.bands(self.life.asides().map(|(ticks, text)| (ticks, Some(text))), rows, pointer)
    }

    fn bands(
        &self,
        bands: impl Iterator<Item = (Range<u64>, Option<&'a str>)>,
        rows: Rangef,
        pointer: Option<Pos2>,
    ) -> Option<(&'a str, Range<u64>)> {
        let (mut pointed, mut painted_to) = (None, f32::NEG_INFINITY);
        for (ticks, state) in bands {
            let Some(span) = self.axis.span(&self.clip(&ticks)) else { continue };
            let name = state.unwrap_or("alive");
            if pointer.is_some_and(|at| span.contains(at.x) && rows.contains(at.y)) {
                pointed = Some((name, ticks.start..ticks.end.min(self.ticks.end)));
            }
            // Bands that share a point of the screen are painted as one.
            if span.max < painted_to + 0.5 {
                continue;
            }
            let band = Rect::from_x_y_ranges(span.min.min(span.max - 1.0)..=span.max, rows.shrink(1.0));
            painted_to = span.max;
            let colour = state.map_or(theme::wall(), |state| self.palette.colour(state));
            self.painter.rect_filled(band, 0.0, self.ink(colour));
            if band.width() > 24.0 && !self.is_other {
                let ink = if state.is_some() { theme::floor() } else { theme::bright() };
                let labels = [name, name.rsplit('.').next().unwrap_or(name)]
                    .map(|text| self.painter.layout_no_wrap(text.to_owned(), theme::SMALL, ink));
                if let Some(label) = labels.into_iter().find(|label| label.size().x + 8.0 < band.width()) {
                    widgets::put(self.painter, pos2(band.left() + 4.0, rows.center()), Align2::LEFT_CENTER, label);
                }
            }
        }
        pointed
    }

    pub fn states(&self, rows: Rangef, pointer: Option<Pos2>) -> Option<(&'a str, Range<u64>)> {
        let (pointed, end) = (self.bands(self.life.bands(), rows, pointer), self.life.ticks().end);
        if !self.is_other
            && end > self.ticks.start
            && end <= self.ticks.end
            && self.axis.screen.contains(self.axis.x(end))
        {
            let at = pos2(self.axis.x(end) + 3.0, rows.center());
            self.painter.text(at, Align2::LEFT_CENTER, "×", theme::BODY, theme::text());
        }
        pointed
    }

    /// Returns a line for each action under the pointer.
    pub fn actions(&self, rows: Rangef, pointer: Option<Pos2>) -> Vec<String> {
        const MOST_TIPS: usize = 4;
        let (mut tips, mut last) = (Vec::new(), None);
        for firing in self.life.firings() {
            let Some(span) = self.axis.span(&self.clip(&firing.ticks)) else { continue };
            let stroke = Rect::from_x_y_ranges(span.min..=span.max.max(span.min + 2.0), rows.shrink(2.0));
            if tips.len() < MOST_TIPS && pointer.is_some_and(|at| stroke.expand(2.0).contains(at)) {
                tips.push(format!("fires {} at tick {}", firing.action, firing.ticks.start));
            }
            let drawn = Some((stroke.right().round(), &firing.action));
            if std::mem::replace(&mut last, drawn) != drawn {
                self.painter.rect_filled(stroke, 0.0, self.ink(self.palette.colour(&firing.action)));
            }
        }
        tips
    }
}
