//! States, the decision between them, and the claims that they need.

use tropism_text::{Span, quoted};

use super::Compiler;
use super::scope::Scope;
use crate::format::{Interrupts, Named, State, Type};
use crate::graph::{Column, Native, NodeId, ONE, Slot, ZERO};
use crate::luck::text_code;
use crate::program::{ClaimPlan, ClaimSlots, DecisionPlan, Note, Out, StatePlan, Typed, claim, slot};
use tropism_text::formula::Expr;

/// What the weights stage knows of one state.
struct Weighed {
    outs: Out,
    weight: NodeId,
    only_follows: bool,
    note: Note,
    conditions: Vec<Note>,
}

fn subject(state: &Named<State>) -> String {
    format!("state `{}`", state.name)
}

impl<'s> Compiler<'s> {
    pub(super) fn compile_states(&mut self) {
        let spec = self.spec;
        let (weights, (weighed, margin_node, margin, roll)) = self.stage("`decide`", |compiler| {
            let weighed: Vec<Weighed> = spec.states.iter().map(|state| compiler.weigh(state)).collect();
            compiler.program.claims = (0..spec.claims.len()).map(|index| compiler.compile_claim(index)).collect();
            let margin = compiler.setting("margin", spec.decide.margin.as_ref(), 0.0, &Scope::default());
            compiler.context.watched.push(margin);
            let decisions = compiler.graph.load(slot::DECISIONS);
            let roll = spec.decide.is_random.then(|| compiler.draw(decisions));
            (weighed, margin, compiler.output(&[margin]), roll.map(|roll| compiler.output(&[roll])))
        });
        let timer =
            spec.decide.every.as_ref().map(|every| self.stage("`decide`", |compiler| compiler.timer("decide", every)));
        if spec.states.is_empty() {
            return;
        }
        let (interrupting, interrupts) = self.stage("`decide`", |compiler| {
            spec.states.iter().map(|state| compiler.interrupts(state)).collect::<Vec<_>>()
        });
        let has_interrupts = interrupts.iter().any(Option::is_some);
        for ((state, weighed), interrupts) in spec.states.iter().zip(weighed).zip(interrupts) {
            let plan = self.compile_state(state, weighed, interrupts);
            self.program.states.push(plan);
        }
        let claims = (!spec.claims.is_empty()).then(|| {
            let [held, granted, wanted] =
                ["held claim", "granted claim", "wanted claim"].map(|name| self.claim_slots(name));
            let [wanted_slots, wanted_priority] =
                ["wanted claim slots", "wanted claim priority"].map(|name| self.program.layout.slot(name));
            ClaimSlots { held, granted, wanted, wanted_slots, wanted_priority }
        });
        let layout = &mut self.program.layout;
        self.program.decision = Some(DecisionPlan {
            weights,
            margin,
            margin_node,
            roll,
            timer,
            interrupts: has_interrupts.then_some(interrupting),
            decided: layout.stamp("decided"),
            entered: layout.stamp("state entered"),
            ends: layout.clock("state ends"),
            held_until: layout.clock("state held until"),
            finished: layout.slot("state finished"),
            coming_cooldown: layout.slot("state cooldown"),
            claims,
        });
    }

    fn weigh(&mut self, state: &'s Named<State>) -> Weighed {
        let name = subject(state);
        self.labelled(&name, |compiler| {
            let (allowed, conditions) = compiler.conditions(&state.item.when);
            let is_followed = compiler
                .spec
                .states
                .iter()
                .any(|other| other.item.then.as_ref().is_some_and(|then| then.name == state.name));
            let only_follows = is_followed && state.item.weight.is_none() && state.item.when.is_empty();
            let (weight, note) = match &state.item.weight {
                Some(weight) => {
                    let scored =
                        compiler.labelled("weight", |compiler| compiler.score(weight, &Scope::default(), &name));
                    (compiler.guard(scored.total, &name), scored.note)
                }
                None => {
                    let weight = Typed::number(if only_follows { ZERO } else { ONE });
                    (weight.clone(), Note::new("", &state.span, &weight, Vec::new()))
                }
            };
            let counts = compiler.graph.and(allowed, weight.present);
            let weight = compiler.graph.select(counts, weight.scalar(), ZERO);
            let note = Note { name: state.name.clone(), ..note };
            compiler.watch(&note);
            compiler.context.watched.push(weight);
            Weighed { outs: compiler.output(&[allowed, weight]), weight, only_follows, note, conditions }
        })
    }

    fn interrupts(&mut self, state: &'s Named<State>) -> Option<(Out, Vec<bool>)> {
        let mut interrupted = vec![matches!(state.item.interrupts, Interrupts::All); self.spec.states.len()];
        if let Interrupts::These(names) = &state.item.interrupts {
            for index in names.iter().filter_map(|name| self.find_state(&name.name, &name.span)) {
                interrupted[index] = true;
            }
        }
        interrupted.contains(&true).then(|| {
            let (holds, _) =
                self.labelled(&subject(state), |compiler| compiler.clauses(&state.item.when, &Scope::default()));
            (self.output(&[holds]), interrupted)
        })
    }

    fn compile_state(
        &mut self,
        entry: &'s Named<State>,
        weighed: Weighed,
        interrupts: Option<(Out, Vec<bool>)>,
    ) -> StatePlan {
        let (state, name, root) = (&entry.item, subject(entry), Scope::default());
        let code = text_code(&entry.name);
        if let Some(twin) = self.program.states.iter().find(|other| other.code == code) {
            self.error(
                &entry.span,
                format!("this name cannot be told from {}", quoted(&twin.name)),
                "rename one of the two states",
            );
        }
        self.text(&entry.name);
        let entries = self.program.layout.slot(&format!("{name} entries"));
        let (enter, assignments) = self.stage(&name, |compiler| {
            compiler.count_draws_by(entries);
            let min_time = state.min_time.as_ref().or(compiler.spec.decide.min_time.as_ref());
            let durations =
                [("lasts", state.lasts.as_ref()), ("min_time", min_time), ("cooldown", state.cooldown.as_ref())];
            let durations = durations.map(|(label, seconds)| compiler.setting(label, seconds, 0.0, &root));
            compiler.output(&durations);
            compiler.assignments(&state.set)
        });
        let until = (!state.until.is_empty()).then(|| {
            let lower = |compiler: &mut Self| {
                let (is_over, _) = compiler.conditions(&state.until);
                compiler.output(&[is_over]);
            };
            self.stage(&format!("`until` of {name}"), lower).0
        });
        StatePlan {
            name: entry.name.clone(),
            span: entry.span.clone(),
            code,
            outs: weighed.outs,
            live_weight: weighed.weight,
            last_weight: self.program.layout.slot(&format!("{name} weight")),
            only_follows: weighed.only_follows,
            weight_note: weighed.note,
            conditions: weighed.conditions,
            interrupts,
            claim: state.claim.as_ref().and_then(|claim| self.find_claim(&claim.name, &claim.span)),
            then: state.then.as_ref().and_then(|then| self.find_state(&then.name, &then.span)),
            lasts: state.lasts.is_some(),
            until,
            enter,
            assignments,
            entries,
            ready: self.program.layout.clock(&format!("{name} ready")),
        }
    }

    pub(super) fn find_claim(&self, name: &str, span: &Span) -> Option<usize> {
        self.find("claim", name, span, self.spec.claims.iter().map(|claim| claim.name.as_str()))
    }

    /// Laid out as [`claim`] says.
    fn claim_slots(&mut self, name: &str) -> Slot {
        let layout = &mut self.program.layout;
        let first = layout.slot(name);
        layout.entity_slot(&format!("{name} entity"));
        for part in ["x", "y", "team", "subject"] {
            layout.slot(&format!("{name} {part}"));
        }
        first
    }

    /// What the claim is on: its own `on`, unless another is given.
    fn claim_subject(&mut self, index: usize, given: Option<(&'s Expr, &Scope<'s>)>, used_at: &Span) -> Typed {
        let (claim, root) = (&self.spec.claims[index], Scope::default());
        let Some((expr, scope)) = given.or(claim.item.on.as_ref().map(|on| (on, &root))) else {
            return Typed::new(Type::Nothing, &[]);
        };
        let value = self.deeper(used_at, |compiler| compiler.lower(expr, scope)).unwrap_or_else(Typed::invalid);
        let value = if value.kind == Type::Entity { value } else { self.point(value, &expr.span) };
        self.guard(value.bare(), &format!("claim `{}`", claim.name))
    }

    /// The entity, x, y and team of a claim's key.
    fn subject_key(&mut self, index: usize, subject: &Typed) -> [NodeId; 4] {
        let own = self.graph.own();
        let team = if self.spec.claims[index].item.per_team {
            self.graph.attribute(Column::TEAM, own)
        } else {
            self.graph.constant(-1.0)
        };
        match subject.kind {
            Type::Entity => [subject.scalar(), ZERO, ZERO, team],
            _ => [ZERO, subject.pair()[0], subject.pair()[1], team],
        }
    }

    fn compile_claim(&mut self, index: usize) -> ClaimPlan {
        let (claim, root) = (&self.spec.claims[index], Scope::default());
        let name = format!("claim `{}`", claim.name);
        let subject = self.labelled(&name, |compiler| compiler.claim_subject(index, None, &claim.span));
        let key = self.subject_key(index, &subject);
        let slots = self.setting("slots", claim.item.slots.as_ref(), 1.0, &root);
        let priority = self.setting("priority", claim.item.priority.as_ref(), 0.0, &root);
        let watched = [key[0], key[1], key[2], key[3], slots];
        self.context.watched.extend(watched);
        ClaimPlan {
            watched,
            subject: match subject.kind {
                Type::Entity => claim::ON_ENTITY,
                Type::Vector => claim::ON_POINT,
                _ => claim::ON_NOTHING,
            },
            name: claim.name.clone(),
            code: text_code(&claim.name),
            outs: self.output(&[&[subject.present][..], &key, &[slots, priority]].concat()),
            last_held: self.program.layout.clock(&format!("{name} last held")),
        }
    }

    /// `holds`, `claimed` or `holders`.
    pub(super) fn ask_claim(
        &mut self,
        form: &str,
        index: usize,
        on: Option<&'s Expr>,
        span: &Span,
        scope: &Scope<'s>,
    ) -> Typed {
        let code = text_code(&self.spec.claims[index].name);
        let first = self.claim_slots("held claim");
        let (held, wanted) = (self.graph.load(first), self.graph.constant(code));
        let holds = self.graph.equal(held, wanted);
        if form == "holds" {
            return Typed::boolean(holds);
        }
        let subject = self.claim_subject(index, on.map(|on| (on, scope)), span);
        if form == "holders" {
            let key = self.subject_key(index, &subject);
            return Typed::number(self.graph.call(Native::Holders(code as u32), &key)[0]).only_if(subject.present);
        }
        match subject.kind {
            Type::Entity => {
                let entity = self.graph.load(first + 1);
                let is_there = self.graph.is_positive(entity);
                Typed::new(Type::Entity, &[entity]).only_if(self.graph.and(holds, is_there))
            }
            Type::Vector => Typed::vector(self.graph.load_pair(first + 2)).only_if(holds),
            other => Typed::absent(other),
        }
    }
}
