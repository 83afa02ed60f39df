//! The slots that say how far a bot has got: with each level of states, with an action, and with its orders.

use tropism_text::{Span, did_you_mean, quoted};

use super::Compiler;
use super::path::Path;
use crate::graph::Slot;
use crate::hashing::text_code;
use crate::program::{OrderKind, OrdersPlan, Progress, Typed, order, status};
use crate::signature::Type;

impl Compiler<'_> {
    /// With one level, its slots are those that every program has for the innermost state.
    pub(super) fn level_key(&self, level: usize, what: &str) -> String {
        let has_inner = || self.spec.levels[1..].iter().any(|level| level.steers);
        match level {
            0 if matches!(what, "state" | "state index" | "state entered") && has_inner() => format!("outer {what}"),
            0 => what.to_owned(),
            _ => Path::Within(what, &self.level_path(level)).key(),
        }
    }

    fn level_path(&self, level: usize) -> String {
        let (spec, level) = (self.spec, &self.spec.levels[level]);
        let is_a_track = level.owner.is_none_or(|owner| spec.states[owner].name != level.name);
        if is_a_track { Path::Track(&level.name) } else { Path::State(&level.name) }.key()
    }

    pub(super) fn level_slot(&mut self, level: usize, what: &str) -> Slot {
        self.program.layout.slot(&self.level_key(level, what))
    }

    pub(super) fn progress_of(&mut self, group: usize) -> Progress {
        let (key, layout) = (Path::Action(&self.spec.actions[group].name).key(), &mut self.program.layout);
        let [status, member, cancelled, outstanding] =
            ["status", "member", "cancelled", "outstanding"].map(|what| layout.slot(&format!("{key} {what}")));
        let [attempt, cancelled_attempt] =
            ["attempt", "cancelled attempt"].map(|what| layout.clock(&format!("{key} {what}")));
        Progress { status, member, attempt, cancelled, cancelled_attempt, outstanding }
    }

    /// `running`, `succeeded` or `failed`, of an action or else of a state.
    pub(super) fn ask_outcome(&mut self, form: &str, name: &str, span: &Span) -> Option<Typed> {
        let (spec, state) = (self.spec, self.spec.parts.qualify_state(name, span));
        let has = |compiler: &mut Self, slot, value| {
            let (kept, wanted) = (compiler.graph.load(slot), compiler.graph.constant(value));
            compiler.graph.equal(kept, wanted)
        };
        let wanted = match form {
            "running" => status::RUNNING,
            "succeeded" => status::SUCCEEDED,
            _ => status::FAILED,
        };
        if let Some((group, member)) = self.action_called(name, span) {
            let progress = self.progress_of(group);
            let tests = [
                Some(has(self, progress.status, wanted)),
                member.map(|it| has(self, progress.member, it as f32 + 1.0)),
            ];
            return Some(Typed::boolean(self.graph.all(tests.into_iter().flatten())));
        } else if spec.states.iter().any(|it| it.name == state) {
            let slot = self.program.layout.slot(&format!("{} status", Path::State(&state).key()));
            return Some(Typed::boolean(has(self, slot, wanted)));
        }
        let known = spec.actions.iter().map(|it| it.name.as_str()).chain(spec.states.iter().map(|it| it.name.as_str()));
        self.error(span, format!("there is no action or state called {}", quoted(name)), did_you_mean(name, known));
        None
    }

    /// Every order has room for every value, so a name must have one type throughout.
    pub(super) fn lay_out_orders(&mut self) {
        let (orders, mut values) = (&self.spec.orders, Vec::<(&str, Type)>::new());
        for value in orders.iter().flat_map(|order| &order.item) {
            match values.iter().find(|(name, _)| *name == value.name) {
                Some((_, kind)) if *kind != value.item => {
                    self.error(
                        &value.span,
                        format!("{} is {} in another order", quoted(&value.name), kind.noun()),
                        "rename one",
                    );
                }
                Some(_) => {}
                None => values.push((&value.name, value.item)),
            }
        }
        if orders.is_empty() {
            return;
        }
        let (first, mut places) = (self.program.layout.slots.len() as Slot, Vec::new());
        for place in 0..order::MAX_QUEUED {
            let layout = &mut self.program.layout;
            ["code", "number"].into_iter().for_each(|what| _ = layout.slot(&format!("order {place} {what}")));
            layout.entity_slot(&format!("order {place} giver"));
            layout.slot(&format!("order {place} errand"));
            places.extend(
                values.iter().map(|(name, kind)| {
                    self.allocate(&format!("order {place} .{name}"), &Typed::absent(*kind)) - first
                }),
            );
        }
        let width = (self.program.layout.slots.len() - first as usize) / order::MAX_QUEUED;
        let place_of = |name: &str| places[values.iter().position(|value| value.0 == name).unwrap_or_default()];
        let kinds = orders.iter().map(|order| OrderKind {
            name: order.name.clone(),
            code: text_code(&order.name),
            values: order.item.iter().map(|value| (value.name.clone(), value.item, place_of(&value.name))).collect(),
        });
        let [given, reported, outcome] =
            ["orders given", "order reported", "order outcome"].map(|it| self.program.layout.slot(it));
        self.program.orders = Some(OrdersPlan { kinds: kinds.collect(), first, width, given, reported, outcome });
        orders.iter().for_each(|order| _ = self.text(&order.name));
    }

    /// Its name, with its values as details.
    pub(super) fn present_order(&mut self, span: &Span) -> Typed {
        let Some(plan) = &self.program.orders else {
            self.error(span, "this behaviour takes no orders", "declare them under `orders`");
            return Typed::invalid();
        };
        let (first, values) = (plan.first, Vec::from_iter(plan.kinds.iter().flat_map(|kind| kind.values.clone())));
        let code = self.graph.load(first + order::CODE);
        let name = Typed::new(Type::Text, &[code]).only_if(self.graph.is_positive(code));
        values.iter().fold(name, |order, (name, kind, place)| {
            order.with_detail(name, self.load(&Typed::absent(*kind), first + place))
        })
    }

    /// Orders are the game's words, so a part's name is not put in front.
    pub(super) fn find_order(&self, name: &str, span: &Span) -> Option<f32> {
        let known = self.spec.orders.iter().map(|order| order.name.as_str());
        if known.clone().all(|other| other != name) {
            let hint = if self.spec.orders.is_empty() {
                "declare it under `orders`".to_owned()
            } else {
                did_you_mean(name, known)
            };
            self.error(span, format!("there is no order called {}", quoted(name)), hint);
            return None;
        }
        Some(text_code(name))
    }
}
