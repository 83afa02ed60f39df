use std::sync::{Mutex, PoisonError};

use glam::Vec2;

use super::Shared;
use crate::Event;
use crate::hashing::text_code;
use crate::sorting;
use crate::space::box_round;

fn event_order((code, event): &(u32, Event)) -> impl Ord + use<> {
    let numbers = [event.position, [event.range, event.value]].map(|pair| pair.map(f32::to_bits));
    (*code, event.source, numbers, event.team, event.place.map(|place| place.map(f32::to_bits)))
}

impl Shared {
    pub fn add_event(&mut self, event: Event) {
        let new = (text_code(&event.name) as u32, event);
        let place = self.events.partition_point(|other| event_order(other) < event_order(&new));
        self.events.insert(place, new);
        self.forget_earshots();
    }

    pub fn add_events(&mut self, events: impl IntoIterator<Item = Event>) {
        self.events.extend(events.into_iter().map(|event| (text_code(&event.name) as u32, event)));
        sorting::sort_by_key(&mut self.events, event_order);
        self.forget_earshots();
    }

    fn forget_earshots(&mut self) {
        self.earshots.take().into_iter().for_each(|old| self.spare_earshots.0 = Mutex::new(old));
    }

    /// The indexes of the events that may carry to a point.
    pub fn events_near(&self, point: Vec2) -> impl Iterator<Item = usize> {
        let earshot = |(_, event): &(u32, Event)| box_round(event.position.into(), event.position.into(), event.range);
        let build = || {
            let mut earshots =
                std::mem::take(&mut *self.spare_earshots.0.lock().unwrap_or_else(PoisonError::into_inner));
            earshots.rebuild(self.events.iter().map(earshot));
            earshots
        };
        self.earshots.get_or_init(build).near(move || [point; 2])
    }
}
