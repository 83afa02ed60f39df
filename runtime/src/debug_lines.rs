//! An explanation as coloured lines, for a game that has no more than a way to draw those.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::graph::{greater, lesser};
use crate::hashing::mix_text;
use crate::trace::{Asked, Explanation, Sense};

const CIRCLE_SIDES: usize = 32;
const WHITE: [u8; 4] = [255; 4];
/// Told apart with any colour vision, and on a dark or a light ground.
const COLOURS: [[u8; 3]; 8] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 190, 140],
    [240, 228, 66],
    [204, 121, 167],
    [235, 100, 40],
    [130, 140, 255],
    [170, 220, 110],
];

/// One line of [`Explanation::debug_lines`], in the game's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine<'a> {
    /// One end.
    pub from: [f32; 2],
    /// The other.
    pub to: [f32; 2],
    /// Red, green and blue in sRGB, then opacity.
    pub colour: [u8; 4],
    /// The term or sense that it shows, or `velocity`, `wanted` or `destination`. A question for the game is `open`,
    /// `blocked` or `unanswered`.
    pub name: &'a str,
}

impl Explanation {
    /// An arrow for each steering term and a white one for the velocity, each sense's range and a
    /// line to what it holds, routes and the destination. The strongest term is `arrow_length` long.
    pub fn debug_lines(&self, arrow_length: f32) -> Vec<DebugLine<'_>> {
        let mut pen = Pen { lines: Vec::new(), origin: self.position.into(), names: Vec::new(), ink: ("", WHITE) };
        let terms = || self.steering.terms.iter().filter(|term| !term.is_muted);
        let strongest = terms().filter_map(|term| term.vector).map(|it| Vec2::from(it).length()).fold(0.0, greater);
        for term in terms() {
            pen.dip(&term.formula.name, 255);
            pen.arrow(Vec2::from(term.vector.unwrap_or_default()) * (arrow_length / strongest));
            pen.trace(term.route.iter().map(|&corner| corner.into()));
        }
        for sense in &self.senses {
            pen.dip(&sense.name, 110);
            if sense.is_active {
                pen.sense(sense);
            }
        }
        for Asked { question, is_open } in &self.questions {
            pen.ink = match is_open {
                Some(true) => ("open", [0, 190, 140, 70]),
                Some(false) => ("blocked", [235, 100, 40, 70]),
                None => ("unanswered", [255, 255, 255, 40]),
            };
            pen.trace([question.from, question.to].map(Vec2::from));
        }
        pen.ink = ("velocity", WHITE);
        pen.arrow(Vec2::from(self.velocity).normalize_or_zero() * arrow_length * 0.75);
        if let Some(avoidance) = self.avoidance.as_ref().filter(|it| it.is_held_by_wall || !it.in_the_way.is_empty()) {
            pen.ink = ("wanted", [255, 255, 255, 110]);
            pen.arrow(Vec2::from(avoidance.wanted).normalize_or_zero() * arrow_length * 0.75);
        }
        if let Some(destination) = self.destination.map(Vec2::from) {
            pen.ink = ("destination", WHITE);
            for arm in [Vec2::ONE, Vec2::ONE.perp()].map(|arm| arm * arrow_length * 0.1) {
                pen.trace([destination - arm, destination + arm]);
            }
        }
        pen.lines
    }
}

struct Pen<'a> {
    lines: Vec<DebugLine<'a>>,
    origin: Vec2,
    /// Each name so far, and its place in [`COLOURS`].
    names: Vec<(&'a str, usize)>,
    ink: (&'a str, [u8; 4]),
}

impl<'a> Pen<'a> {
    /// A name has the same colour on every bot, unless another of this bot's names has taken it.
    fn dip(&mut self, name: &'a str, opacity: u8) {
        let first = (mix_text(0, name) % COLOURS.len() as u64) as usize;
        let is_free = |&place: &usize| self.names.iter().all(|&(other, taken)| taken != place || other == name);
        let place = (first..COLOURS.len()).chain(0..first).find(is_free).unwrap_or(first);
        self.names.push((name, place));
        let [red, green, blue] = COLOURS[place];
        self.ink = (name, [red, green, blue, opacity]);
    }

    fn trace(&mut self, points: impl IntoIterator<Item = Vec2>) {
        let (name, colour) = self.ink;
        let mut last: Option<Vec2> = None;
        for to in points {
            if let Some(from) = last.replace(to).filter(|&from| from != to && from.is_finite() && to.is_finite()) {
                self.lines.push(DebugLine { from: from.into(), to: to.into(), colour, name });
            }
        }
    }

    fn arrow(&mut self, vector: Vec2) {
        let (tip, back, across) = (self.origin + vector, vector * -0.18, vector.perp() * 0.09);
        self.trace([self.origin, tip]);
        self.trace([tip + back + across, tip, tip + back - across]);
    }

    fn sense(&mut self, sense: &Sense) {
        let origin = self.origin;
        if let Some(range) = sense.range {
            let (angle, reach) = (lesser(sense.cone.unwrap_or(TAU), TAU), Vec2::from(sense.looking) * range);
            let turn = |side: usize| Vec2::from_angle(angle * (side as f32 / CIRCLE_SIDES as f32 - 0.5));
            let rim = (0..=CIRCLE_SIDES).map(|side| origin + turn(side).rotate(reach));
            let apex = (angle < TAU).then_some(origin);
            self.trace(apex.into_iter().chain(rim).chain(apex));
        }
        for position in sense.held.iter().filter(|_| sense.picks).filter_map(|found| found.position) {
            self.trace([origin, position.into()]);
        }
    }
}
