//! A tree of boxes, for finding the few things that are near a point or a line.

use glam::Vec2;

use crate::graph::greater;

const LEAF: usize = 4;
/// Each split halves its items, so no tree is nearly this deep.
const MAX_DEPTH: usize = 40;

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Extent {
    pub min: Vec2,
    pub max: Vec2,
}

impl Extent {
    pub const EMPTY: Self = Self { min: Vec2::MAX, max: Vec2::MIN };
    pub const ALL: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

    /// All that is within `reach` of the stretch between two points, with room for rounding.
    #[inline]
    pub fn round(from: Vec2, to: Vec2, reach: f32) -> Self {
        let reach = reach.abs() * 1.0001 + grain(from) + grain(to);
        Self { min: from.min(to) - reach, max: from.max(to) + reach }
    }

    pub fn of(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |extent, at| extent.joined(Self { min: at, max: at }))
    }

    #[inline]
    pub fn joined(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.overlaps(&Self { min: point, max: point })
    }

    #[inline]
    pub fn distance_squared(&self, point: Vec2) -> f32 {
        (self.min - point).max(point - self.max).max(Vec2::ZERO).length_squared()
    }

    pub fn distance(&self, point: Vec2) -> f32 {
        self.distance_squared(point).sqrt()
    }
}

/// A few times the rounding error of a coordinate there.
#[inline]
pub(crate) fn grain(point: Vec2) -> f32 {
    point.abs().element_sum() / 4_194_304.0
}

/// What is within some reach of a stretch, as a test of boxes.
pub(crate) struct Band {
    extent: Extent,
    from: Vec2,
    across: Vec2,
    /// Twice the reach, times the length of `across`.
    slack: f32,
}

impl Band {
    #[inline]
    pub fn new(from: Vec2, to: Vec2, reach: f32) -> Self {
        let across = (to - from).perp();
        let slack = 2.0 * (reach.abs() * 1.0001 + 4.0 * (grain(from) + grain(to))) * across.length();
        Self { extent: Extent::round(from, to, reach), from, across, slack }
    }

    /// It may say yes wrongly.
    #[inline]
    pub fn meets(&self, other: &Extent) -> bool {
        let (low, high) = (other.min - self.from, other.max - self.from);
        let is_aside = self.across.dot(low + high).abs() > self.across.abs().dot(high - low) * 1.0001 + self.slack;
        self.extent.overlaps(other) & !is_aside
    }
}

/// The same items give the same tree on every platform, so a count of the boxes tried can be relied on.
#[derive(Clone, Default)]
pub(crate) struct Tree {
    /// A branch is followed by its first child.
    branches: Vec<Branch>,
    items: Vec<u32>,
}

#[derive(Clone)]
struct Branch {
    extent: Extent,
    /// A leaf's first item, or else the second child.
    link: u32,
    /// Zero unless it is a leaf.
    count: u8,
    /// Those of all the items below.
    marks: u8,
}

impl Tree {
    /// `item` gives the box of each, and marks by which a walk can pass it by.
    pub fn new(count: usize, item: impl Fn(usize) -> (Extent, u8)) -> Self {
        let middle = |index: usize| {
            let (extent, _) = item(index);
            ((extent.min * 0.5 + extent.max * 0.5).to_array().map(sortable), index as u32)
        };
        let mut middles: Vec<_> = (0..count).map(middle).collect();
        let mut tree = Self { branches: Vec::with_capacity(count * 2 / 3 + 1), items: Vec::with_capacity(count) };
        if count > 0 {
            tree.grow(&mut middles, &item);
        }
        tree
    }

    fn grow(&mut self, middles: &mut [([u32; 2], u32)], item: &dyn Fn(usize) -> (Extent, u8)) -> (Extent, u8) {
        let (index, join) = (self.branches.len(), |a: (Extent, u8), b: (Extent, u8)| (a.0.joined(b.0), a.1 | b.1));
        self.branches.push(Branch { extent: Extent::EMPTY, link: self.items.len() as u32, count: 0, marks: 0 });
        let (extent, marks) = if middles.len() <= LEAF {
            let first = self.items.len();
            self.items.extend(middles.iter().map(|&(_, index)| index));
            self.items[first..].sort_unstable();
            self.branches[index].count = middles.len() as u8;
            self.items[first..].iter().map(|&index| item(index as usize)).fold((Extent::EMPTY, 0), join)
        } else {
            let spread = |axis: usize| {
                let ends = |(low, high): (u32, u32), (at, _): &([u32; 2], u32)| (low.min(at[axis]), high.max(at[axis]));
                let (low, high) = middles.iter().fold((u32::MAX, 0), ends);
                unsortable(high) - unsortable(low)
            };
            let (axis, half) = (usize::from(spread(1) > spread(0)), middles.len() / 2);
            crate::sorting::select_by_key(middles, half, |&(at, index)| u64::from(at[axis]) << 32 | u64::from(index));
            let (first, second) = middles.split_at_mut(half);
            let first = self.grow(first, item);
            self.branches[index].link = self.branches.len() as u32;
            join(first, self.grow(second, item))
        };
        (self.branches[index].extent, self.branches[index].marks) = (extent, marks);
        (extent, marks)
    }

    pub fn extent(&self) -> Extent {
        self.branches.first().map_or(Extent::EMPTY, |root| root.extent)
    }

    /// Whether `is_it` holds for an item whose leaf has one of the marks and passes the test. Leaves
    /// come in no particular order.
    #[inline(always)]
    pub fn any(&self, marks: u8, passes: impl Fn(&Extent) -> bool, mut is_it: impl FnMut(usize) -> bool) -> bool {
        let (mut pending, mut depth, mut index) = ([0; MAX_DEPTH], 0, 0);
        while let Some(branch) = self.branches.get(index) {
            if (branch.marks & marks != 0) & passes(&branch.extent) {
                if branch.count == 0 {
                    (pending[depth], depth, index) = (branch.link, depth + 1, index + 1);
                    continue;
                }
                if self.items_of(branch).iter().any(|&item| is_it(item as usize)) {
                    return true;
                }
            }
            let Some(above) = depth.checked_sub(1) else { break };
            (depth, index) = (above, pending[above] as usize);
        }
        false
    }

    #[inline(always)]
    pub fn each(&self, marks: u8, passes: impl Fn(&Extent) -> bool, mut visit: impl FnMut(usize)) {
        self.any(marks, passes, |item| {
            visit(item);
            false
        });
    }

    /// A walk that takes the half that is nearer to a point first.
    pub fn outward(&self, marks: u8, from: Vec2) -> Walk<'_> {
        Walk { tree: self, marks, from, pending: [0; MAX_DEPTH], depth: self.branches.len().min(1), tried: 0 }
    }

    /// The item for which `gap` is least, if it is under `limit`. No gap may be less than the distance
    /// to the item's box, unless the point is in that box. Ties go to the first.
    pub fn nearest(&self, marks: u8, to: Vec2, limit: f32, gap: impl Fn(usize) -> f32) -> Option<(usize, f32)> {
        let (mut walk, mut best) = (self.outward(marks, to), (None, limit));
        while let Some((items, _)) = walk.next_leaf(|extent| extent.distance(to) <= greater(0.0, best.1)) {
            for (item, gap) in items.iter().map(|&item| (item as usize, gap(item as usize))) {
                if gap < best.1 || (gap == best.1 && Some(item) < best.0) {
                    best = (Some(item), gap);
                }
            }
        }
        best.0.map(|item| (item, best.1))
    }

    #[inline(always)]
    fn items_of(&self, leaf: &Branch) -> &[u32] {
        &self.items[leaf.link as usize..][..leaf.count.into()]
    }
}

pub(crate) struct Walk<'t> {
    tree: &'t Tree,
    marks: u8,
    from: Vec2,
    pending: [u32; MAX_DEPTH],
    depth: usize,
    /// How many boxes it has tested.
    pub tried: u32,
}

impl<'t> Walk<'t> {
    /// The items and the box of the next leaf that passes, with all the branches above it.
    #[inline(always)]
    pub fn next_leaf(&mut self, mut passes: impl FnMut(&Extent) -> bool) -> Option<(&'t [u32], &'t Extent)> {
        loop {
            self.depth = self.depth.checked_sub(1)?;
            let (index, branches) = (self.pending[self.depth], &self.tree.branches);
            let branch = &branches[index as usize];
            self.tried += 1;
            if branch.marks & self.marks == 0 || !passes(&branch.extent) {
                continue;
            }
            if branch.count > 0 {
                return Some((self.tree.items_of(branch), &branch.extent));
            }
            let away = |child: u32| branches[child as usize].extent.distance_squared(self.from);
            let (first, second) = (index + 1, branch.link);
            let children = if away(second) < away(first) { [first, second] } else { [second, first] };
            self.pending[self.depth..][..2].copy_from_slice(&children);
            self.depth += 2;
        }
    }
}

/// Bits that sort as the number does, with both zeros alike.
pub(crate) fn sortable(number: f32) -> u32 {
    let bits = (number + 0.0).to_bits();
    if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }
}

pub(super) fn unsortable(bits: u32) -> f32 {
    f32::from_bits(if bits >> 31 == 1 { bits & !(1 << 31) } else { !bits })
}
