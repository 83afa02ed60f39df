//! States, the decisions between them, and the claims that they need.

use tropism_text::quoted;

use crate::compile::Compiler;
use crate::compile::path::Path;
use crate::compile::scope::Scope;
use crate::format::{Clauses, Interrupts, Named, State};
use crate::graph::{NodeId, ONE, ZERO};
use crate::program::{
    ClaimOuts, ClaimPlan, ClaimSlots, DecisionPlan, Note, Out, StageId, StatePlan, Typed, claim, order, slot,
};
use crate::signature::Type;

/// What its level's stages know of one state.
struct Weighed {
    outs: Out,
    weight: NodeId,
    only_follows: bool,
    note: Note,
    conditions: Vec<Note>,
    then: Vec<(usize, Option<Out>)>,
    claim: Option<(usize, ClaimOuts)>,
    interrupts: Option<(Out, Vec<usize>)>,
}

fn subject(state: &Named<State>) -> String {
    Path::State(&state.name).key()
}

pub(super) fn compile_states(compiler: &mut Compiler<'_>) {
    let mut weighed: Vec<Option<Weighed>> = compiler.spec.states.iter().map(|_| None).collect();
    for (index, claim) in compiler.spec.claims.iter().enumerate() {
        let last_held = compiler.program.layout.clock(&format!("{} last held", Path::Claim(&claim.name).key()));
        let code = compiler.claim_code(index);
        compiler.program.claims.push(ClaimPlan { name: claim.name.clone(), code, last_held });
    }
    for index in 0..compiler.spec.levels.len() {
        let plan = compile_level(compiler, index, &mut weighed);
        compiler.program.levels.push(plan);
    }
    if compiler.program.levels[0].state != slot::STATE {
        compiler.program.innermost_entered = Some(compiler.program.layout.stamp("state entered"));
    }
    for (index, weighed) in weighed.into_iter().flatten().enumerate() {
        let plan = compile_state(compiler, index, weighed);
        compiler.program.states.push(plan);
    }
}

fn stage_of_level<'s, T>(
    compiler: &mut Compiler<'s>,
    level: usize,
    subject: &str,
    lower: impl FnOnce(&mut Compiler<'s>) -> T,
) -> (StageId, T) {
    compiler.stage(subject, |compiler| {
        compiler.context.level = Some(level);
        lower(compiler)
    })
}

fn compile_level(compiler: &mut Compiler<'_>, index: usize, weighed: &mut [Option<Weighed>]) -> DecisionPlan {
    let (spec, level) = (compiler.spec, &compiler.spec.levels[index]);
    let subject = if index == 0 { "`decide`".to_owned() } else { compiler.level_key(index, "decide") };
    let [state, code, decided, decisions, must_decide, forced] =
        ["state index", "state", "decided", "decisions", "must decide", "forced"]
            .map(|what| compiler.level_slot(index, what));
    let (weights, (margin_node, margin, roll)) = stage_of_level(compiler, index, &subject, |compiler| {
        let followers = |&state: &usize| {
            let thens = spec.states[state].item.then.iter();
            thens.filter_map(|then| Some((compiler.find_neighbour(index, &then.name, &then.span)?, then))).collect()
        };
        let followers: Vec<Vec<_>> = level.states.iter().map(followers).collect();
        for (&state, own) in level.states.iter().zip(&followers) {
            let is_followed = followers.iter().flatten().any(|(next, _)| *next == state) && !level.is_sequence;
            weighed[state] = Some(weigh(compiler, &spec.states[state], is_followed, own));
        }
        // The first level has them all, so that the mistakes of any are found.
        for claim in 0..spec.claims.len() {
            let needing: Vec<usize> =
                level.states.iter().copied().filter(|&state| compiler.claim_of(state) == Some(claim)).collect();
            let outs = (index == 0 || !needing.is_empty()).then(|| (claim, compile_claim(compiler, claim)));
            needing.into_iter().for_each(|state| weighed[state].iter_mut().for_each(|it| it.claim = outs));
        }
        let margin = compiler.setting("margin", level.decide.margin.as_ref(), 0.0, &Scope::default());
        compiler.context.watched.push(margin);
        let decisions = compiler.graph.load(decisions);
        let roll = level.decide.is_random.then(|| compiler.draw(decisions));
        (margin, compiler.output(&[margin]), roll.map(|roll| compiler.output(&[roll])))
    });
    let timer_name = compiler.level_key(index, "decide");
    let timer = level
        .decide
        .every
        .as_ref()
        .map(|every| compiler.stage(&subject, |compiler| compiler.timer(&timer_name, every)));
    let (interrupting, ()) = stage_of_level(compiler, index, &subject, |compiler| {
        for &state in &level.states {
            let interrupts = interrupts(compiler, state);
            weighed[state].iter_mut().for_each(|it| it.interrupts.clone_from(&interrupts));
        }
    });
    let own = || level.states.iter().flat_map(|&state| &weighed[state]);
    let claims = own().any(|state| state.claim.is_some()).then(|| {
        let [held, granted, wanted] = ["held claim", "granted claim", "wanted claim"]
            .map(|what| compiler.claim_slots(&compiler.level_key(index, what)));
        let [wanted_slots, wanted_priority] =
            ["wanted claim slots", "wanted claim priority"].map(|what| compiler.level_slot(index, what));
        ClaimSlots { held, granted, wanted, wanted_slots, wanted_priority }
    });
    let can_resume =
        level.owner.is_some_and(|owner| spec.outward_from(owner).any(|outer| spec.states[outer].item.resumes));
    let keys = ["decided", "state entered", "state ends", "state held until", "state finished", "state cooldown"];
    let [decided_at, entered, ends, held_until, finished, cooldown] = keys.map(|what| compiler.level_key(index, what));
    let left_at = can_resume.then(|| compiler.level_slot(index, "left at"));
    let layout = &mut compiler.program.layout;
    DecisionPlan {
        name: level.name.clone(),
        owner: level.owner,
        states: level.states.clone(),
        is_sequence: level.is_sequence,
        steers: level.steers,
        has_endings: false,
        weights,
        margin,
        margin_node,
        roll,
        timer,
        interrupts: own().any(|state| state.interrupts.is_some()).then_some(interrupting),
        state,
        code,
        decided,
        decisions,
        must_decide,
        forced,
        left_at,
        decided_at: layout.stamp(&decided_at),
        entered: layout.stamp(&entered),
        ends: layout.clock(&ends),
        held_until: layout.clock(&held_until),
        finished: layout.slot(&finished),
        coming_cooldown: layout.slot(&cooldown),
        claims,
    }
}

/// Its `when`, after the order that it obeys.
fn is_allowed<'s>(compiler: &mut Compiler<'s>, state: &'s State) -> (NodeId, Vec<Note>) {
    let (holds, mut notes) = compiler.clauses(&state.when, &Scope::default());
    let Some((obeys, first)) =
        state.obeys.as_ref().map(|it| (it, compiler.program.orders.as_ref().map_or(0, |plan| plan.first)))
    else {
        return (holds, notes);
    };
    let (given, wanted) = (compiler.graph.load(first + order::CODE), compiler.find_order(&obeys.name, &obeys.span));
    let wanted = compiler.graph.constant(wanted.unwrap_or_default());
    let is_given = compiler.graph.equal(given, wanted);
    notes.insert(
        0,
        Note::new(&format!("its order is {}", obeys.name), &obeys.span, &Typed::boolean(is_given), Vec::new()),
    );
    (compiler.graph.and(is_given, holds), notes)
}

type Follower<'s> = (usize, &'s Named<Option<tropism_text::formula::Expr>>);

fn weigh<'s>(
    compiler: &mut Compiler<'s>,
    state: &'s Named<State>,
    is_followed: bool,
    followers: &[Follower<'s>],
) -> Weighed {
    let name = subject(state);
    compiler.labelled(&name, |compiler| {
        let (allowed, conditions) = is_allowed(compiler, &state.item);
        conditions.iter().for_each(|note| compiler.watch(note));
        let only_follows = is_followed && state.item.weight.is_none() && conditions.is_empty();
        let (weight, note) = match &state.item.weight {
            Some(weight) => compiler.only_where(allowed, |compiler| {
                let scored = compiler.labelled("weight", |compiler| compiler.score(weight, &Scope::default(), &name));
                (compiler.guard(scored.total, &name), scored.note)
            }),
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
        let outs = compiler.output(&[allowed, weight]);
        let then = followers.iter().map(|(next, then)| {
            let holds = then
                .item
                .as_ref()
                .map(|it| compiler.labelled(&then.name, |compiler| compiler.condition(it, &Scope::default())));
            (*next, holds.map(|holds| compiler.output(&[holds])))
        });
        Weighed { outs, weight, only_follows, note, conditions, then: then.collect(), claim: None, interrupts: None }
    })
}

fn interrupts(compiler: &mut Compiler<'_>, index: usize) -> Option<(Out, Vec<usize>)> {
    let state = &compiler.spec.states[index];
    let (level, mut interrupted) = (state.item.level, compiler.spec.levels[state.item.level].states.clone());
    if let Interrupts::These(names) = &state.item.interrupts {
        let named: Vec<usize> =
            names.iter().filter_map(|it| compiler.find_neighbour(level, &it.name, &it.span)).collect();
        interrupted.retain(|other| named.contains(other));
    }
    (!interrupted.is_empty()).then(|| {
        let (holds, _) = compiler.labelled(&subject(state), |compiler| is_allowed(compiler, &state.item));
        (compiler.output(&[holds]), interrupted)
    })
}

fn compile_state(compiler: &mut Compiler<'_>, index: usize, weighed: Weighed) -> StatePlan {
    let (spec, entry, root) = (compiler.spec, &compiler.spec.states[index], Scope::default());
    let (state, name, level, code) =
        (&entry.item, subject(entry), &spec.levels[entry.item.level], compiler.text(&entry.name));
    let code = compiler.graph.as_constant(code).unwrap_or_default();
    if let Some(twin) = compiler.program.states.iter().find(|other| other.code == code) {
        compiler.error(
            &entry.span,
            format!("this name cannot be told from {}", quoted(&twin.name)),
            "rename one of the two states",
        );
    }
    state.claim.iter().for_each(|claim| _ = compiler.find_claim(&claim.name, &claim.span));
    let inner: Vec<usize> = (0..spec.levels.len()).filter(|&level| spec.levels[level].owner == Some(index)).collect();
    let actions = spec.actions.iter().map(|group| group.name.as_str());
    let does = state.does.iter().filter_map(|it| compiler.find("action", &it.name, &it.span, actions.clone()));
    let awaits: Vec<usize> = does.filter(|&group| spec.actions[group].item.takes_time).collect();
    let has_condition = !state.until.is_empty() || !state.fails_when.is_empty();
    let has_an_end = has_condition || !awaits.is_empty() || inner.iter().any(|&level| spec.levels[level].is_sequence);
    // A step with nothing to wait for is over at once.
    let lasts = state.lasts.is_some() || level.is_sequence && !has_an_end;
    let after_its_end =
        [("then", state.then.first().map(|it| &it.span)), ("repeat", state.repeat.as_ref().map(|it| &it.span))];
    for (setting, span) in
        after_its_end.into_iter().filter_map(|(setting, span)| Some((setting, span?))).filter(|_| !lasts && !has_an_end)
    {
        compiler.error(
            span,
            format!("this state never ends, so `{setting}` would never happen"),
            "add `lasts` or `until`",
        );
    }

    let entries = compiler.program.layout.slot(&format!("{name} entries"));
    let (enter, assignments) = compiler.stage(&name, |compiler| {
        compiler.count_draws_by(entries);
        let min_time = state.min_time.as_ref().or(level.decide.min_time.as_ref());
        let settings = [
            ("lasts", state.lasts.as_ref()),
            ("min_time", min_time),
            ("cooldown", state.cooldown.as_ref()),
            ("repeat", state.repeat.as_ref()),
        ];
        let numbers = settings.map(|(label, number)| compiler.setting(label, number, 0.0, &root));
        compiler.output(&numbers);
        compiler.assignments(&state.set)
    });
    let (until, endings) = has_condition.then(|| endings(compiler, state, &name)).unzip();
    let on_exit = Path::Within("set_on_exit", &name).key();
    let exit = (!state.set_on_exit.is_empty())
        .then(|| compiler.stage(&on_exit, |compiler| compiler.assignments(&state.set_on_exit)));
    let layout = &mut compiler.program.layout;
    StatePlan {
        name: entry.name.clone(),
        span: entry.span.clone(),
        code,
        level: state.level,
        inner,
        outs: weighed.outs,
        live_weight: weighed.weight,
        last_weight: layout.slot(&format!("{name} weight")),
        only_follows: weighed.only_follows,
        weight_note: weighed.note,
        conditions: weighed.conditions,
        interrupts: weighed.interrupts,
        claim: weighed.claim,
        then: weighed.then,
        runs_to_an_end: lasts || has_an_end,
        lasts,
        until,
        endings: endings.unwrap_or_default(),
        awaits,
        cancels: Vec::new(),
        obeyed: state.obeys.as_ref().map(|_| layout.slot(&format!("{name} order"))),
        runs_left: state.repeat.as_ref().map(|_| layout.slot(&format!("{name} runs left"))),
        resumes: state.resumes,
        outcome: None,
        enter,
        assignments,
        exit,
        entries,
        ready: layout.clock(&format!("{name} ready")),
    }
}

fn endings<'s>(compiler: &mut Compiler<'s>, state: &'s State, name: &str) -> (StageId, [Vec<Note>; 2]) {
    stage_of_level(compiler, state.level, &Path::Within("until", name).key(), |compiler| {
        [&state.until, &state.fails_when].map(|clauses: &'s Clauses| {
            let (holds, notes) = compiler.conditions(clauses);
            compiler.output(&[if clauses.is_empty() { ZERO } else { holds }]);
            notes
        })
    })
}

fn compile_claim(compiler: &mut Compiler<'_>, index: usize) -> ClaimOuts {
    let (claim, root) = (&compiler.spec.claims[index], Scope::default());
    let name = Path::Claim(&claim.name).key();
    let subject = compiler.labelled(&name, |compiler| compiler.claim_subject(index, None, &claim.span));
    let key = compiler.subject_key(index, &subject);
    let slots = compiler.setting("slots", claim.item.slots.as_ref(), 1.0, &root);
    let priority = compiler.setting("priority", claim.item.priority.as_ref(), 0.0, &root);
    let watched = [key[0], key[1], key[2], key[3], slots];
    compiler.context.watched.extend(watched);
    ClaimOuts {
        watched,
        subject: match subject.kind {
            Type::Entity => claim::ON_ENTITY,
            Type::Vector => claim::ON_POINT,
            _ => claim::ON_NOTHING,
        },
        first: compiler.output(&[&[subject.present][..], &key, &[slots, priority]].concat()),
    }
}
