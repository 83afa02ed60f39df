//! Claims are asked for during a step and granted together at its end, so that no order of
//! evaluation can favour a bot.

use super::World;
use super::bots::Bot;
use crate::Value;
use crate::clock::{Moment, Nanos};
use crate::graph::Slot;
use crate::program::claim;
use crate::sorting;
use crate::store::{ClaimKey, Row};
use crate::trace::Claim;

pub(super) struct Request {
    key: ClaimKey,
    slots: f32,
    priority: f32,
    last_held: Nanos,
    id: u64,
    row: Row,
    wanted: Slot,
    granted: Slot,
}

impl World {
    /// The claims that bots hold.
    pub fn claims(&self) -> Vec<Claim> {
        let claim_at = |bot: &Bot<'_>, first: Slot| {
            let key: [f32; claim::WIDTH] = bot.view().slots(first);
            let name = bot.group.program().claims.iter().find(|claim| claim.code == key[0])?.name.clone();
            let subject = match key[claim::SUBJECT as usize] {
                claim::ON_ENTITY => Value::Entity(self.shared.entities.id_of(key[1])?),
                claim::ON_POINT => Value::Vector([key[2], key[3]]),
                _ => Value::Nothing,
            };
            Some(Claim { name, subject, holder: self.shared.entities.ids[bot.row as usize] })
        };
        let mut rows: Vec<Row> = self.shared.claims.rows().collect();
        sorting::sort(&mut rows);
        rows.dedup();
        let mut claims = Vec::new();
        for bot in rows.into_iter().filter_map(|row| self.bot_at(row)) {
            claims.extend(bot.group.program().claim_slots().filter_map(|(_, slots)| claim_at(&bot, slots.held)));
        }
        sorting::sort_by_key(&mut claims, |claim| claim.holder);
        claims
    }

    pub(super) fn list_claims(&mut self) {
        let claims = &mut self.shared.claims;
        claims.clear();
        for (group, (_, slots)) in
            self.groups.iter().flat_map(|group| group.program().claim_slots().map(move |it| (group, it)))
        {
            for (index, &row) in group.rows.iter().enumerate() {
                let keys = [slots.held, slots.granted].map(|first| ClaimKey::stored(group.view(index).slots(first)));
                keys.into_iter().flatten().for_each(|key| claims.add(key, row));
            }
        }
    }

    /// By priority, then to whoever has gone longest without, then to the lowest id.
    pub(super) fn grant_claims(&mut self, moment: Moment, requests: &mut Vec<Request>) {
        self.list_claims();
        self.list_requests(moment, requests);
        sorting::sort_by(requests, |a, b| {
            b.priority.total_cmp(&a.priority).then((a.last_held, a.id).cmp(&(b.last_held, b.id)))
        });
        for request in requests.drain(..) {
            if self.shared.claims.holders(request.key, request.row) as f32 + 1.0 <= request.slots {
                self.shared.claims.add(request.key, request.row);
                let key = self.bot_at(request.row).map_or([0.0; claim::WIDTH], |bot| bot.view().slots(request.wanted));
                for (part, number) in (0..).zip(key) {
                    self.set_slot(request.row, request.granted + part, number);
                    self.set_slot(request.row, request.wanted + part, 0.0);
                }
            }
        }
    }

    /// A bot that was turned down stays in the queue until it decides again.
    fn list_requests(&self, moment: Moment, requests: &mut Vec<Request>) {
        for (group, (decision, claims)) in
            self.groups.iter().flat_map(|group| group.program().claim_slots().map(move |it| (group, it)))
        {
            let program = group.program();
            for (index, &row) in group.rows.iter().enumerate() {
                let mind = group.view(index);
                let Some(key) = ClaimKey::stored(mind.slots(claims.wanted)) else { continue };
                let Some(plan) = program.claims.iter().find(|plan| plan.code == mind.slot(claims.wanted)) else {
                    continue;
                };
                if !claim::has_lost_its_subject(mind, claims.wanted) && decision.lock(program, mind, moment).is_none() {
                    requests.push(Request {
                        key,
                        slots: mind.slot(claims.wanted_slots),
                        priority: mind.slot(claims.wanted_priority) + 0.0,
                        last_held: mind.clock(plan.last_held),
                        id: self.shared.entities.ids[row as usize],
                        row,
                        wanted: claims.wanted,
                        granted: claims.granted,
                    });
                }
            }
        }
    }
}
