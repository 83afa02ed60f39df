//! States, the decision between them, and the claims that they need.

use tropism_text::quoted;

use crate::compile::Compiler;
use crate::compile::path::Path;
use crate::compile::scope::Scope;
use crate::format::{Interrupts, Named, State};
use crate::graph::{NodeId, ONE, ZERO};
use crate::hashing::text_code;
use crate::program::{ClaimPlan, ClaimSlots, DecisionPlan, Note, Out, StatePlan, Typed, claim, slot};
use crate::signature::Type;

/// What the weights stage knows of one state.
struct Weighed {
    outs: Out,
    weight: NodeId,
    only_follows: bool,
    note: Note,
    conditions: Vec<Note>,
}

fn subject(state: &Named<State>) -> String {
    Path::State(&state.name).key()
}

pub(super) fn compile_states(compiler: &mut Compiler<'_>) {
    let spec = compiler.spec;
    let (weights, (weighed, margin_node, margin, roll)) = compiler.stage("`decide`", |compiler| {
        let weighed: Vec<Weighed> = spec.states.iter().map(|state| weigh(compiler, state)).collect();
        compiler.program.claims = (0..spec.claims.len()).map(|index| compile_claim(compiler, index)).collect();
        let margin = compiler.setting("margin", spec.decide.margin.as_ref(), 0.0, &Scope::default());
        compiler.context.watched.push(margin);
        let decisions = compiler.graph.load(slot::DECISIONS);
        let roll = spec.decide.is_random.then(|| compiler.draw(decisions));
        (weighed, margin, compiler.output(&[margin]), roll.map(|roll| compiler.output(&[roll])))
    });
    let timer =
        spec.decide.every.as_ref().map(|every| compiler.stage("`decide`", |compiler| compiler.timer("decide", every)));
    if spec.states.is_empty() {
        return;
    }
    let (interrupting, interrupts) = compiler
        .stage("`decide`", |compiler| spec.states.iter().map(|state| interrupts(compiler, state)).collect::<Vec<_>>());
    let has_interrupts = interrupts.iter().any(Option::is_some);
    for ((state, weighed), interrupts) in spec.states.iter().zip(weighed).zip(interrupts) {
        let plan = compile_state(compiler, state, weighed, interrupts);
        compiler.program.states.push(plan);
    }
    let claims = (!spec.claims.is_empty()).then(|| {
        let [held, granted, wanted] =
            ["held claim", "granted claim", "wanted claim"].map(|name| compiler.claim_slots(name));
        let [wanted_slots, wanted_priority] =
            ["wanted claim slots", "wanted claim priority"].map(|name| compiler.program.layout.slot(name));
        ClaimSlots { held, granted, wanted, wanted_slots, wanted_priority }
    });
    let layout = &mut compiler.program.layout;
    compiler.program.decision = Some(DecisionPlan {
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

fn weigh<'s>(compiler: &mut Compiler<'s>, state: &'s Named<State>) -> Weighed {
    let name = subject(state);
    compiler.labelled(&name, |compiler| {
        let (allowed, conditions) = compiler.conditions(&state.item.when);
        let is_followed = compiler
            .spec
            .states
            .iter()
            .any(|other| other.item.then.as_ref().is_some_and(|then| then.name == state.name));
        let only_follows = is_followed && state.item.weight.is_none() && state.item.when.is_empty();
        let (weight, note) = match &state.item.weight {
            Some(weight) => {
                let scored = compiler.labelled("weight", |compiler| compiler.score(weight, &Scope::default(), &name));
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

fn interrupts<'s>(compiler: &mut Compiler<'s>, state: &'s Named<State>) -> Option<(Out, Vec<bool>)> {
    let mut interrupted = vec![matches!(state.item.interrupts, Interrupts::All); compiler.spec.states.len()];
    if let Interrupts::These(names) = &state.item.interrupts {
        for index in names.iter().filter_map(|name| compiler.find_state(&name.name, &name.span)) {
            interrupted[index] = true;
        }
    }
    interrupted.contains(&true).then(|| {
        let (holds, _) =
            compiler.labelled(&subject(state), |compiler| compiler.clauses(&state.item.when, &Scope::default()));
        (compiler.output(&[holds]), interrupted)
    })
}

fn compile_state<'s>(
    compiler: &mut Compiler<'s>,
    entry: &'s Named<State>,
    weighed: Weighed,
    interrupts: Option<(Out, Vec<bool>)>,
) -> StatePlan {
    let (state, name, root) = (&entry.item, subject(entry), Scope::default());
    let code = text_code(&entry.name);
    if let Some(twin) = compiler.program.states.iter().find(|other| other.code == code) {
        compiler.error(
            &entry.span,
            format!("this name cannot be told from {}", quoted(&twin.name)),
            "rename one of the two states",
        );
    }
    compiler.text(&entry.name);
    let entries = compiler.program.layout.slot(&format!("{name} entries"));
    let (enter, assignments) = compiler.stage(&name, |compiler| {
        compiler.count_draws_by(entries);
        let min_time = state.min_time.as_ref().or(compiler.spec.decide.min_time.as_ref());
        let durations =
            [("lasts", state.lasts.as_ref()), ("min_time", min_time), ("cooldown", state.cooldown.as_ref())];
        let durations = durations.map(|(label, seconds)| compiler.setting(label, seconds, 0.0, &root));
        compiler.output(&durations);
        compiler.assignments(&state.set)
    });
    let until = (!state.until.is_empty()).then(|| {
        let lower = |compiler: &mut Compiler<'s>| {
            let (is_over, _) = compiler.conditions(&state.until);
            compiler.output(&[is_over]);
        };
        compiler.stage(&Path::Within("until", &name).key(), lower).0
    });
    StatePlan {
        name: entry.name.clone(),
        span: entry.span.clone(),
        code,
        outs: weighed.outs,
        live_weight: weighed.weight,
        last_weight: compiler.program.layout.slot(&format!("{name} weight")),
        only_follows: weighed.only_follows,
        weight_note: weighed.note,
        conditions: weighed.conditions,
        interrupts,
        claim: state.claim.as_ref().and_then(|claim| compiler.find_claim(&claim.name, &claim.span)),
        then: state.then.as_ref().and_then(|then| compiler.find_state(&then.name, &then.span)),
        lasts: state.lasts.is_some(),
        until,
        enter,
        assignments,
        entries,
        ready: compiler.program.layout.clock(&format!("{name} ready")),
    }
}

fn compile_claim(compiler: &mut Compiler<'_>, index: usize) -> ClaimPlan {
    let (claim, root) = (&compiler.spec.claims[index], Scope::default());
    let name = Path::Claim(&claim.name).key();
    let subject = compiler.labelled(&name, |compiler| compiler.claim_subject(index, None, &claim.span));
    let key = compiler.subject_key(index, &subject);
    let slots = compiler.setting("slots", claim.item.slots.as_ref(), 1.0, &root);
    let priority = compiler.setting("priority", claim.item.priority.as_ref(), 0.0, &root);
    let watched = [key[0], key[1], key[2], key[3], slots];
    compiler.context.watched.extend(watched);
    ClaimPlan {
        watched,
        subject: match subject.kind {
            Type::Entity => claim::ON_ENTITY,
            Type::Vector => claim::ON_POINT,
            _ => claim::ON_NOTHING,
        },
        name: claim.name.clone(),
        code: text_code(&claim.name),
        outs: compiler.output(&[&[subject.present][..], &key, &[slots, priority]].concat()),
        last_held: compiler.program.layout.clock(&format!("{name} last held")),
    }
}
