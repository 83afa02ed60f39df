//! Each use of the standard sorts adds some kilobytes to a game, which a browser has to fetch. Lists that are
//! short, or seldom sorted, share this one.

use std::cell::Cell;
use std::cmp::Ordering;

/// Long lists, which need a standard sort, are given keys of this type so that they share one.
pub(crate) type Key = (u32, u64, u32);

thread_local! {
    /// Kept from one sort to the next, so that a step allocates nothing.
    static ORDER: Cell<Vec<usize>> = const { Cell::new(Vec::new()) };
}

/// Equal items keep their order.
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let mut order = order_of(items.len(), &|a, b| compare(&items[a], &items[b]));
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let from = std::mem::replace(&mut order[place], place);
            if from == start || from == place {
                break;
            }
            items.swap(place, from);
            place = from;
        }
    }
    ORDER.set(order);
}

pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

pub(crate) fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

/// Puts at `place` the item that a sort would, with none greater before it and none less after it.
pub(crate) fn select_by_key<T: Copy, K: Ord>(mut items: &mut [T], mut place: usize, key: impl Fn(&T) -> K) -> T {
    // Many equal items, or bad luck, would make it slow, so it then sorts what is left.
    for _ in 0..2 * items.len().ilog2() + 8 {
        let last = items.len() - 1;
        items.swap(last / 2, last);
        let (pivot, mut split) = (key(&items[last]), 0);
        for index in 0..last {
            let is_less = key(&items[index]) < pivot;
            items.swap(index, split);
            split += usize::from(is_less);
        }
        items.swap(split, last);
        (items, place) = match place.cmp(&split) {
            Ordering::Equal => return items[split],
            Ordering::Less => (&mut items[..split], place),
            Ordering::Greater => (&mut items[split + 1..], place - split - 1),
        };
    }
    sort_by_key(items, key);
    items[place]
}

/// For each place, the item that belongs there. Empty if all are in their places.
#[inline(never)]
fn order_of(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = ORDER.take();
    order.clear();
    if !(1..count).all(|index| compare(index - 1, index).is_le()) {
        order.extend(0..count);
        order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    }
    order
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..200 {
        let mut ours: Vec<_> = (0..length).map(|index| (random.u8(..20), index)).collect();
        let mut theirs = ours.clone();
        sort_by_key(&mut ours, |item| item.0);
        theirs.sort_by_key(|item| item.0);
        assert_eq!(ours, theirs);
    }
}

#[test]
fn selecting_agrees_with_sorting() {
    let mut random = fastrand::Rng::with_seed(2);
    for (length, most) in (1..300).flat_map(|length| [(length, 2), (length, 250)]) {
        let (mut items, place) = (Vec::from_iter((0..length).map(|_| random.u8(..most))), random.usize(..length));
        let mut sorted = items.clone();
        sorted.sort_unstable();
        assert_eq!(select_by_key(&mut items, place, |&item| item), sorted[place]);
        items[..place].sort_unstable();
        items[place + 1..].sort_unstable();
        assert_eq!(items, sorted);
    }
}
