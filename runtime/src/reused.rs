//! Collections that hand their memory on to the next of their type, so that a game which keeps doing the same things soon stops
//! allocating. This is for those that come and go deep inside some work, where no working space is at hand.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BinaryHeap;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// What one thread keeps, and the most of that for one collection.
const MOST_BYTES: usize = 8 << 20;
const MOST_BYTES_OF_ONE: usize = 1 << 20;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reused<T: Reusable>(T);

pub(crate) trait Reusable: Default + 'static {
    fn empty(&mut self);
    fn bytes(&self) -> usize;
}

struct Pool {
    /// A `Vec` of each type.
    stacks: Vec<(TypeId, Box<dyn Any>)>,
    bytes: usize,
}

thread_local!(static POOL: RefCell<Pool> = const { RefCell::new(Pool { stacks: Vec::new(), bytes: 0 }) });

/// Does nothing in a thread that is ending.
#[inline(never)]
fn with_pool(work: &mut dyn FnMut(&mut Pool)) {
    _ = POOL.try_with(|pool| work(&mut pool.borrow_mut()));
}

impl Pool {
    fn stack<T: Reusable>(&mut self) -> Option<&mut Vec<T>> {
        self.stacks.iter_mut().find(|it| it.0 == TypeId::of::<T>())?.1.downcast_mut()
    }
}

impl<T: Reusable> Default for Reused<T> {
    #[inline(never)]
    fn default() -> Self {
        let mut found = T::default();
        with_pool(&mut |pool| {
            if let Some(kept) = pool.stack::<T>().and_then(Vec::pop) {
                (pool.bytes, found) = (pool.bytes - kept.bytes(), kept);
            }
        });
        Self(found)
    }
}

impl<T: Reusable> Drop for Reused<T> {
    #[inline(never)]
    fn drop(&mut self) {
        self.0.empty();
        let bytes = self.0.bytes();
        with_pool(&mut |pool| {
            if (1..=MOST_BYTES_OF_ONE).contains(&bytes) && pool.bytes + bytes <= MOST_BYTES {
                if pool.stack::<T>().is_none() {
                    pool.stacks.push((TypeId::of::<T>(), Box::new(Vec::<T>::new())));
                }
                pool.bytes += bytes;
                pool.stack().into_iter().for_each(|stack| stack.push(std::mem::take(&mut self.0)));
            }
        });
    }
}

impl<T: Reusable + Clone> Clone for Reused<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.0.clone_from(&self.0);
        copy
    }
}

impl<T: Reusable> Reused<T> {
    /// With no memory but its own.
    pub fn of(collection: T) -> Self {
        Self(collection)
    }

    pub fn into_inner(mut self) -> T {
        std::mem::take(&mut self.0)
    }
}

impl<T: Reusable> Deref for Reused<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Reusable> DerefMut for Reused<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

pub(crate) type ReusedVec<T> = Reused<Vec<T>>;

impl<T: 'static> FromIterator<T> for ReusedVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        items.into_iter().for_each(|item| list.push(item));
        list
    }
}

impl From<&str> for Reused<String> {
    fn from(text: &str) -> Self {
        let mut copy = Self::default();
        copy.push_str(text);
        copy
    }
}

macro_rules! reusable {
    ($([$($generics:tt)*] $collection:ty, $entry:ty;)*) => {$(
        impl<$($generics)*> Reusable for $collection {
            fn empty(&mut self) {
                self.clear();
            }

            fn bytes(&self) -> usize {
                self.capacity() * size_of::<$entry>()
            }
        }
    )*};
}

reusable! {
    [] String, u8;
    [T: 'static] Vec<T>, T;
    [T: Ord + 'static] BinaryHeap<T>, T;
    [V: 'static] FxHashMap<u32, V>, (u32, V);
}

#[test]
fn memory_is_handed_on_empty_unless_there_is_too_much() {
    let first = ReusedVec::from_iter(0..100_u32);
    let address = first.as_ptr();
    drop(first);
    let second = ReusedVec::<u32>::default();
    assert_eq!((second.len(), second.as_ptr()), (0, address));

    drop(ReusedVec::of(vec![0_u16; MOST_BYTES_OF_ONE]));
    assert_eq!(ReusedVec::<u16>::default().capacity(), 0);
    drop(Vec::from_iter((0..20).map(|_| ReusedVec::of(vec![0_u8; MOST_BYTES_OF_ONE]))));
    let kept = Vec::from_iter((0..20).map(|_| ReusedVec::<u8>::default()));
    assert_eq!(kept.iter().map(|it| it.capacity()).sum::<usize>(), MOST_BYTES);
}
