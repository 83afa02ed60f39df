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
