//! Runs a loop's body over each lane's items, in whichever of three ways fills the columns best.
//!
//! - *In step*: every lane has the same list, so the items are taken one at a time for all lanes.
//! - *By rank*: each column has the next item of every lane that has one left.
//! - *In runs*: a column has one lane's items, then the next lane's.
//!
//! All three fold each lane's items in the same order, so which is used never shows in a result.

use std::ops::Range;

use super::kernels::{fold_first, fold_lanes, fold_runs, map};
use super::machine::{Frame, run_block};
use super::{Host, Import, Items, LANES, Lanes, Loop, Register, Sink};
use crate::graph::Source;
use crate::simd::{CHUNK, Isa, vectorised};

/// The most items that one list yields for one lane.
pub(crate) const MAX_ITEMS: usize = 16_384;

/// The items that one bot may visit in a nest of loops. An item hands its share on to inner loops,
/// so what is skipped does not depend on the other bots of the batch.
pub(super) const BUDGET: u32 = 1 << 18;

/// Lists are gathered until they have this many items between them.
const GATHERED: usize = 1 << 16;

/// With fewer lanes than this, a column for each rank would run nearly empty.
const MANY: usize = 12;

/// The items of some lanes of the enclosing frame.
pub(super) struct Lists {
    items: Items,
    /// The lanes that have items left.
    lanes: Vec<u8>,
    /// For each lane: its next item, the end of its items, and the budget of each.
    next: [u32; LANES],
    ends: [u32; LANES],
    shares: [u32; LANES],
}

struct Pass<'a, H> {
    pass: &'a Loop,
    outer: &'a Frame,
    /// The first is the body's.
    frames: &'a mut [Frame],
    lists: &'a mut Lists,
    host: &'a mut H,
    sink: &'a mut dyn Sink,
}

#[inline(never)]
pub(super) fn run_loop(pass: &Loop, outer: &Frame, frames: &mut [Frame], host: &mut impl Host, sink: &mut dyn Sink) {
    let is_unwanted = |guard| !outer.lanes(guard).any_positive(outer.owners.count);
    if outer.lanes(pass.args[0]).uniform() == Some(0.0) || pass.guard.is_some_and(is_unwanted) {
        return pass.folds.iter().for_each(|fold| outer.lanes(fold.into).fill(fold.fold.identity()));
    }
    let new = || Lists {
        items: Items::default(),
        lanes: Vec::with_capacity(LANES),
        next: [0; LANES],
        ends: [0; LANES],
        shares: [0; LANES],
    };
    let mut lists = frames[0].lists.take().unwrap_or_else(|| Box::new(new()));
    frames[0].prepare(&pass.body);
    frames[0].owners.is_one_bot = outer.owners.is_one_bot;
    let mut run = Pass { pass, outer, frames, lists: &mut lists, host, sink };
    vectorised(
        #[inline(always)]
        |isa| run.run(isa),
    );
    frames[0].lists = Some(lists);
}

impl<H: Host> Pass<'_, H> {
    #[inline(always)]
    fn run(&mut self, isa: Isa) {
        let (pass, outer, count) = (self.pass, self.outer, self.outer.owners.count);
        for fold in &pass.folds {
            outer.lanes(fold.into).fill_each(count, fold.fold.identity());
        }
        // Only runs keep the order of what one bot emits from several lanes.
        let may_interleave = count >= MANY && (outer.owners.is_root || !pass.emits);
        let mut is_one_list = may_interleave
            && (outer.owners.is_one_bot || pass.source == Source::Count)
            && pass.args.iter().all(|&arg| outer.lanes(arg).uniform().is_some());
        let mut lane = 0;
        while lane < count {
            // One list is one search, however few want it.
            lane = if is_one_list { self.gather(isa, 0..1, None) } else { self.gather(isa, lane..count, pass.guard) };
            if std::mem::take(&mut is_one_list) {
                let least = outer.owners.allowances[..count]
                    .iter()
                    .fold(MAX_ITEMS as u32, |least, &allowance| least.min(allowance));
                if self.lists.items.len < least as usize {
                    return self.in_step();
                }
            }
            if may_interleave && self.lists.lanes.len() >= MANY {
                self.by_rank(isa);
            }
            self.in_runs();
        }
        if count == 1 {
            pass.folds.iter().for_each(|fold| outer.lanes(fold.into).fill(outer.lanes(fold.into).get(0)));
        }
    }

    /// Lists the items of these lanes, or of as many as fit. Gives the first lane that is left.
    #[inline(always)]
    fn gather(&mut self, isa: Isa, mut lanes: Range<usize>, guard: Option<Register>) -> usize {
        let (pass, outer, owners, lists, host) =
            (self.pass, self.outer, &*self.outer.owners, &mut *self.lists, &mut *self.host);
        let register = |index: usize| outer.lanes(pass.args.get(index).copied().unwrap_or(pass.args[0]));
        let (active, args) = (register(0), [register(1), register(2), register(3), register(4)]);
        let guard = guard.map_or(active, |guard| outer.lanes(guard));
        let is_active = |lane: usize| (active.get(lane) != 0.0) & (guard.get(lane) != 0.0);
        lists.items.len = 0;
        lists.lanes.clear();
        if let [Some(third), Some(fourth)] = [args[2], args[3]].map(Lanes::uniform)
            && owners.is_root
        {
            while lanes.len() > 1 && lists.items.len < GATHERED {
                let (mut taken, mut bots, mut centers) = ([0; CHUNK], [0; CHUNK], [[0.0; CHUNK]; 2]);
                let (mut next, mut count) = (lanes.start, 0);
                while count < CHUNK && next < lanes.end {
                    (taken[count], bots[count]) = (next, owners.bots[next % LANES]);
                    (centers[0][count], centers[1][count]) = (args[0].get(next), args[1].get(next));
                    (next, count) = (next + 1, count + usize::from(is_active(next)));
                }
                let (mut start, values) = (lists.items.len as u32, (centers, [third, fourth]));
                let Some(ends) = host.neighbours(isa, pass.source, &bots[..count], values, &mut lists.items) else {
                    break;
                };
                for (lane, end) in taken.into_iter().zip(ends).take(count) {
                    lists.add(pass, lane, std::mem::replace(&mut start, end)..end, BUDGET);
                }
                lanes.start = next;
            }
        }
        let mut previous = None;
        for lane in lanes.clone().filter(|&lane| is_active(lane)) {
            let (bot, allowance, start) = (owners.bots[lane], owners.allowances[lane], lists.items.len);
            if start >= GATHERED {
                return lane;
            }
            let values = [args[0].get(lane), args[1].get(lane), args[2].get(lane), args[3].get(lane)];
            match previous {
                Some((key, first)) if !owners.is_root && key == (bot, allowance, values) => {
                    lists.items.repeat(first..start)
                }
                _ => {
                    let limit = host.most_items(pass.source, values[2]).min(allowance as usize);
                    host.items(isa, pass.source, bot, values, limit, &mut lists.items);
                    if lists.items.len - start > limit {
                        lists.items.len = start + limit;
                        host.over_budget(bot);
                    }
                }
            }
            previous = Some(((bot, allowance, values), start));
            lists.add(pass, lane, start as u32..lists.items.len as u32, allowance);
        }
        lanes.end
    }

    #[inline(always)]
    fn in_step(&mut self) {
        let (pass, outer, count) = (self.pass, self.outer, self.outer.owners.count);
        let inner = &mut self.frames[0];
        inner.owners.count = count;
        if pass.needs_bots && self.lists.items.len > 0 {
            inner.owners.bots = outer.owners.bots;
            let (given, shares) = (&outer.owners.allowances[..count], &mut inner.owners.allowances[..count]);
            let share_of = |allowance: u32| share(pass.source, allowance, self.lists.items.len);
            if given.iter().fold(0, |differs, allowance| differs | (allowance ^ given[0])) == 0 {
                shares.fill(share_of(given[0]));
            } else {
                shares.iter_mut().zip(given).for_each(|(share, &allowance)| *share = share_of(allowance));
            }
        }
        for import in &pass.body.imports {
            map(inner.lanes(import.to), [outer.lanes(import.from)], count, |[a]| a);
        }
        for &item in self.lists.items.as_slice() {
            if let Some(register) = pass.body.item {
                self.frames[0].lanes(register).fill(item);
            }
            if !run_block(&pass.body, self.frames, self.host, self.sink) {
                continue;
            }
            for fold in &pass.folds {
                fold_lanes(fold.fold, outer.lanes(fold.into), self.frames[0].lanes(fold.of), count);
            }
        }
    }

    /// Stops when few lanes have many items left, and leaves those to be done in runs.
    #[inline(always)]
    fn by_rank(&mut self, isa: Isa) {
        let (pass, outer) = (self.pass, self.outer);
        let counts = self.lists.sort_longest_first();
        let Lists { items, lanes, next, shares, .. } = &mut *self.lists;
        enter(pass, outer, &mut self.frames[0], lanes, shares);
        let mut starts = [0; LANES];
        starts.iter_mut().zip(&*lanes).for_each(|(start, &lane)| *start = next[usize::from(lane)]);
        for fold in &pass.folds {
            self.frames[0].lanes(fold.total).fill_each(lanes.len(), fold.fold.identity());
        }
        let (mut rank, mut active) = (0, lanes.len());
        let is_worth_a_column = |active: usize, rank: u32| active >= MANY || (active > 0 && counts[0] - rank <= 2);
        while is_worth_a_column(active, rank) {
            self.frames[0].owners.count = active;
            if let Some(item) = pass.body.item {
                let (out, items) = (self.frames[0].lanes(item), &items.as_slice()[rank as usize..]);
                out.set_mask(u8::MAX);
                for (index, starts) in starts.as_chunks().0.iter().enumerate().take(active.div_ceil(CHUNK)) {
                    out.set_chunk(index, isa.gather(items, starts, active - index * CHUNK));
                }
            }
            let any_counts = run_block(&pass.body, self.frames, self.host, self.sink);
            rank += 1;
            let remaining = counts[..active].partition_point(|&count| count > rank);
            for fold in pass.folds.iter().filter(|_| any_counts) {
                fold_first(fold.fold, self.frames[0].lanes(fold.total), self.frames[0].lanes(fold.of), active);
            }
            active = remaining;
        }
        for fold in &pass.folds {
            let (into, totals) = (outer.lanes(fold.into).varying(), self.frames[0].lanes(fold.total).varying());
            lanes.iter().zip(totals).for_each(|(&lane, total)| into[usize::from(lane)].set(total.get()));
        }
        lanes.truncate(active);
        lanes.iter().for_each(|&lane| next[usize::from(lane)] += rank);
    }

    #[inline(never)]
    fn in_runs(&mut self) {
        let (pass, outer) = (self.pass, self.outer);
        let Lists { items, lanes, next, ends, shares } = &mut *self.lists;
        let mut lanes = lanes.iter().copied().peekable();
        while lanes.peek().is_some() {
            let (mut parents, mut count) = ([0; LANES], 0);
            while let Some(&lane) = lanes.peek().filter(|_| count < LANES) {
                let (first, end) = (next[usize::from(lane)] as usize, ends[usize::from(lane)] as usize);
                let taken = (end - first).min(LANES - count);
                parents[count..count + taken].fill(lane);
                if let Some(item) = pass.body.item {
                    let out = &self.frames[0].lanes(item).varying()[count..];
                    out.iter().zip(&items.as_slice()[first..first + taken]).for_each(|(out, &item)| out.set(item));
                }
                count += taken;
                next[usize::from(lane)] += taken as u32;
                lanes.next_if(|_| first + taken == end);
            }
            if let Some(item) = pass.body.item.filter(|_| count == 1).map(|item| self.frames[0].lanes(item)) {
                item.fill(item.get(0));
            }
            enter(pass, outer, &mut self.frames[0], &parents[..count], shares);
            let any_counts = run_block(&pass.body, self.frames, self.host, self.sink);
            for fold in pass.folds.iter().filter(|_| any_counts) {
                fold_runs(fold.fold, outer.lanes(fold.into), self.frames[0].lanes(fold.of), &parents[..count]);
            }
        }
    }
}

/// A heatmap is no bot's work, so each of its points has a budget of its own.
fn share(source: Source, allowance: u32, items: usize) -> u32 {
    if source == Source::Probes { MAX_ITEMS as u32 } else { allowance / items.max(1) as u32 }
}

/// Gives the body a lane for each of `parents`.
fn enter(pass: &Loop, outer: &Frame, inner: &mut Frame, parents: &[u8], shares: &[u32; LANES]) {
    let owners = &mut *inner.owners;
    owners.count = parents.len();
    // A lane's items lie side by side, so if the two ends have one parent then all do.
    if let [first, .., last] = *parents
        && first == last
    {
        owners.bots[..parents.len()].fill(outer.owners.bots[usize::from(first)]);
        owners.allowances[..parents.len()].fill(shares[usize::from(first)]);
        owners.is_one_bot = true;
        let copy = |import: &Import| inner.lanes(import.to).fill(outer.lanes(import.from).get(first.into()));
        return pass.body.imports.iter().for_each(copy);
    }
    if pass.needs_bots {
        let (first, mut differs) = (outer.owners.bots[usize::from(parents[0])], 0);
        for ((bot, allowance), &parent) in owners.bots.iter_mut().zip(&mut owners.allowances).zip(parents) {
            (*bot, *allowance) = (outer.owners.bots[usize::from(parent)], shares[usize::from(parent)]);
            differs |= *bot ^ first;
        }
        owners.is_one_bot = differs == 0;
    }
    pass.body.imports.iter().for_each(|import| inner.lanes(import.to).spread(outer.lanes(import.from), parents));
}

impl Lists {
    #[inline(always)]
    fn add(&mut self, pass: &Loop, lane: usize, items: Range<u32>, allowance: u32) {
        (self.next[lane], self.ends[lane]) = (items.start, items.end);
        if pass.needs_bots {
            self.shares[lane] = share(pass.source, allowance, items.len());
        }
        self.lanes.push(lane as u8);
        self.lanes.truncate(self.lanes.len() - usize::from(items.is_empty()));
    }

    /// Gives each one's count of items, in the new order.
    #[inline(never)]
    fn sort_longest_first(&mut self) -> [u32; LANES] {
        const BUCKETS: usize = 64;
        let count = |lane: u8| self.ends[usize::from(lane)] - self.next[usize::from(lane)];
        if self.lanes.iter().any(|&lane| count(lane) as usize >= BUCKETS) {
            let mut keys = [0; LANES];
            let keys = &mut keys[..self.lanes.len()];
            for (key, &lane) in keys.iter_mut().zip(self.lanes.iter()) {
                *key = u64::from(!count(lane)) << 8 | u64::from(lane);
            }
            keys.sort_unstable();
            self.lanes.iter_mut().zip(keys).for_each(|(lane, key)| *lane = *key as u8);
        } else {
            let (mut places, mut sorted) = ([0u16; BUCKETS], [0; LANES]);
            self.lanes.iter().for_each(|&lane| places[count(lane) as usize % BUCKETS] += 1);
            places.iter_mut().rev().fold(0, |longer, place| longer + std::mem::replace(place, longer));
            for &lane in &self.lanes {
                let place = &mut places[count(lane) as usize % BUCKETS];
                sorted[usize::from(*place) % LANES] = lane;
                *place += 1;
            }
            let length = self.lanes.len();
            self.lanes.copy_from_slice(&sorted[..length]);
        }
        let mut counts = [0; LANES];
        counts.iter_mut().zip(&self.lanes).for_each(|(out, &lane)| *out = count(lane));
        counts
    }
}
