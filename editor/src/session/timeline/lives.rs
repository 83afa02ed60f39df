//! Every bot's states and actions over time, the dead included.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use tropism::{Intent, World};

#[derive(Clone, Debug, PartialEq, Eq)]
enum Status {
    Gone,
    /// With its state, if it has one.
    Alive(Option<Arc<str>>),
}

/// An action, fired at each of some ticks in a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Firing {
    pub ticks: Range<u64>,
    pub action: Arc<str>,
}

/// What one id has done. A game may give an id to one bot after another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Life {
    /// Its kind, or in a game's recording, its behaviour.
    pub kind: Arc<str>,
    /// Each status and the tick that it began at.
    changes: Vec<(u64, Status)>,
    firings: Vec<Firing>,
    /// What its tracks are in and what its order is, and the tick that each such text began at.
    asides: Vec<(u64, Option<Arc<str>>)>,
}

impl Life {
    /// The stretches in which it had an order, or a state in some track.
    pub fn asides(&self) -> impl Iterator<Item = (Range<u64>, &str)> {
        let end = |at: usize| self.asides.get(at + 1).map_or(self.ticks().end, |next| next.0);
        self.asides.iter().enumerate().filter_map(move |(at, (start, text))| Some((*start..end(at), text.as_deref()?)))
    }

    /// The stretches in which it was alive, each with its state. The last may end at `u64::MAX`.
    pub fn bands(&self) -> impl DoubleEndedIterator<Item = (Range<u64>, Option<&str>)> {
        self.changes.iter().enumerate().filter_map(|(at, (start, status))| {
            let Status::Alive(state) = status else { return None };
            Some((*start..self.changes.get(at + 1).map_or(u64::MAX, |next| next.0), state.as_deref()))
        })
    }

    /// In the order in which they began.
    pub fn firings(&self) -> &[Firing] {
        &self.firings
    }

    /// From its first tick to just past its last, or to `u64::MAX` if it still lives.
    pub fn ticks(&self) -> Range<u64> {
        self.bands().next().zip(self.bands().next_back()).map_or(0..0, |(first, last)| first.0.start..last.0.end)
    }

    /// The last tick before this one at which it changed state or began an action.
    pub fn turn_before(&self, tick: u64) -> Option<u64> {
        let starts = self.bands().map(|(ticks, _)| ticks.start).chain(self.firings.iter().map(|it| it.ticks.start));
        starts.filter(|&start| start < tick).max()
    }

    fn status(&self) -> &Status {
        self.changes.last().map_or(&Status::Gone, |(_, status)| status)
    }

    fn change(&mut self, tick: u64, status: Status) {
        if *self.status() != status {
            self.changes.pop_if(|last| last.0 >= tick);
            self.changes.push((tick, status));
        }
    }

    fn fire(&mut self, tick: u64, action: Arc<str>) {
        /// How many actions may be firing together without a break.
        const OVERLAP: usize = 8;
        match self.firings.iter_mut().rev().take(OVERLAP).find(|it| it.ticks.end == tick && it.action == action) {
            Some(firing) => firing.ticks.end += 1,
            None => self.firings.push(Firing { ticks: tick..tick + 1, action }),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Lives {
    by_id: BTreeMap<u64, Life>,
    /// The bots last seen, in the world's order. One that has not changed costs one comparison.
    present: Vec<(u64, Option<Arc<str>>)>,
    with_asides: BTreeSet<u64>,
    names: BTreeSet<Arc<str>>,
}

impl Lives {
    pub fn by_id(&self) -> &BTreeMap<u64, Life> {
        &self.by_id
    }

    /// Notes what was decided in step `tick`, and who is there after it. For the start of a
    /// timeline, `tick` is the world's own.
    pub fn observe<'a>(&mut self, tick: u64, world: &World, kind_of: impl Fn(u64) -> &'a str) {
        let (mut displaced, mut count) = (Vec::new(), 0);
        for intent in world.intents() {
            let (id, state) = (intent.id(), intent.state());
            if self.present.get(count).is_none_or(|seen| (seen.0, seen.1.as_deref()) != (id, state)) {
                let state = state.map(|state| intern(&mut self.names, state));
                let life = self.by_id.entry(id).or_default();
                let is_new = *life.status() == Status::Gone;
                if is_new {
                    life.kind = intern(&mut self.names, kind_of(id));
                }
                life.change(if is_new { world.tick() } else { tick }, Status::Alive(state.clone()));
                match self.present.get_mut(count) {
                    Some(seen) => displaced.push(std::mem::replace(seen, (id, state)).0),
                    None => self.present.push((id, state)),
                }
            }
            for action in intent.actions().filter(|_| tick < world.tick()) {
                self.by_id.entry(id).or_default().fire(tick, intern(&mut self.names, action.name()));
            }
            for attempt in intent.cancelled().filter(|_| tick < world.tick()) {
                self.by_id
                    .entry(id)
                    .or_default()
                    .fire(tick, intern(&mut self.names, &format!("{} (cancelled)", attempt.action)));
            }
            let aside = aside(&intent);
            if aside.is_some() || self.with_asides.contains(&id) {
                let (asides, text) =
                    (&mut self.by_id.entry(id).or_default().asides, aside.map(|it| intern(&mut self.names, &it)));
                _ = if text.is_some() { self.with_asides.insert(id) } else { self.with_asides.remove(&id) };
                if asides.last().is_none_or(|last| last.1 != text) {
                    asides.push((tick, text));
                }
            }
            count += 1;
        }
        displaced.extend(self.present.drain(count..).map(|(id, _)| id));
        for id in displaced.into_iter().filter(|&id| world.intent(id).is_none()) {
            self.by_id.entry(id).or_default().change(tick + 1, Status::Gone);
            self.with_asides.remove(&id);
        }
    }

    /// Forgets step `tick` and all after it. Observe the world at that tick next.
    pub fn forget_from(&mut self, tick: u64) {
        self.by_id.retain(|_, life| {
            life.changes.retain(|change| change.0 < tick || *change == (tick, Status::Gone));
            life.firings.retain(|firing| firing.ticks.start < tick);
            life.asides.retain(|aside| aside.0 < tick);
            life.firings.iter_mut().for_each(|firing| firing.ticks.end = firing.ticks.end.min(tick));
            !life.changes.is_empty()
        });
        let alive = |(&id, life): (&u64, &Life)| match life.status() {
            Status::Alive(state) => Some((id, state.clone())),
            Status::Gone => None,
        };
        self.present = self.by_id.iter().filter_map(alive).collect();
        self.with_asides = self.by_id.iter().filter(|(_, life)| !life.asides.is_empty()).map(|(&id, _)| id).collect();
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.by_id.retain(|_, life| {
            let over = life.changes.partition_point(|change| change.0 <= tick).saturating_sub(1);
            life.changes.drain(..over);
            life.asides.drain(..life.asides.partition_point(|aside| aside.0 <= tick).saturating_sub(1));
            life.firings.retain(|firing| firing.ticks.end > tick);
            life.bands().next().is_some()
        });
    }

    pub fn byte_len(&self) -> usize {
        let of = |life: &Life| {
            let lists = (life.changes.capacity() + life.asides.capacity()) * size_of::<(u64, Status)>()
                + life.firings.capacity() * size_of::<Firing>();
            2 * size_of::<Life>() + lists
        };
        self.by_id.values().map(of).sum()
    }
}

fn aside(intent: &Intent<'_>) -> Option<String> {
    let is_around = |outer: &str, inner: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'));
    let is_a_tip =
        |state: &&str| Some(*state) != intent.state() && !intent.states().any(|other| is_around(state, other));
    let order = intent.order().map(|(name, _)| format!("order: {name}"));
    intent.states().filter(is_a_tip).map(str::to_owned).chain(order).reduce(|all, next| all + ", " + &next)
}

fn intern(names: &mut BTreeSet<Arc<str>>, name: &str) -> Arc<str> {
    names.get(name).cloned().unwrap_or_else(|| {
        let name = Arc::<str>::from(name);
        names.insert(name.clone());
        name
    })
}
