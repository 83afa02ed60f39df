//! What walls hide from one point. It errs only toward saying that something can be seen.

use glam::Vec2;

use crate::graph::{greater, lesser};
use crate::reused::ReusedVec;
use crate::space::Extent;

pub(super) const SECTORS: usize = 16;

const TURN: f32 = 4.0;
/// More than the rounding of a bearing.
const BLUR: f32 = 1e-5;
const BEHIND: f32 = 1.002;

/// Rises with the angle, from 0 to [`TURN`].
#[inline]
fn bearing(toward: Vec2) -> f32 {
    let share = toward.x / toward.abs().element_sum();
    if toward.y >= 0.0 { 1.0 - share } else { 3.0 + share }
}

#[inline]
fn direction(bearing: f32) -> Vec2 {
    let x = if bearing <= 2.0 { 1.0 - bearing } else { bearing - 3.0 };
    Vec2::new(x, if bearing <= 2.0 { 1.0 - x.abs() } else { x.abs() - 1.0 })
}

#[inline]
pub(super) fn sector(toward: Vec2) -> usize {
    ((bearing(toward) * (SECTORS as f32 / TURN)) as usize).min(SECTORS - 1)
}

/// The bearings from `start` to the start of the next.
#[derive(Clone, Copy)]
struct Span {
    start: f32,
    /// An offset is behind the wall if its dot product with this is over 1. Zero if there is no wall.
    wall: Vec2,
    /// The square of a distance beyond which all is hidden.
    far: f32,
}

/// Everything is relative to the eye.
#[derive(Clone, Default)]
pub(super) struct Horizon(ReusedVec<Span>);

impl Horizon {
    /// Nothing is hidden but what lies inside the wedge.
    pub fn reset(&mut self, [first, last]: [Vec2; 2]) {
        self.0.clear();
        self.0.push(Span { start: 0.0, wall: Vec2::ZERO, far: f32::INFINITY });
        if first.perp_dot(last) > 0.0 {
            self.cover(first, last, Vec2::ZERO, -1.0);
        }
    }

    pub fn add_wall(&mut self, from: Vec2, to: Vec2) {
        let (first, last) = if from.perp_dot(to) > 0.0 { (from, to) } else { (to, from) };
        let (area, far) = (first.perp_dot(last), greater(first.length_squared(), last.length_squared()));
        if area > far * 1e-5 {
            self.cover(first, last, (first - last).perp() / area, far);
        }
    }

    fn cover(&mut self, first: Vec2, last: Vec2, wall: Vec2, far: f32) {
        let (low, high) = (bearing(first), bearing(last));
        if low <= high {
            self.cover_range(Span { start: low, wall, far }, high);
        } else if low - high > 1.0 {
            self.cover_range(Span { start: low, wall, far }, TURN);
            self.cover_range(Span { start: 0.0, wall, far }, high);
        }
    }

    fn cover_range(&mut self, new: Span, high: f32) {
        let (mut index, mut low, mut is_joined) = (self.index_of(new.start), new.start, false);
        while low < high {
            let (old, old_end) = (self.0[index], self.end_of(index));
            let end = lesser(old_end, high);
            let middle = direction((low + end) / 2.0);
            let is_nearer = new.far < 0.0 || (old.far >= 0.0 && new.wall.dot(middle) > old.wall.dot(middle));
            if is_nearer {
                if end < old_end {
                    self.0.insert(index + 1, Span { start: end, ..old });
                }
                if old.start < low {
                    index += 1;
                    self.0.insert(index, new);
                } else if is_joined {
                    self.0.remove(index);
                    index -= 1;
                } else {
                    self.0[index] = Span { start: low, ..new };
                }
            }
            (index, low, is_joined) = (index + 1, end, is_nearer);
        }
    }

    #[inline]
    fn index_of(&self, bearing: f32) -> usize {
        self.0.partition_point(|span| span.start <= bearing).saturating_sub(1)
    }

    #[inline]
    fn end_of(&self, index: usize) -> f32 {
        self.0.get(index + 1).map_or(TURN, |next| next.start)
    }

    #[inline]
    pub fn hides(&self, extent: Extent) -> bool {
        let (Extent { min, max }, near) = (extent, extent.distance_squared(Vec2::ZERO));
        if near == 0.0 {
            return false;
        }
        let (is_right, is_left, is_up, is_down) = (min.x > 0.0, max.x < 0.0, min.y > 0.0, max.y < 0.0);
        let pick = |is_low: bool, low: f32, high: f32| if is_low { low } else { high };
        let first = Vec2::new(
            pick(is_down | (is_right & !is_up), min.x, max.x),
            pick(is_right | (is_up & !is_left), min.y, max.y),
        );
        let last = Vec2::new(
            pick(is_up | (is_right & !is_down), min.x, max.x),
            pick(is_left | (is_up & !is_right), min.y, max.y),
        );
        let hides =
            |span: &Span| near > span.far * 1.004 || (span.wall * min).min(span.wall * max).element_sum() > BEHIND;
        let hides_all =
            |low: f32, high: f32| self.0[self.index_of(low)..].iter().take_while(|span| span.start <= high).all(hides);
        let wrapped = |bearing: f32| bearing + pick(bearing < 0.0, TURN, pick(bearing > TURN, -TURN, 0.0));
        let (low, high) = (wrapped(bearing(first) - BLUR), wrapped(bearing(last) + BLUR));
        if low <= high { hides_all(low, high) } else { hides_all(low, TURN) && hides_all(0.0, high) }
    }

    /// For each sector, a distance beyond which all is hidden.
    pub fn reaches(&self) -> [f32; SECTORS] {
        const WIDTH: f32 = TURN / SECTORS as f32;
        let mut squares = [0.0; SECTORS];
        for (index, span) in self.0.iter().enumerate().filter(|(_, span)| span.far >= 0.0) {
            let end = self.end_of(index);
            let square_at = |bearing: f32| {
                let (toward, closing) = (direction(bearing), span.wall.dot(direction(bearing)));
                lesser(span.far, toward.length_squared() / (closing * closing))
            };
            // A span also counts in a sector that it only touches.
            for sector in ((span.start - BLUR) / WIDTH + 1.0) as usize..=((end + BLUR) / WIDTH + 1.0) as usize {
                let ends =
                    [sector as f32 - 1.0, sector as f32].map(|edge| lesser(end, greater(span.start, edge * WIDTH)));
                let square = &mut squares[(sector + SECTORS - 1) % SECTORS];
                *square = greater(*square, greater(square_at(ends[0]), square_at(ends[1])));
            }
        }
        squares.map(|square| square.sqrt() * 1.01)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
