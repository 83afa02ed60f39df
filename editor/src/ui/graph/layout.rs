//! Where each level of states goes. It depends on the behaviour alone, so nothing moves while a game runs.
//!
//! A level is a card with its states in written order. The levels inside them are in the next column.

use egui::{Rect, Vec2, pos2, vec2};
use tropism::trace::Explanation;

use crate::debugger::StateIndex;

const HEIGHT: f32 = 34.0;
pub const HEADER: f32 = 22.0;
const PITCH: f32 = HEIGHT + 15.0;
const PADDING: f32 = 6.0;
const BETWEEN_CARDS: Vec2 = vec2(22.0, 10.0);

pub struct Card {
    pub rect: Rect,
    /// The state that it is inside.
    pub owner: Option<StateIndex>,
}

pub struct Layout {
    /// In the order of [`Explanation::decisions`].
    pub cards: Vec<Card>,
    /// Left of the states, for the arrows between them.
    gutter: f32,
    /// Of a state.
    width: f32,
}

impl Layout {
    pub fn of(why: &Explanation) -> Self {
        let levels = Vec::from_iter(why.decisions());
        let find = |name: &str| {
            let mut levels = levels.iter().enumerate();
            levels.find_map(|(at, level)| Some((at, level.states.iter().position(|state| state.name == name)?)))
        };
        let card = |inside: Option<&str>| Card { rect: Rect::NOTHING, owner: inside.and_then(find) };
        let cards = Vec::from_iter(levels.iter().map(|level| card(level.inside.as_deref())));
        let depth = |card: &Card| std::iter::successors(card.owner, |owner| cards[owner.0].owner).count();
        // The fewer columns there are, the more room each has.
        let (gutter, width) = match cards.iter().map(depth).max() {
            None | Some(0) => (200.0, 280.0),
            Some(1) => (130.0, 220.0),
            Some(2) => (78.0, 160.0),
            _ => (54.0, 136.0),
        };
        let mut layout = Self { cards, gutter, width };
        let counts = Vec::from_iter(levels.iter().map(|level| level.states.len()));
        layout.place(None, 0, &counts, &mut Vec::new());
        layout
    }

    /// The cards inside a state. `bottoms` says how far down each column is taken.
    fn place(&mut self, owner: Option<StateIndex>, column: usize, counts: &[usize], bottoms: &mut Vec<f32>) {
        bottoms.resize(bottoms.len().max(column + 1), 0.0);
        for level in 0..self.cards.len() {
            if self.cards[level].owner != owner {
                continue;
            }
            let size = vec2(
                self.gutter + self.width + PADDING,
                HEADER + (counts[level] - 1) as f32 * PITCH + HEIGHT + PADDING,
            );
            let top = owner.map_or(0.0, |owner| self.node(owner).top() - HEADER).max(bottoms[column]);
            self.cards[level].rect = Rect::from_min_size(pos2(column as f32 * (size.x + BETWEEN_CARDS.x), top), size);
            bottoms[column] = top + size.y + BETWEEN_CARDS.y;
            (0..counts[level]).for_each(|state| self.place(Some((level, state)), column + 1, counts, bottoms));
        }
    }

    pub fn node(&self, (level, state): StateIndex) -> Rect {
        Rect::from_min_size(
            self.cards[level].rect.min + vec2(self.gutter, HEADER + state as f32 * PITCH),
            vec2(self.width, HEIGHT),
        )
    }

    pub fn size(&self) -> Vec2 {
        self.cards.iter().fold(Vec2::ZERO, |size, card| size.max(card.rect.max.to_vec2()))
    }

    /// The four points of a curve: straight down to the next state, and otherwise an arc through the gutter.
    pub fn arrow(&self, [from, to]: [StateIndex; 2]) -> [egui::Pos2; 4] {
        let (start, end) = (self.node(from), self.node(to));
        if to.1 == from.1 + 1 {
            let [start, end] = [start.left_bottom(), end.left_top()].map(|corner| corner + vec2(22.0, 0.0));
            return [start, start.lerp(end, 0.3), start.lerp(end, 0.7), end];
        }
        // Those that go up bulge further, so that the two ways between a pair stay apart.
        let (span, is_upward) = (from.1.abs_diff(to.1) as f32, to.1 < from.1);
        let bulge = self.gutter * if is_upward { 1.3 - 0.7 / span.sqrt() } else { 1.0 - 0.85 / span.sqrt() };
        let [start, end] = [start.left_center() + vec2(0.0, 6.0), end.left_center() - vec2(0.0, 5.0)];
        [start, start - vec2(bulge, 0.0), end - vec2(bulge, 0.0), end]
    }
}
