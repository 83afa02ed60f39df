//! Puts labels beside things so that none covers another. One with no room is left out.

use egui::text::LayoutJob;
use egui::{Color32, Painter, Pos2, Rect, TextFormat, Vec2, vec2};

use crate::ui::theme;

/// Past this many, a view is too crowded for more labels to help.
const MAX_LABELS: usize = 90;
const PADDING: Vec2 = vec2(4.0, 1.5);
/// Turns away from the preferred direction, in the order in which they are tried.
const TURNS: [f32; 8] = [0.0, 0.75, -0.75, 1.57, -1.57, 2.36, -2.36, std::f32::consts::PI];

/// Earlier ranks choose their places first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Arrow,
    Selected,
    Target,
    Name,
    Detail,
}

pub struct Label {
    rank: Rank,
    parts: Vec<(String, Color32)>,
    anchor: Pos2,
    clearance: f32,
    direction: Vec2,
}

impl Label {
    /// Above `anchor`, unless it is told otherwise.
    pub fn new(rank: Rank, text: impl Into<String>, colour: Color32, anchor: Pos2) -> Self {
        Self { rank, parts: vec![(text.into(), colour)], anchor, clearance: 2.0, direction: Vec2::UP }
    }

    pub fn and(mut self, text: impl Into<String>, colour: Color32) -> Self {
        self.parts.push((text.into(), colour));
        self
    }

    pub fn beside(self, direction: Vec2, clearance: f32) -> Self {
        Self { direction, clearance, ..self }
    }

    fn place(&self, size: Vec2, within: Rect, taken: &[Rect]) -> Option<Rect> {
        let gaps: &[f32] = if self.rank <= Rank::Target { &[0.0, 14.0, 30.0] } else { &[0.0] };
        let mut places =
            gaps.iter().flat_map(|gap| TURNS.map(|turn| (gap, Vec2::angled(self.direction.angle() + turn))));
        places.find_map(|(gap, way)| {
            let to_edge = (way * 1.6).clamp(Vec2::splat(-1.0), Vec2::splat(1.0)) * size / 2.0;
            let rect = Rect::from_center_size(self.anchor + way * (self.clearance + gap) + to_edge, size);
            (within.contains_rect(rect) && !taken.iter().any(|other| other.intersects(rect))).then_some(rect)
        })
    }
}

#[derive(Default)]
pub struct Labels {
    labels: Vec<Label>,
    obstacles: Vec<Rect>,
}

impl Labels {
    pub fn add(&mut self, label: Label) {
        self.labels.push(label);
    }

    /// One will do for all that stand together and have the same to say.
    pub fn add_for_group(&mut self, label: Label) {
        if !self.labels.iter().any(|other| other.parts == label.parts && other.anchor.distance(label.anchor) < 48.0) {
            self.add(label);
        }
    }

    pub fn keep_clear(&mut self, centre: Pos2, radius: f32) {
        self.obstacles.push(Rect::from_center_size(centre, Vec2::splat(radius * 1.4)));
    }

    pub fn keep_clear_of_line(&mut self, from: Pos2, to: Pos2) {
        let pieces = (from.distance(to) / 9.0).clamp(1.0, 40.0) as usize;
        (0..pieces).for_each(|at| self.keep_clear(from.lerp(to, at as f32 / pieces as f32), 3.0));
    }

    pub fn paint(mut self, painter: &Painter, covered: &[Rect]) {
        let within = painter.clip_rect();
        let mut taken = [covered, &self.obstacles].concat();
        self.labels.retain(|label| within.contains(label.anchor));
        self.labels.sort_by_key(|label| label.rank);
        for label in self.labels.iter().take(MAX_LABELS) {
            let is_main = label.rank <= Rank::Selected;
            let font = if is_main { theme::strong(painter.ctx(), 11.0) } else { egui::FontId::proportional(10.5) };
            let mut job = LayoutJob::default();
            for (at, (text, colour)) in label.parts.iter().filter(|part| !part.0.is_empty()).enumerate() {
                job.append(text, if at == 0 { 0.0 } else { 4.0 }, TextFormat::simple(font.clone(), *colour));
            }
            let galley = painter.layout_job(job);
            let Some(rect) = label.place(galley.size() + 2.0 * PADDING, within, &taken) else { continue };
            let nearest = rect.clamp(label.anchor);
            if nearest.distance(label.anchor) > label.clearance + 10.0 {
                let start = label.anchor + (nearest - label.anchor).normalized() * label.clearance;
                painter.line_segment([start, nearest], (1.0, label.parts[0].1.gamma_multiply(0.5)));
            }
            painter.rect_filled(rect, 4.0, theme::void().gamma_multiply(if is_main { 0.88 } else { 0.72 }));
            painter.galley(rect.min + PADDING, galley, theme::text());
            taken.push(rect.expand(0.5));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_for_one_point_spread_out_and_stay_in_view() {
        let within = Rect::from_min_size(Pos2::ZERO, vec2(400.0, 300.0));
        let label = Label::new(Rank::Arrow, "", Color32::WHITE, egui::pos2(200.0, 10.0));
        let mut taken: Vec<Rect> = Vec::new();
        for _ in 0..4 {
            let rect = label.place(vec2(60.0, 16.0), within, &taken).expect("there is room");
            assert!(within.contains_rect(rect) && taken.iter().all(|other| !other.intersects(rect)));
            taken.push(rect);
        }
        assert_eq!(label.place(vec2(60.0, 16.0), within, &[within]), None);
    }
}
