//! A behaviour, or a bot's reasons, as rows that any language can walk without a parser.

use std::ffi::c_char;

use tropism::trace::{Decision, Explanation, Formula};
use tropism::{Behaviour, Place, Value};

use crate::pointers::{lend, optional_text};
use crate::status::TropismStatus;
use crate::types::{Names, TropismValue, TropismVec2};
use crate::worlds::{Hosted, TropismWorld, with};

/// One row of an outline. `docs/bindings.md` lists the kinds; skip one that you do not know, with the rows under it.
#[repr(C)]
pub struct TropismRow {
    pub value: TropismValue,
    pub kind: *const c_char,
    pub name: *const c_char,
    /// A doc, a type, a formula or a reason, by its kind. It may be empty, but is never null.
    pub text: *const c_char,
    /// Where it is written, or "" and 0.
    pub file: *const c_char,
    pub line: u32,
    /// A row belongs to the last one before it whose depth is less.
    pub depth: u32,
}

/// What [`TropismRow`]s point into.
#[derive(Default)]
pub(crate) struct Outline {
    rows: Vec<TropismRow>,
    paths: Vec<Vec<TropismVec2>>,
}

struct Writer<'a> {
    rows: &'a mut Vec<TropismRow>,
    paths: &'a mut Vec<Vec<TropismVec2>>,
    names: &'a mut Names,
}

impl Writer<'_> {
    #[inline(never)]
    fn row(&mut self, depth: u32, [kind, name, text]: [&str; 3], value: &Value, place: Option<&Place>) {
        let mut path = Vec::new();
        let value = TropismValue::of(value.clone(), self.names, &mut path);
        self.paths.extend((!path.is_empty()).then_some(path));
        let (file, line) = place.map_or(("", 0), |place| (&*place.file, place.line));
        let [kind, name, text, file] = [kind, name, text, file].map(|text| self.names.pointer(text));
        self.rows.push(TropismRow { value, kind, name, text, file, line, depth });
    }

    fn names(&mut self, kind: &str, names: &mut dyn Iterator<Item = &str>) {
        names.for_each(|name| self.row(1, [kind, name, ""], &Value::Nothing, None));
    }

    fn behaviour(&mut self, behaviour: &Behaviour) {
        self.row(0, ["behaviour", behaviour.path(), behaviour.doc()], &behaviour.body_radius().into(), None);
        for param in behaviour.params() {
            let value = if param.is_switch { Value::Bool(param.value != 0.0) } else { param.value.into() };
            self.row(1, ["param", &param.name, &param.doc], &value, Some(&param.place));
            param.range.into_iter().for_each(|range| self.row(2, ["range", "", ""], &range.into(), None));
        }
        self.names("preset", &mut behaviour.presets());
        self.names("state", &mut behaviour.states());
        let contract = behaviour.contract();
        for input in &contract.inputs {
            let kind = input.value_type.map(|kind| kind.to_string()).unwrap_or_default();
            self.row(1, [&input.kind.to_string(), &input.name, &kind], &input.default, None);
        }
        let actions = contract.actions.iter().map(|it| ("action", &it.name, Value::Bool(it.takes_time), &it.payload));
        let orders = contract.orders.iter().map(|(name, values)| ("order", name, Value::Nothing, values));
        for (kind, name, value, keys) in actions.chain(orders) {
            self.row(1, [kind, name, ""], &value, None);
            keys.iter().for_each(|(key, kind)| self.row(2, ["key", key, &kind.to_string()], &Value::Nothing, None));
        }
        for (name, kind) in &contract.targets {
            self.row(1, ["target", name, &kind.to_string()], &Value::Nothing, None);
        }
    }

    fn formulas(&mut self, depth: u32, kind: &str, formulas: &[Formula]) {
        for formula in formulas {
            self.row(depth, [kind, &formula.name, &formula.text], &formula.value, Some(&formula.place));
            self.formulas(depth + 1, "part", &formula.parts);
        }
    }

    fn decision(&mut self, decision: &Decision) {
        let current = decision.state().map_or(Value::Nothing, |state| Value::Text(state.name.clone()));
        self.row(0, ["decision", &decision.name, &format!("{:?}", decision.reason)], &current, None);
        for state in &decision.states {
            self.row(1, ["state", &state.name, &state.formula.text], &state.live_weight.into(), Some(&state.place));
            self.formulas(2, "condition", &state.conditions);
            self.formulas(2, "part", &state.formula.parts);
        }
    }

    fn explanation(&mut self, why: &Explanation) {
        why.decisions().for_each(|decision| self.decision(decision));
        for term in &why.steering.terms {
            let (formula, pull) = (&term.formula, term.vector.map_or(Value::Nothing, Value::Vector));
            self.row(0, ["term", &formula.name, &formula.text], &pull, Some(&formula.place));
            self.formulas(1, "part", &formula.parts);
        }
        for &other in why.avoidance.iter().flat_map(|it| &it.in_the_way) {
            self.row(0, ["in_the_way", "", ""], &Value::Entity(other), None);
        }
        for action in &why.actions {
            let outcome = format!("{:?}", action.outcome);
            self.row(0, ["action", &action.name, &outcome], &action.cooldown.into(), Some(&action.place));
            self.formulas(1, "condition", &action.conditions);
            self.formulas(1, "key", &action.payload);
        }
        for sense in &why.senses {
            self.row(0, ["sense", &sense.name, ""], &(sense.held.len() as f32).into(), Some(&sense.place));
            sense.held.iter().for_each(|found| self.row(1, ["found", "", ""], &found.value, None));
        }
        for memory in &why.memory {
            self.row(0, ["memory", &memory.name, ""], &memory.value, Some(&memory.place));
        }
        self.formulas(0, "value", &why.values);
        why.params.iter().for_each(|(name, value)| self.row(0, ["param", name, ""], &(*value).into(), None));
    }
}

/// Lends the params, presets, states, inputs, actions, orders and targets of a behaviour, or with null, of every one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_describe(
    world: TropismWorld,
    behaviour: *const c_char,
    out: *mut *const TropismRow,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, names, description: Outline { rows, paths }, .. }| unsafe {
        let only = optional_text(behaviour, "behaviour")?.map(|name| world.find_behaviour(name)).transpose()?;
        lend(rows, (out, count), |rows| {
            paths.clear();
            let mut writer = Writer { rows, paths, names };
            let wanted = world.behaviours().filter(|(id, _)| only.is_none_or(|only| only == *id));
            wanted.for_each(|(_, behaviour)| writer.behaviour(behaviour));
            Ok(())
        })
    })
}

/// Lends the reasons that a bot would have in a step of `dt` seconds now. It changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_explain(
    world: TropismWorld,
    id: u64,
    dt: f32,
    out: *mut *const TropismRow,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, names, explanation: Outline { rows, paths }, .. }| unsafe {
        let why = world.explain(id, dt)?;
        lend(rows, (out, count), |rows| {
            paths.clear();
            Writer { rows, paths, names }.explanation(&why);
            Ok(())
        })
    })
}
