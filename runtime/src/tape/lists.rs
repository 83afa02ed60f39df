//! What a loop is to visit, for each lane of the block around it.

use std::ops::Range;

use super::lanes::VARYING;
use super::machine::Frame;
use super::{Host, Items, LANES, Lanes, Loop, Register};
use crate::simd::{CHUNK, Isa};

/// Lists are gathered until they have this many items between them.
const GATHERED: usize = 1 << 16;

pub(super) struct Lists {
    pub items: Items,
    /// For each lane: where its items start, and how many it has.
    pub starts: [u32; LANES],
    pub counts: [u32; LANES],
    /// The items of four ranks.
    ahead: [Lanes; 4],
}

impl Default for Lists {
    fn default() -> Self {
        Self { items: Items::default(), starts: [0; LANES], counts: [0; LANES], ahead: Default::default() }
    }
}

/// The lanes that have items, longest list first, and what [`Lists`] has for each.
pub(super) struct Ranking {
    pub len: usize,
    pub lanes: [u8; LANES],
    pub starts: [u32; LANES],
    pub counts: [u32; LANES],
}

impl Lists {
    /// Lists the items of these lanes, or of as many as fit. Gives the first lane that is left.
    #[inline(always)]
    pub fn gather(
        &mut self,
        isa: Isa,
        (pass, guard): (&Loop, Option<Register>),
        outer: &Frame,
        mut lanes: Range<usize>,
        host: &mut impl Host,
    ) -> usize {
        let (owners, count) = (&outer.owners, outer.owners.count);
        let register = |index: usize| outer.lanes(pass.args.get(index).copied().unwrap_or(pass.args[0]));
        let (active, args) = (register(0), [register(1), register(2), register(3), register(4)]);
        let guard = guard.map_or(active, |guard| outer.lanes(guard));
        let is_active = |lane: usize| (active.get(lane) != 0.0) & (guard.get(lane) != 0.0);
        self.items.len = 0;
        if owners.is_root
            && (lanes.len() > 1 || count == 1)
            && lanes.start.is_multiple_of(CHUNK)
            && let Some(third) = args[2].uniform(count)
            && let Some(fourth) = args[3].uniform(count)
        {
            while !lanes.is_empty() && self.items.len < GATHERED {
                let at = lanes.start & (LANES - CHUNK);
                let wanted = active.nonzero_from(at, lanes.end) & guard.nonzero_from(at, lanes.end);
                let (bots, centers) = (&owners.bots.as_chunks().0[at / CHUNK], [0, 1].map(|it| args[it].chunk_for(at)));
                let start = self.items.len as u32;
                let askers = super::Askers { bots, wanted, centers, range: third, reach: fourth };
                let Some(ends) = host.neighbours(isa, pass.source, &askers, &mut self.items) else { break };
                let mut starts = [start; CHUNK];
                starts[1..].copy_from_slice(&ends[..CHUNK - 1]);
                for lane in 0..CHUNK {
                    (self.starts[at + lane], self.counts[at + lane]) = (starts[lane], ends[lane] - starts[lane]);
                }
                lanes.start = lanes.end.min(at + CHUNK);
            }
        }
        let mut previous = None;
        for lane in lanes.clone().map(|lane| lane % LANES) {
            let (bot, allowance, start) = (owners.bots[lane], owners.allowances[lane], self.items.len);
            if start >= GATHERED {
                return lane;
            }
            if is_active(lane) {
                let values = [args[0].get(lane), args[1].get(lane), args[2].get(lane), args[3].get(lane)];
                match previous {
                    Some((key, first)) if !owners.is_root && key == (bot, allowance, values) => {
                        self.items.repeat(first..start)
                    }
                    _ => {
                        let limit = host.most_items(pass.source, values[2]).min(allowance as usize);
                        host.items(isa, pass.source, bot, values, limit, &mut self.items);
                        if self.items.len - start > limit {
                            self.items.len = start + limit;
                            host.over_budget(bot);
                        }
                    }
                }
                previous = Some(((bot, allowance, values), start));
            }
            (self.starts[lane], self.counts[lane]) = (start as u32, (self.items.len - start) as u32);
        }
        lanes.end
    }

    /// The item of this rank of each of the first `count` lanes of a ranking. Ask for each rank in turn.
    #[inline(always)]
    pub fn of_rank(&mut self, isa: Isa, ranking: &Ranking, rank: u32, count: usize) -> &Lanes {
        if rank.is_multiple_of(4) {
            let items = &self.items.room_for(0)[rank as usize..];
            isa.gather_fours::<LANES>(
                items,
                count,
                #[inline(always)]
                |at| ranking.starts.as_chunks().0[at % LANES / CHUNK],
                #[inline(always)]
                |at, fours| Lanes::set_chunks(self.ahead.each_ref(), at, fours),
            );
        }
        self.ahead[rank as usize % 4].set_mask(VARYING);
        &self.ahead[rank as usize % 4]
    }

    #[inline(never)]
    pub fn rank(&self, lanes: Range<usize>) -> Ranking {
        const BUCKETS: usize = 64;
        let mut ranking = Ranking { len: 0, lanes: [0; LANES], starts: [0; LANES], counts: [0; LANES] };
        let (first, counts) = (lanes.start, &self.counts[lanes]);
        if counts.iter().fold(0, |any, count| any | count) as usize >= BUCKETS {
            let mut keys = [0; LANES];
            let keys = &mut keys[..counts.len()];
            for ((key, &count), lane) in keys.iter_mut().zip(counts).zip(first..) {
                *key = u64::from(!count) << 8 | lane as u64;
            }
            keys.sort_unstable();
            ranking.lanes.iter_mut().zip(keys).for_each(|(lane, key)| *lane = *key as u8);
        } else {
            // Each lane's place among those with as many, so that only one pass has to wait on its own counting.
            let (mut firsts, mut places) = ([0u16; BUCKETS], [0u16; LANES]);
            for (place, &count) in places.iter_mut().zip(counts) {
                let seen = &mut firsts[count as usize % BUCKETS];
                *place = std::mem::replace(seen, *seen + 1);
            }
            firsts.iter_mut().rev().fold(0, |longer, first| longer + std::mem::replace(first, longer));
            for ((&place, &count), lane) in places.iter().zip(counts).zip(first..) {
                ranking.lanes[usize::from(firsts[count as usize % BUCKETS] + place) % LANES] = lane as u8;
            }
        }
        for (place, &lane) in ranking.lanes[..counts.len()].iter().enumerate() {
            (ranking.starts[place], ranking.counts[place]) =
                (self.starts[usize::from(lane)], self.counts[usize::from(lane)]);
        }
        ranking.len = ranking.counts[..counts.len()].partition_point(|&count| count > 0);
        ranking
    }
}
