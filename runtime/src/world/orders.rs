//! Telling a bot what to do, from the game or from another bot.

use super::World;
use crate::eval::{GivenOrder, Outbox};
use crate::graph::Slot;
use crate::hashing::{mix, mix_text, top_bits};
use crate::program::{ActionGroupPlan, BotSlots, OrderKind, Progress, order, status};
use crate::reused::ReusedVec;
use crate::signature::Type;
use crate::sorted_map::SortedMap;
use crate::store::Row;
use crate::world::recording::Command;
use crate::{Error, Value, sorting};

/// Something for a bot to do, which its behaviour declares under `orders`. Write `..Order::default()` for the rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Order<'a> {
    /// Which.
    pub name: &'a str,
    /// By name. One that is left out is nothing.
    pub values: &'a [(&'a str, Value)],
    /// Whether it waits behind the bot's other orders, of which there can be 16. Otherwise it replaces them all.
    pub is_queued: bool,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// How an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OrderReport {
    /// As [`World::order`] gave it.
    pub number: u32,
    /// Whether the state that obeyed it did.
    pub has_succeeded: bool,
}

/// By the giver and the errand: its action, how many have yet to report, and how many still have the order.
pub(super) type Errands = SortedMap<(Row, u32), (Progress, f32, f32)>;

/// Tells one attempt at one action from the giver's others. Never 0.
fn errand_code(group: &ActionGroupPlan, progress: Progress, giver: BotSlots) -> f32 {
    let name = group.name.as_deref().or(group.actions.first().map(|action| action.name.as_str())).unwrap_or_default();
    top_bits(mix(mix_text(0, name), giver.clock(progress.attempt) as u64)) + 1.0
}

impl World {
    /// Gives a bot an order, and returns its number, which counts up from 1 for each bot. The behaviour weighs it against its
    /// own needs, and [`Intent::order_report`](crate::Intent::order_report) tells when it is over.
    pub fn order(&mut self, id: u64, order: Order) -> Result<u32, Error> {
        let values = || order.values.iter().map(|(name, value)| (*name, value.clone()));
        let number = self.queue(self.bot(id)?.row, (order.name, order.is_queued), &mut values(), [0.0; 2])?;
        let owned = || values().map(|(name, value)| (name.into(), value)).collect();
        self.record(|| Command::Order(id, order.name.into(), owned(), order.is_queued));
        Ok(number)
    }

    /// Takes back all of a bot's orders. They get no report.
    pub fn clear_orders(&mut self, id: u64) -> Result<(), Error> {
        let (row, program) = self.bot(id).map(|bot| (bot.row, bot.behaviour.program().clone()))?;
        if let Some(plan) = &program.orders {
            (plan.first..).take(plan.width * order::MAX_QUEUED).for_each(|slot| self.set_slot(row, slot, 0.0));
            program.levels.iter().for_each(|level| self.set_slot(row, level.must_decide, 1.0));
        }
        self.record(|| Command::ClearOrders(id));
        Ok(())
    }

    fn queue(
        &mut self,
        row: Row,
        (order, is_queued): (&str, bool),
        values: &mut dyn Iterator<Item = (&str, Value)>,
        [giver, errand]: [f32; 2],
    ) -> Result<u32, Error> {
        let bot = self.bot_at(row).ok_or(Error::NotABot(self.shared.entities.ids[row as usize]))?;
        let (program, kept) = (bot.behaviour.program().clone(), bot.view());
        let found =
            program.orders.iter().find_map(|plan| Some((plan, plan.kinds.iter().find(|kind| kind.name == order)?)));
        let (plan, kind) = found.ok_or_else(|| Error::unknown("order", order, bot.behaviour.orders()))?;
        let start_of = |place: usize| plan.first + (place * plan.width) as Slot;
        let is_free = |&place: &usize| !is_queued || kept.slot(start_of(place) + order::CODE) == 0.0;
        let is_full = || Error::InvalidInput(format!("a bot can have {} orders at once", order::MAX_QUEUED));
        let place = (0..order::MAX_QUEUED).find(is_free).ok_or_else(is_full)?;

        let number = kept.slot(plan.given) % 16_777_215.0 + 1.0;
        let mut numbers = ReusedVec::from_iter([kind.code, number, giver, errand]);
        numbers.resize(plan.width * (order::MAX_QUEUED - place), 0.0);
        for (name, value) in values {
            let declared = kind.values.iter().find(|it| it.0 == name);
            let (_, kind, at) =
                declared.ok_or_else(|| Error::unknown("value", name, kind.values.iter().map(|it| it.0.as_str())))?;
            let stored = self.encode(format_args!("`{name}` of the order `{order}`"), *kind, &value)?;
            numbers[*at as usize..][..=kind.width()].copy_from_slice(&stored[..=kind.width()]);
        }
        (start_of(place)..)
            .zip(numbers.iter().copied())
            .chain([(plan.given, number)])
            .for_each(|(slot, value)| self.set_slot(row, slot, value));
        program.levels.iter().filter(|_| place == 0).for_each(|level| self.set_slot(row, level.must_decide, 1.0));
        Ok(number as u32)
    }

    /// At the end of a step. Where two bots give one an order, the one with the higher id has the last word.
    pub(super) fn pass_on_orders(&mut self, outbox: &mut Outbox, waiting: &mut Errands) {
        sorting::sort_by_key(&mut outbox.orders, |it| (it.giver, it.group));
        outbox.orders.drain(..).for_each(|order| _ = self.pass_on(&order));
        self.tally_errands(&outbox.errands_done, waiting);
        outbox.errands_done.clear();
    }

    fn pass_on(&mut self, given: &GivenOrder) -> Option<()> {
        let (bot, entities) = (self.bot(given.giver).ok()?, &self.shared.entities);
        let (giver, program) = (bot.row, bot.behaviour.program().clone());
        let group = &program.action_groups[given.group];
        let action = group.actions.get((bot.view().slot(group.fired) as usize).checked_sub(1)?)?;
        let (order, fired) =
            (action.order.as_ref()?, self.intent(given.giver)?.actions().find(|it| it.name() == action.name)?);
        let carried: ReusedVec<Value> = fired.payload().map(|(_, value)| value).collect();
        let progress = group.progress.filter(|_| group.takes_time);
        let errand = progress.map_or([0.0; 2], |progress| [giver as f32, errand_code(group, progress, bot.view())]);
        let mut takers = ReusedVec::<Row>::default();
        if order.tags.is_empty() {
            takers.extend(given.to.and_then(|id| entities.find(id)));
        } else {
            entities.list_tagged(&order.tags, &mut takers);
            takers.retain(|&row| row != giver && entities.team(row) == entities.team(giver));
        }
        takers.retain(|&row| entities.position(row).distance(entities.position(giver)) < given.within);
        let names = || action.payload.iter().map(|(note, _)| note.name.as_str());
        let takes = |&row: &Row| {
            let values = names().zip(carried.iter()).map(|(name, value)| self.value_for(row, &order.name, name, value));
            let values: ReusedVec<Option<Value>> = values.collect();
            let mut values = names().zip(values.iter()).filter_map(|(name, value)| Some((name, value.clone()?)));
            self.can_take(row, &order.name).is_some()
                && self.queue(row, (&order.name, order.is_queued), &mut values, errand).is_ok()
        };
        let count = takers.iter().copied().filter(takes).count();
        let progress = progress?;
        self.set_slot(giver, progress.outstanding, count as f32);
        (count == 0).then(|| self.set_slot(giver, progress.status, status::FAILED))
    }

    fn can_take(&self, row: Row, order: &str) -> Option<&OrderKind> {
        self.bot_at(row)?.behaviour.program().orders.as_ref()?.kinds.iter().find(|kind| kind.name == order)
    }

    /// `None` unless this bot's order has a use for it. An entity stands for its position.
    fn value_for(&self, row: Row, order: &str, name: &str, value: &Value) -> Option<Value> {
        match (self.can_take(row, order)?.values.iter().find(|it| it.0 == name)?.1, value) {
            (Type::Vector, &Value::Entity(id)) => Some(Value::Vector(self.entity(id)?.position)),
            _ => Some(value.clone()),
        }
    }

    /// An action that gave an order succeeds when all who took it have. It fails as soon as one has not, or no longer has it.
    fn tally_errands(&mut self, done: &[(f32, f32)], waiting: &mut Errands) {
        waiting.retain(|_, _| false);
        for bots in &self.groups {
            let giving = bots
                .program()
                .action_groups
                .iter()
                .filter(|it| it.takes_time && it.actions.iter().any(|it| it.order.is_some()));
            for (group, progress) in giving.filter_map(|group| Some((group, group.progress?))) {
                for (kept, &row) in bots.rows.iter().enumerate().map(|(index, row)| (bots.view(index), row)) {
                    let gives = group
                        .actions
                        .get((kept.slot(progress.member) as usize).wrapping_sub(1))
                        .is_some_and(|it| it.order.is_some());
                    if gives && kept.slot(progress.status) == status::RUNNING {
                        waiting.insert(
                            (row, errand_code(group, progress, kept) as u32),
                            (progress, kept.slot(progress.outstanding), 0.0),
                        );
                    }
                }
            }
        }
        if waiting.is_empty() {
            return;
        }
        for &(giver, errand) in done {
            waiting
                .get_mut(&(giver as Row, errand as u32))
                .into_iter()
                .for_each(|(_, outstanding, _)| *outstanding -= 1.0);
        }
        for (bots, plan) in self.groups.iter().filter_map(|bots| Some((bots, bots.program().orders.as_ref()?))) {
            for kept in (0..bots.rows.len()).map(|index| bots.view(index)) {
                let starts = (plan.first..).step_by(plan.width).take(order::MAX_QUEUED);
                for [giver, errand] in
                    starts.take_while(|&start| kept.slot(start) != 0.0).map(|start| kept.slots(start + order::GIVER))
                {
                    waiting.get_mut(&(giver as Row, errand as u32)).into_iter().for_each(|(.., held)| *held += 1.0);
                }
            }
        }
        for &((row, _), (progress, outstanding, held)) in waiting.iter() {
            let outcome = if held < outstanding {
                status::FAILED
            } else if outstanding > 0.0 {
                status::RUNNING
            } else {
                status::SUCCEEDED
            };
            self.set_slot(row, progress.outstanding, outstanding);
            self.set_slot(row, progress.status, outcome);
        }
    }
}
