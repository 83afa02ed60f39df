use super::World;
use super::bots::Bot;
use super::outcomes::attempt_number;
use super::{Attempt, OrderReport};
use crate::graph::{PATH_WIDTH, Slot};
use crate::hashing::mix;
use crate::nav::{Journey, Outcome};
use crate::program::{ActionPlan, BotSlots, Cell, Program, Progress, order, slot, status};
use crate::signature::Type;
use crate::store::{Group, Shared};
use crate::tape::row_of;
use crate::{BehaviourId, Value};

/// What a bot decided in the last step.
#[derive(Clone, Copy)]
pub struct Intent<'w> {
    shared: &'w Shared,
    program: &'w Program,
    mind: BotSlots<'w>,
    seat: (&'w Group, usize),
    id: u64,
    behaviour: BehaviourId,
}

/// An action that a bot fired in the last step.
#[derive(Clone, Copy)]
pub struct FiredAction<'w> {
    intent: Intent<'w>,
    plan: &'w ActionPlan,
    /// If the game is to report on it.
    progress: Option<Progress>,
}

/// A link that a bot is taking. See [`Intent::crossing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing<'w> {
    /// The name of the piece.
    pub link: &'w str,
    /// Where the bot gets on.
    pub from: [f32; 2],
    /// Where it gets off.
    pub to: [f32; 2],
}

impl World {
    /// `None` if there is no such bot. Before its first step, a bot stands still.
    #[inline]
    pub fn intent(&self, id: u64) -> Option<Intent<'_>> {
        self.bot_at(self.shared.entities.find(id)?).map(|bot| self.intent_of(bot))
    }

    /// Every bot's intent, in no particular order.
    #[inline]
    pub fn intents(&self) -> impl Iterator<Item = Intent<'_>> {
        self.groups
            .iter()
            .flat_map(move |group| (0..group.rows.len()).map(move |index| self.intent_of(self.bot_in(group, index))))
    }

    /// A digest of every intent, to compare runs by.
    pub fn intent_hash(&self) -> u64 {
        self.intents().fold(0, |sum, intent| sum.wrapping_add(intent.hash()))
    }

    #[inline]
    fn intent_of<'w>(&'w self, bot: Bot<'w>) -> Intent<'w> {
        let id = self.shared.entities.ids[bot.row as usize];
        Intent {
            shared: &self.shared,
            program: bot.group.program(),
            mind: bot.view(),
            seat: (bot.group, bot.index),
            id,
            behaviour: bot.behaviour_id,
        }
    }
}

impl<'w> Intent<'w> {
    /// The bot.
    #[inline]
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Its behaviour.
    pub fn behaviour(&self) -> BehaviourId {
        self.behaviour
    }

    #[inline]
    fn pair(&self, first: Slot) -> [f32; 2] {
        self.mind.slots(first)
    }

    /// The way to travel, as a unit vector. It is kept while the bot stands still.
    #[inline]
    pub fn heading(&self) -> [f32; 2] {
        self.pair(slot::HEADING)
    }

    /// In units per second.
    #[inline]
    pub fn velocity(&self) -> [f32; 2] {
        self.pair(slot::VELOCITY)
    }

    /// The way to look, as a unit vector.
    #[inline]
    pub fn facing(&self) -> [f32; 2] {
        self.pair(slot::FACING)
    }

    /// For a bot that moves by `Drive`: its throttle, then its steering, each from -1 to 1. A negative throttle brakes, and then
    /// reverses. Positive steering turns it from +x toward +y as it goes forward.
    pub fn pedals(&self) -> Option<[f32; 2]> {
        self.program.moves.get(self.mind.slot(slot::STATE) as usize)?.pedals.map(|first| self.pair(first))
    }

    /// Where it is going, for a game with its own navigation.
    pub fn destination(&self) -> Option<[f32; 2]> {
        (self.mind.slot(slot::DESTINATION) != 0.0).then(|| self.pair(slot::DESTINATION + 1))
    }

    fn journey(&self) -> Option<&'w Journey> {
        self.seat.0.journey(self.seat.1, (self.mind.slot(slot::JOURNEY) as usize).checked_sub(1)?)
    }

    /// The points that are left of the route that it follows.
    pub fn route(&self) -> impl Iterator<Item = [f32; 2]> + use<'w> {
        self.journey().into_iter().flat_map(Journey::ahead).map(Into::into)
    }

    /// Whether that route ends short of a goal that cannot be reached.
    pub fn falls_short(&self) -> bool {
        self.journey().is_some_and(|journey| journey.outcome() != Outcome::Arrives)
    }

    /// The link that it is taking. It heads straight for the far end, and says so in every step until the
    /// game has put it there, at once or by playing a climb or a jump.
    #[inline]
    pub fn crossing(&self) -> Option<Crossing<'w>> {
        let (link, [from, to]) = self.journey()?.crossing()?;
        Some(Crossing { link, from: from.into(), to: to.into() })
    }

    /// The name of its state: the innermost, in full, as in `fight.circle`.
    #[inline]
    pub fn state(&self) -> Option<&'w str> {
        let index = row_of(self.mind.slot(slot::STATE)).checked_sub(1)?;
        Some(&self.program.states[index].name)
    }

    /// Every state that it is in, each before those inside it. Those of its tracks are among them.
    pub fn states(&self) -> impl Iterator<Item = &'w str> + use<'w> {
        let Self { program, mind, .. } = *self;
        program.levels.iter().filter_map(move |level| Some(program.states[level.current(mind)?].name.as_str()))
    }

    /// The actions that it gave up in this step, which the game should stop. Handle these before [`Intent::actions`].
    pub fn cancelled(&self) -> impl Iterator<Item = Attempt<'w>> + use<'w> {
        let Self { program, mind, .. } = *self;
        program.action_groups.iter().filter_map(move |group| {
            let progress = group.progress?;
            let action = &group.actions.get((mind.slot(progress.cancelled) as usize).checked_sub(1)?)?.name;
            Some(Attempt { action, number: attempt_number(mind.clock(progress.cancelled_attempt)) })
        })
    }

    /// The name and number of the order that it is to carry out now, whether or not it is doing so.
    pub fn order(&self) -> Option<(&'w str, u32)> {
        let plan = self.program.orders.as_ref()?;
        let kind = plan.kinds.iter().find(|kind| kind.code == self.mind.slot(plan.first + order::CODE))?;
        Some((&kind.name, self.mind.slot(plan.first + order::NUMBER) as u32))
    }

    /// The order that ended in this step.
    pub fn order_report(&self) -> Option<OrderReport> {
        let plan = self.program.orders.as_ref().filter(|plan| self.mind.slot(plan.reported) != 0.0)?;
        let has_succeeded = self.mind.slot(plan.outcome) == status::SUCCEEDED;
        Some(OrderReport { number: self.mind.slot(plan.reported) as u32, has_succeeded })
    }

    /// Whether it chose among its outermost states in this step, even the same one again.
    pub fn decided(&self) -> bool {
        self.mind.slot(slot::DECIDED) != 0.0
    }

    /// What a sense that picks, such as `Nearest` or `Best`, held when the behaviour last read it.
    pub fn target(&self, sense: &str) -> Value {
        let view = self.program.senses.iter().find(|view| view.name == sense);
        match view.and_then(|view| Some((view, &self.program.cells[view.cell?]))) {
            Some((view, Cell::Sense(plan))) => self.stored(view.record.kind, plan.slot),
            _ => Value::Nothing,
        }
    }

    /// The actions that it fired, in written order.
    #[inline]
    pub fn actions(&self) -> impl Iterator<Item = FiredAction<'w>> + use<'w> {
        let intent = *self;
        self.program.action_groups.iter().filter_map(move |group| {
            let plan = group.actions.get(row_of(intent.mind.slot(group.fired)).checked_sub(1)?)?;
            Some(FiredAction {
                intent,
                plan,
                progress: group.progress.filter(|_| group.takes_time && plan.order.is_none()),
            })
        })
    }

    fn stored(&self, kind: Type, first: Slot) -> Value {
        let mut numbers = [0.0; 1 + PATH_WIDTH];
        numbers
            .iter_mut()
            .zip(first..)
            .take(1 + kind.width())
            .for_each(|(number, slot)| *number = self.mind.slot(slot));
        self.shared.decode(self.program, kind, &numbers)
    }

    /// A digest of its motion, state and actions.
    pub fn hash(&self) -> u64 {
        let pair = |[x, y]: [f32; 2]| u64::from(x.to_bits()) << 32 | u64::from(y.to_bits());
        let destination = self.destination().map_or(1, pair);
        let state = self.mind.slot(slot::STATE_CODE) as u64;
        let motion = [pair(self.heading()), pair(self.velocity()), pair(self.facing()), destination, state];
        let mut hash = motion.into_iter().fold(self.id, mix);
        if let Some(crossing) = self.crossing() {
            hash = crate::hashing::mix_text(hash, crossing.link);
        }
        let tracks =
            self.program.levels.iter().filter(|level| !level.steers).map(|level| self.mind.slot(level.code) as u64);
        let cancelled = self.cancelled().map(|attempt| attempt.number.into());
        let report = self.order_report().map(|it| u64::from(it.number) << 1 | u64::from(it.has_succeeded));
        hash = tracks.chain(cancelled).chain(report).fold(hash, mix);
        for action in self.actions() {
            hash = crate::hashing::mix_text(hash, action.name());
            for (_, value) in action.payload() {
                hash = match value {
                    Value::Nothing => mix(hash, 0),
                    Value::Number(number) => mix(hash, pair([1.0, number])),
                    Value::Bool(value) => mix(hash, 1 + u64::from(value)),
                    Value::Vector(vector) => mix(hash, pair(vector)),
                    Value::Entity(id) => mix(hash, id),
                    Value::Text(text) => crate::hashing::mix_text(hash, &text),
                    Value::Path(points) => points.into_iter().map(pair).fold(hash, mix),
                };
            }
        }
        hash
    }
}

impl<'w> FiredAction<'w> {
    /// Its name in the behaviour.
    pub fn name(&self) -> &'w str {
        &self.plan.name
    }

    /// For one that `takes_time`: the number to give [`World::finish`] when it is over. It is never 0.
    pub fn attempt(&self) -> Option<u32> {
        self.progress.map(|progress| attempt_number(self.intent.mind.clock(progress.attempt)))
    }

    /// One of the values under its `with`, or nothing.
    pub fn get(&self, key: &str) -> Value {
        self.payload().find(|(name, _)| *name == key).map(|(_, value)| value).unwrap_or_default()
    }

    /// All the values under its `with`.
    pub fn payload(&self) -> impl Iterator<Item = (&'w str, Value)> + use<'w> {
        let intent = self.intent;
        self.plan.payload.iter().map(move |(note, slot)| (note.name.as_str(), intent.stored(note.value.kind, *slot)))
    }
}

impl std::fmt::Debug for Intent<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Intent");
        fields
            .field("id", &self.id)
            .field("state", &self.state())
            .field("velocity", &self.velocity())
            .finish_non_exhaustive()
    }
}

impl std::fmt::Debug for FiredAction<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("FiredAction").field(&self.name()).finish()
    }
}
