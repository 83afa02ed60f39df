use tropism_text::quoted;

use crate::compile::Compiler;
use crate::compile::path::Path;
use crate::compile::scope::Scope;
use crate::format::{Action, ActionGroup, Members, Named, Order, Shout};
use crate::graph::{NodeId, ONE, Uniform, ZERO};
use crate::program::{ActionGroupPlan, ActionPlan, Note, OrderToGive, Out, Program, Typed};
use crate::signature::Type;

pub(super) fn compile_actions(compiler: &mut Compiler<'_>) {
    for entry in &compiler.spec.actions {
        let (stage, plan) = compiler.stage(&Path::Action(&entry.name).key(), |compiler| action_group(compiler, entry));
        for action in &plan.actions {
            if compiler
                .program
                .action_groups
                .iter()
                .flat_map(|group| &group.actions)
                .any(|other| other.name == action.name)
            {
                compiler.error(
                    &action.span,
                    format!("there is already an action called {}", quoted(&action.name)),
                    "rename one of them",
                );
            }
        }
        compiler.program.action_groups.push(ActionGroupPlan { stage, ..plan });
    }
}

fn action_group<'s>(compiler: &mut Compiler<'s>, entry: &'s Named<ActionGroup>) -> ActionGroupPlan {
    let (group, name, root) = (&entry.item, compiler.subject(), Scope::default());
    let states =
        |names: &[Named<()>]| Vec::from_iter(names.iter().filter_map(|it| compiler.find_state(&it.name, &it.span)));
    let [during, mut on_enter, on_exit] = [&group.during, &group.on_enter, &group.on_exit].map(|names| states(names));
    let spec = compiler.spec;
    let does_it = |&state: &usize| {
        spec.states[state].item.does.iter().any(|it| spec.parts.qualify(&it.name, &it.span) == entry.name)
    };
    on_enter.extend((0..spec.states.len()).filter(does_it));
    let (is_allowed, conditions) = compiler.conditions(&group.when);
    let tick = compiler.graph.uniform(Uniform::Tick);
    let (mut chance, mut is_lucky, mut luck) = (Typed::absent(Type::Number), ONE, None);
    if group.chance.is_some() {
        let earlier_faults = std::mem::take(&mut compiler.context.faults);
        chance = Typed::number(compiler.setting("chance", group.chance.as_ref(), 0.0, &root));
        let roll = compiler.labelled("roll", |compiler| compiler.draw(tick));
        is_lucky = compiler.graph.less(roll, chance.scalar());
        let faults = std::mem::replace(&mut compiler.context.faults, earlier_faults);
        luck = Some(
            compiler
                .inner_stage(&name, |compiler| {
                    (compiler.context.faults, compiler.context.has_unchecked_nodes) = (faults, false);
                    compiler.output(&[is_lucky])
                })
                .0,
        );
    }
    compiler.context.watched.extend([chance.nodes(), vec![is_lucky]].concat());

    let members: Vec<(&str, &_, &Action)> = match &group.members {
        Members::Lone(action) => vec![(&entry.name, &entry.span, action)],
        Members::OneOf(actions) => {
            actions.iter().map(|action| (action.name.as_str(), &action.span, &action.item)).collect()
        }
    };
    let (mut choice, mut best) = (ZERO, compiler.graph.constant(f32::NEG_INFINITY));
    let mut actions = Vec::new();
    for (index, (name, span, action)) in members.into_iter().enumerate() {
        let member = |compiler: &mut Compiler<'s>| {
            let (is_ready, conditions) = compiler.conditions(&action.when);
            compiler.only_where(is_ready, |compiler| {
                let default = f32::from(action.weight.is_none());
                let weight = compiler.setting("weight", action.weight.as_ref(), default, &root);
                let has_weight = compiler.graph.is_positive(weight);
                let rank = if group.is_random { compiler.lottery_ticket(weight, tick) } else { weight };
                (lower_action(compiler, name, span, action, conditions), compiler.graph.and(is_ready, has_weight), rank)
            })
        };
        let (plan, is_ready, rank) = compiler.only_where(is_allowed, |compiler| compiler.labelled(name, member));
        let is_higher = compiler.graph.less(best, rank);
        let (wins, ordinal) = (compiler.graph.and(is_ready, is_higher), compiler.graph.constant(index as f32 + 1.0));
        (choice, best) = (compiler.graph.select(wins, ordinal, choice), compiler.graph.select(wins, rank, best));
        actions.push(plan);
    }
    let choice = compiler.graph.select(is_allowed, choice, ZERO);
    let count = compiler.start_timer(&name);
    let cooldown = compiler.only_where(is_allowed, |it| it.setting("cooldown", group.cooldown.as_ref(), 0.0, &root));
    ActionGroupPlan {
        name: matches!(group.members, Members::OneOf(_)).then(|| entry.name.clone()),
        stage: 0,
        during,
        on_enter,
        on_exit,
        takes_time: group.takes_time,
        progress: None,
        choice: compiler.output(&[choice]),
        cooldown: compiler.output(&[cooldown]),
        fired: compiler.program.layout.slot(&format!("{name} choice")),
        count,
        ready: compiler.program.layout.clock(&format!("{name} ready")),
        undo: compiler.program.layout.stamp(&format!("{name} fired before")),
        conditions,
        chance,
        is_lucky,
        luck,
        actions,
    }
}

fn lower_action<'s>(
    compiler: &mut Compiler<'s>,
    name: &str,
    span: &tropism_text::Span,
    action: &'s Action,
    conditions: Vec<Note>,
) -> ActionPlan {
    let mut payload = Vec::new();
    for entry in &action.with {
        let subject = Path::Within(&entry.name, &Path::Action(name).key()).key();
        let (value, note) = compiler.noted(&format!("with {}", entry.name), &entry.item, &Scope::default());
        let value = compiler.guard(value.bare(), &subject);
        let (slot, nodes) = (compiler.allocate(&subject, &value), compiler.flatten(&value));
        compiler.store(slot, &nodes);
        let note = Note { name: entry.name.clone(), value, ..note };
        compiler.watch(&note);
        payload.push((note, slot));
    }
    ActionPlan {
        name: name.to_owned(),
        span: span.clone(),
        fired: compiler.fired_stamp(name),
        conditions,
        payload,
        assignments: compiler.assignments(&action.set),
        shout: action.shout.as_ref().map(|shout| (shout.event.clone(), lower_shout(compiler, shout))),
        order: action.order.as_ref().map(|order| lower_order(compiler, order)),
    }
}

fn lower_order<'s>(compiler: &mut Compiler<'s>, order: &'s Order) -> OrderToGive {
    let root = Scope::default();
    let to = order.to.as_ref().map_or(ZERO, |to| {
        let bot = compiler.labelled("to", |compiler| compiler.lower_as(to, Type::Entity, &root));
        compiler.graph.select(bot.present, bot.scalar(), ZERO)
    });
    let within =
        compiler.setting("within", order.within.as_ref(), if order.within.is_some() { 0.0 } else { f32::MAX }, &root);
    OrderToGive {
        name: order.name.clone(),
        tags: order.tags.clone(),
        is_queued: order.is_queued,
        outs: compiler.output(&[to, within]),
    }
}

/// Any formula may ask for an outcome, so what has to be kept is known only when all are lowered.
pub(in crate::compile) fn link_outcomes(compiler: &mut Compiler<'_>) {
    let status_of =
        |compiler: &Compiler<'_>, path: Path| compiler.program.layout.find_slot(&format!("{} status", path.key()));
    for (index, entry) in compiler.spec.actions.iter().enumerate() {
        if entry.item.takes_time || status_of(compiler, Path::Action(&entry.name)).is_some() {
            let progress = compiler.progress_of(index);
            let Program { action_groups, states, .. } = &mut compiler.program;
            action_groups[index].progress = Some(progress);
            action_groups[index].on_enter.iter().for_each(|&state| states[state].cancels.push(index));
        }
    }
    for (index, entry) in compiler.spec.states.iter().enumerate() {
        compiler.program.states[index].outcome = status_of(compiler, Path::State(&entry.name));
    }
}

fn lower_shout<'s>(compiler: &mut Compiler<'s>, shout: &'s Shout) -> Out {
    let root = Scope::default();
    let range = compiler.setting("range", Some(&shout.range), 0.0, &root);
    let value = compiler.setting("value", shout.value.as_ref(), 0.0, &root);
    let place = place(compiler, "place", shout.place.as_ref()).unwrap_or_else(|| Typed::absent(Type::Vector));
    let nodes: Vec<NodeId> = [vec![range, value], compiler.flatten(&place)].concat();
    compiler.output(&nodes)
}

/// A finite point, from a vector or an entity.
pub(super) fn place<'s>(
    compiler: &mut Compiler<'s>,
    label: &str,
    expr: Option<&'s tropism_text::formula::Expr>,
) -> Option<Typed> {
    let (value, _) = compiler.noted(label, expr?, &Scope::default());
    let point = compiler.point(value, &expr?.span);
    Some(compiler.guard(point.bare(), &Path::Within(label, &compiler.subject()).key()))
}
