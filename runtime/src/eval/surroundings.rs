//! Answers a tape's questions about its bots and their world.

use super::sightings::Sightings;
use super::sources::Indexes;
use super::{BatchSlots, Bots, Seats};
use crate::Bounds;
use crate::clock::{Moment, seconds};
use crate::graph::{Clock, Column, MAX_ITEMS, Motion, Native, Slot, Source, Uniform, flag};
use crate::hashing::{mix, unit};
use crate::simd::{CHUNK, Isa};
use crate::space::{Sifting, Standing};
use crate::store::{Binding, Inquiry, Row, Shared};
use crate::tape::{Askers, Host, Items, row_of};

/// Working space for finding entities.
#[derive(Default)]
pub(super) struct Searches {
    pub standings: Vec<Standing>,
    pub siftings: Vec<Sifting>,
    pub barriers: Vec<u32>,
    pub indexes: Indexes,
    pub sightings: Sightings,
    pub inquiries: Vec<Inquiry>,
}

impl Searches {
    /// The shared cache can rebuild an index in place only if nothing else holds it.
    pub fn forget(&mut self) {
        self.indexes.release();
        self.sightings.forget();
        self.inquiries.clear();
    }
}

pub(crate) struct Surroundings<'a> {
    pub shared: &'a Shared,
    pub(super) binding: &'a Binding,
    pub moment: Moment,
    pub rows: &'a [Row],
    /// As in [`Seats::numbers`].
    pub(super) seats: &'a [u8],
    pub kept: BatchSlots<'a>,
    /// Whether no other batch will go on with its searches.
    pub(super) is_alone: bool,
    /// The points at which a field is being sampled.
    pub(super) probes: &'a [[f32; 2]],
    pub(super) over_budget: Bots,
    /// Those for whom there may be more entities than the nearest few that were listed.
    pub(super) cut_short: Bots,
    /// How many of the nearest entities the running sense looks at, and the least that it may.
    pub(super) reach: f32,
    pub(super) least_reach: usize,
    pub(super) is_tracing: bool,
    /// Those that lacked an answer from the game in the last stage, or in a cell that it read.
    pub(super) unsure: Bots,
    pub(super) searches: &'a mut Searches,
}

impl<'a> Surroundings<'a> {
    #[inline(always)]
    pub(super) fn new(shared: &'a Shared, moment: Moment, seats: Seats<'a>, searches: &'a mut Searches) -> Self {
        Self {
            shared,
            binding: seats.binding,
            moment,
            rows: seats.rows,
            seats: seats.numbers,
            kept: BatchSlots::new(seats.page, seats.rows.len()),
            is_alone: false,
            probes: &[],
            over_budget: Bots::default(),
            cut_short: Bots::default(),
            reach: 0.0,
            least_reach: 1,
            is_tracing: false,
            unsure: Bots::default(),
            searches,
        }
    }

    pub fn row(&self, bot: u8) -> Row {
        self.rows[usize::from(bot)]
    }

    pub fn id(&self, bot: u8) -> u64 {
        self.shared.entities.ids[self.row(bot) as usize]
    }

    /// What all of a bot's draws start from.
    pub(super) fn luck(&self, bot: u8) -> u64 {
        mix(mix(0, self.shared.seed), self.id(bot))
    }
}

impl Drop for Surroundings<'_> {
    fn drop(&mut self) {
        if self.is_alone {
            self.searches.forget();
        }
    }
}

impl Host for Surroundings<'_> {
    fn uniform(&self, uniform: Uniform) -> f32 {
        let rim = self.shared.level.rim;
        let corner = |index: usize| rim.corners().unwrap_or_default()[index];
        match uniform {
            Uniform::Time => seconds(self.moment.now),
            Uniform::Reach => self.reach,
            Uniform::Frame => self.moment.frame(),
            Uniform::Tick => (self.moment.tick & 0xFF_FFFF) as f32,
            Uniform::IsBox => flag(matches!(rim.0, Some(Bounds::Box { .. }))),
            Uniform::IsCircle => flag(matches!(rim.0, Some(Bounds::Circle { .. }))),
            Uniform::MinX => corner(0).x,
            Uniform::MinY => corner(0).y,
            Uniform::MaxX => corner(1).x,
            Uniform::MaxY => corner(1).y,
        }
    }

    #[inline(always)]
    fn own(&self, bot: u8) -> f32 {
        self.row(bot) as f32
    }

    #[inline(always)]
    fn slot(&self, slot: Slot) -> &[f32] {
        self.kept.whole_column(slot)
    }

    fn probes(&self) -> &[[f32; 2]] {
        self.probes
    }

    fn since(&self, bot: u8, clock: Clock) -> f32 {
        self.moment.since(self.kept.clock(bot, clock))
    }

    #[inline(always)]
    fn motions(&self) -> &[Motion] {
        &self.shared.entities.motions
    }

    #[inline(always)]
    fn column(&self, column: Column) -> &[f32] {
        let column =
            column.0.checked_sub(Column::BUILT_IN).map_or(column, |index| self.binding.columns[index as usize]);
        &self.shared.entities.columns[column.0 as usize]
    }

    #[inline(always)]
    fn items(&mut self, isa: Isa, source: Source, bot: u8, args: [f32; 4], limit: usize, items: &mut Items) {
        self.list(isa, source, bot, args, limit, items);
    }

    #[inline(always)]
    fn neighbours(&mut self, isa: Isa, source: Source, askers: &Askers, items: &mut Items) -> Option<[u32; CHUNK]> {
        self.list_each(isa, source, askers, items)
    }

    fn call(&mut self, native: Native, bot: u8, args: &[f32], results: &mut [f32]) {
        self.native(native, bot, args, results);
    }

    #[inline(always)]
    fn draw(&self, bot: u8, key: u64, occurrence: f32, others: impl Iterator<Item = f32>) -> f32 {
        let bits = |arg: f32| if arg.is_nan() { 0 } else { (arg + 0.0).to_bits().into() };
        unit(others.map(bits).fold(mix(mix(self.luck(bot), key), bits(occurrence)), mix))
    }

    #[inline(always)]
    fn barrier(&self, index: f32, point: [f32; 2]) -> [f32; 5] {
        let contact = self.shared.level.contact(index as usize, point.into());
        [contact.point.x, contact.point.y, contact.normal.x, contact.normal.y, contact.gap]
    }

    fn tag_test(&self, set: u32) -> impl FnMut(f32) -> f32 {
        let mut has_any = self.shared.entities.tag_test(&self.binding.program.tag_sets[set as usize]);
        move |entity| flag(has_any(row_of(entity) as Row))
    }

    #[inline(always)]
    fn most_items(&self, source: Source, range: f32) -> usize {
        let is_of_neighbours = matches!(source, Source::Near(_) | Source::Nearest { .. }) && range < f32::INFINITY;
        if is_of_neighbours { self.binding.most_neighbours } else { MAX_ITEMS }
    }

    fn over_budget(&mut self, bot: u8) {
        self.over_budget.insert(bot);
    }
}
