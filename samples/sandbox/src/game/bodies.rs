//! Bodies are kept by kind, so that a rule never looks at kinds that it does not concern.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::Body;
use crate::format::{Kind, KindSet};

/// Where a body is kept. It holds until dead bodies are cleared, at the end of the tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Handle {
    kind: u32,
    member: u32,
}

impl Handle {
    pub fn new(kind: usize, member: usize) -> Self {
        Self { kind: kind as u32, member: member as u32 }
    }

    pub fn kind(self) -> usize {
        self.kind as usize
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Group {
    members: Vec<Body>,
    /// Kinds such as pellets sleep, and cost nothing each tick, until one of them is changed.
    is_awake: bool,
    /// Rises when members come or go.
    revision: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bodies {
    groups: Vec<Group>,
    by_id: BTreeMap<u64, Handle>,
    /// Those that may have changed, while something is keeping count.
    #[serde(skip)]
    pub(super) changed: Option<Vec<Handle>>,
}

impl Bodies {
    pub fn new(kinds: &[Kind]) -> Self {
        let group = |kind: &Kind| Group { is_awake: kind.is_lively(), ..Group::default() };
        Self { groups: kinds.iter().map(group).collect(), ..Self::default() }
    }

    /// Whether it has so many kinds, and finds each body by its id and nothing else.
    pub(super) fn is_sound(&self, kinds: usize) -> bool {
        let all = || (0..kinds).flat_map(|kind| self.handles(kind));
        self.groups.len() == kinds
            && all().count() == self.total()
            && all().all(|handle| self.find(self[handle].id) == Some(handle))
    }

    pub fn total(&self) -> usize {
        self.by_id.len()
    }

    pub fn find(&self, id: u64) -> Option<Handle> {
        self.by_id.get(&id).copied()
    }

    pub fn of(&self, kind: usize) -> &[Body] {
        &self.groups[kind].members
    }

    /// Bodies added later are left out.
    pub fn handles(&self, kind: usize) -> impl DoubleEndedIterator<Item = Handle> + use<> {
        (0..self.of(kind).len()).map(move |member| Handle::new(kind, member))
    }

    pub fn living(&self, kinds: &KindSet) -> Vec<Handle> {
        kinds.iter().flat_map(|kind| self.handles(kind)).filter(|&handle| !self[handle].is_dead).collect()
    }

    pub fn awake(&self) -> impl Iterator<Item = Handle> + use<> {
        let awake = (0..self.groups.len()).filter(|&kind| self.groups[kind].is_awake);
        awake.map(|kind| self.handles(kind)).collect::<Vec<_>>().into_iter().flatten()
    }

    pub fn is_awake(&self, kind: usize) -> bool {
        self.groups[kind].is_awake
    }

    pub fn wake(&mut self, kind: usize) {
        self.groups[kind].is_awake = true;
    }

    /// Stays the same for as long as nothing of the kind moves, comes or goes.
    pub fn still_revision(&self, kind: usize) -> Option<u64> {
        let group = &self.groups[kind];
        (!group.is_awake).then_some(group.revision)
    }

    pub fn add(&mut self, kind: usize, body: Body) -> Handle {
        let group = &mut self.groups[kind];
        let handle = Handle::new(kind, group.members.len());
        self.by_id.insert(body.id, handle);
        group.is_awake |= body.drive != glam::Vec2::ZERO;
        group.members.push(body);
        self.changed.iter_mut().for_each(|changed| changed.push(handle));
        group.revision = group.revision.wrapping_add(1);
        handle
    }

    /// For changes that are already reported to the runtime, or need not be.
    pub fn without_waking(&mut self, handle: Handle) -> &mut Body {
        self.changed.iter_mut().for_each(|changed| changed.push(handle));
        &mut self.groups[handle.kind()].members[handle.member as usize]
    }

    /// Moves the kind's last body into the gap, so remove from the back.
    pub fn remove(&mut self, handle: Handle) -> Body {
        let group = &mut self.groups[handle.kind()];
        self.changed = None;
        let body = group.members.swap_remove(handle.member as usize);
        group.revision = group.revision.wrapping_add(1);
        self.by_id.remove(&body.id);
        if let Some(moved) = group.members.get(handle.member as usize) {
            self.by_id.insert(moved.id, handle);
        }
        body
    }

    /// Every body with the index of its kind.
    pub fn into_all(self) -> impl Iterator<Item = (usize, Body)> {
        let members = |(kind, group): (usize, Group)| group.members.into_iter().map(move |body| (kind, body));
        self.groups.into_iter().enumerate().flat_map(members)
    }
}

impl Index<Handle> for Bodies {
    type Output = Body;

    fn index(&self, handle: Handle) -> &Body {
        &self.groups[handle.kind()].members[handle.member as usize]
    }
}

impl IndexMut<Handle> for Bodies {
    fn index_mut(&mut self, handle: Handle) -> &mut Body {
        self.wake(handle.kind());
        self.without_waking(handle)
    }
}
