use tropism_text::quoted;

use super::Compiler;
use super::scope::Scope;
use crate::format::{Action, ActionGroup, Members, Named, Shout, Type};
use crate::graph::{NodeId, ONE, Uniform, ZERO};
use crate::program::{ActionGroupPlan, ActionPlan, Note, Out, Stamp, Typed};

impl<'s> Compiler<'s> {
    pub(super) fn fired_stamp(&mut self, action: &str) -> Stamp {
        self.program.layout.stamp(&format!("action `{action}` fired"))
    }

    pub(super) fn compile_actions(&mut self) {
        for entry in &self.spec.actions {
            let (stage, plan) =
                self.stage(&format!("action `{}`", entry.name), |compiler| compiler.action_group(entry));
            for action in &plan.actions {
                if self
                    .program
                    .action_groups
                    .iter()
                    .flat_map(|group| &group.actions)
                    .any(|other| other.name == action.name)
                {
                    self.error(
                        &action.span,
                        format!("there is already an action called {}", quoted(&action.name)),
                        "rename one of them",
                    );
                }
            }
            self.program.action_groups.push(ActionGroupPlan { stage, ..plan });
        }
    }

    fn action_group(&mut self, entry: &'s Named<ActionGroup>) -> ActionGroupPlan {
        let (group, name, root) = (&entry.item, self.subject(), Scope::default());
        let mut during = vec![group.during.is_empty(); self.spec.states.len() + 1];
        for index in group.during.iter().filter_map(|state| self.find_state(&state.name, &state.span)) {
            during[index + 1] = true;
        }
        let (is_allowed, conditions) = self.conditions(&group.when);
        let (tick, faults_before) = (self.graph.uniform(Uniform::Tick), self.context.faults.len());
        let (mut chance, mut is_lucky, mut luck) = (Typed::absent(Type::Number), ONE, None);
        if group.chance.is_some() {
            chance = Typed::number(self.setting("chance", group.chance.as_ref(), 0.0, &root));
            let roll = self.labelled("roll", |compiler| compiler.draw(tick));
            is_lucky = self.graph.less(roll, chance.scalar());
            let faults = self.context.faults.split_off(faults_before);
            luck = Some(
                self.stage(&name, |compiler| {
                    compiler.context.faults = faults;
                    compiler.output(&[is_lucky])
                })
                .0,
            );
        }
        self.context.watched.extend([chance.nodes(), vec![is_lucky]].concat());

        let members: Vec<(&str, &_, &Action)> = match &group.members {
            Members::Lone(action) => vec![(&entry.name, &entry.span, action)],
            Members::OneOf(actions) => {
                actions.iter().map(|action| (action.name.as_str(), &action.span, &action.item)).collect()
            }
        };
        let (mut choice, mut best) = (ZERO, self.graph.constant(f32::NEG_INFINITY));
        let mut actions = Vec::new();
        for (index, (name, span, action)) in members.into_iter().enumerate() {
            let (plan, is_ready, rank) = self.labelled(name, |compiler| {
                let (is_ready, conditions) = compiler.conditions(&action.when);
                let weight =
                    compiler.setting("weight", action.weight.as_ref(), f32::from(action.weight.is_none()), &root);
                let has_weight = compiler.graph.is_positive(weight);
                let rank = if group.is_random { compiler.lottery_ticket(weight, tick) } else { weight };
                (compiler.action(name, span, action, conditions), compiler.graph.and(is_ready, has_weight), rank)
            });
            let is_higher = self.graph.less(best, rank);
            let (wins, ordinal) = (self.graph.and(is_ready, is_higher), self.graph.constant(index as f32 + 1.0));
            (choice, best) = (self.graph.select(wins, ordinal, choice), self.graph.select(wins, rank, best));
            actions.push(plan);
        }
        let choice = self.graph.select(is_allowed, choice, ZERO);
        let count = self.start_timer(&name);
        let cooldown = self.setting("cooldown", group.cooldown.as_ref(), 0.0, &root);
        ActionGroupPlan {
            name: matches!(group.members, Members::OneOf(_)).then(|| entry.name.clone()),
            stage: 0,
            during,
            choice: self.output(&[choice]),
            cooldown: self.output(&[cooldown]),
            fired: self.program.layout.slot(&format!("{name} choice")),
            count,
            ready: self.program.layout.clock(&format!("{name} ready")),
            undo: self.program.layout.stamp(&format!("{name} fired before")),
            conditions,
            chance,
            is_lucky,
            luck,
            actions,
        }
    }

    fn action(
        &mut self,
        name: &str,
        span: &tropism_text::Span,
        action: &'s Action,
        conditions: Vec<Note>,
    ) -> ActionPlan {
        let mut payload = Vec::new();
        for entry in &action.with {
            let subject = format!("`{}` of action `{name}`", entry.name);
            let (value, note) = self.noted(&format!("with {}", entry.name), &entry.item, &Scope::default());
            let value = self.guard(value.bare(), &subject);
            let (slot, nodes) = (self.allocate(&subject, &value), self.flatten(&value));
            self.store(slot, &nodes);
            let note = Note { name: entry.name.clone(), value, ..note };
            self.watch(&note);
            payload.push((note, slot));
        }
        ActionPlan {
            name: name.to_owned(),
            span: span.clone(),
            fired: self.fired_stamp(name),
            conditions,
            payload,
            assignments: self.assignments(&action.set),
            shout: action.shout.as_ref().map(|shout| (shout.event.clone(), self.shout(shout))),
        }
    }

    fn shout(&mut self, shout: &'s Shout) -> Out {
        let root = Scope::default();
        let range = self.setting("range", Some(&shout.range), 0.0, &root);
        let value = self.setting("value", shout.value.as_ref(), 0.0, &root);
        let place = self.place("place", shout.place.as_ref()).unwrap_or_else(|| Typed::absent(Type::Vector));
        let nodes: Vec<NodeId> = [vec![range, value], self.flatten(&place)].concat();
        self.output(&nodes)
    }

    /// A finite point, from a vector or an entity.
    pub(super) fn place(&mut self, label: &str, expr: Option<&'s tropism_text::formula::Expr>) -> Option<Typed> {
        let (value, _) = self.noted(label, expr?, &Scope::default());
        let point = self.point(value, &expr?.span);
        Some(self.guard(point.bare(), &format!("`{label}` of {}", self.subject())))
    }
}
