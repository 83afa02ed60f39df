//! One bot's reasons at one tick, as a line of JSON.

use serde::{Serialize, Serializer};
use tropism::Value;
use tropism::trace::{Avoidance, Explanation, FieldSamples, Formula, Outcome, Sense};

#[derive(Serialize)]
pub struct DecisionLine {
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<usize>,
    tick: u64,
    id: u64,
    pos: [f32; 2],
    heading: [f32; 2],
    velocity: [f32; 2],
    facing: [f32; 2],
    destination: Option<[f32; 2]>,
    /// A vehicle's throttle and steering.
    #[serde(skip_serializing_if = "Option::is_none")]
    pedals: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    avoidance: Option<Avoidance>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    questions: Vec<tropism::trace::Asked>,
    state: Option<String>,
    /// Unless `state` says it all: every state that it is in, those of tracks too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    states: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    orders: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cancelled: Vec<String>,
    weights: ByName<f32>,
    decided: bool,
    values: ByName<Plain>,
    memory: ByName<Plain>,
    senses: ByName<Vec<u64>>,
    /// What the senses of points, directions and numbers hold.
    choices: ByName<Vec<Plain>>,
    steering: ByName<[f32; 2]>,
    actions: Vec<FiredAction>,
    fields: ByName<Vec<Probe>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    routes: Option<ByName<Route>>,
}

#[derive(Serialize)]
struct Route {
    points: Vec<[f32; 2]>,
    falls_short: bool,
}

#[derive(Serialize)]
struct FiredAction {
    name: String,
    #[serde(flatten)]
    payload: ByName<Plain>,
}

#[derive(Serialize)]
struct Probe {
    total: f32,
    terms: ByName<f32>,
}

impl DecisionLine {
    pub fn of(why: &Explanation) -> Self {
        let decision = why.decision.as_ref();
        let current = why.decisions().filter(|_| !why.levels.is_empty()).filter_map(|it| it.state());
        let holds_entities = |sense: &&Sense| sense.held.iter().all(|found| found.value.entity().is_some());
        let (of_entities, of_others): (Vec<&Sense>, Vec<&Sense>) = why.senses.iter().partition(holds_entities);
        let ids = |sense: &Sense| sense.held.iter().filter_map(|found| found.value.entity()).collect();
        let held = |sense: &Sense| sense.held.iter().map(|found| Plain(found.value.clone())).collect();
        let memory = why.memory.iter().filter(|memory| memory.is_declared);
        let terms = why.steering.terms.iter();
        let fired = why.actions.iter().filter(|action| action.outcome == Outcome::Fired).map(|action| FiredAction {
            name: action.name.clone(),
            payload: results(action.payload.iter().filter(|entry| entry.name != "name")),
        });
        Self {
            scene: None,
            tick: why.tick,
            id: why.id,
            pos: why.position,
            heading: why.heading,
            velocity: why.velocity,
            facing: why.facing,
            destination: why.destination,
            pedals: why.pedals,
            avoidance: why.avoidance.clone(),
            questions: why.questions.clone(),
            state: why.innermost().and_then(|it| it.state()).map(|state| state.name.clone()),
            states: current.map(|state| state.name.clone()).collect(),
            orders: why.orders.iter().map(|order| order.name.clone()).collect(),
            cancelled: why
                .actions
                .iter()
                .filter(|it| it.outcome == Outcome::Cancelled)
                .map(|it| it.name.clone())
                .collect(),
            weights: why.decisions().flat_map(|it| &it.states).map(|state| (&state.name, state.weight)).collect(),
            decided: decision.is_some_and(|decision| decision.decided),
            values: results(why.values.iter()),
            memory: memory.map(|memory| (&memory.name, Plain(memory.value.clone()))).collect(),
            senses: of_entities.into_iter().map(|sense| (&sense.name, ids(sense))).collect(),
            choices: of_others.into_iter().map(|sense| (&sense.name, held(sense))).collect(),
            steering: terms.map(|term| (&term.formula.name, term.vector.unwrap_or_default())).collect(),
            actions: fired.collect(),
            fields: ByName(Vec::new()),
            routes: None,
        }
    }

    /// A scene counts its own ticks, since the world does not count a step with a `dt` of 0.
    pub fn in_scene(self, index: usize, tick: u64) -> Self {
        Self { scene: Some(index), tick, ..self }
    }

    /// What the bot did, in place of what its explanation foretold.
    pub fn take_step_from(&mut self, world: &tropism::World) {
        let Some(intent) = world.intent(self.id) else { return };
        (self.heading, self.velocity, self.facing) = (intent.heading(), intent.velocity(), intent.facing());
        (self.destination, self.state, self.decided) =
            (intent.destination(), intent.state().map(str::to_owned), intent.decided());
        let fired = intent.actions().map(|action| {
            let payload =
                action.payload().filter(|(key, _)| *key != "name").map(|(key, value)| (key.to_owned(), Plain(value)));
            FiredAction { name: action.name().to_owned(), payload: ByName(payload.collect()) }
        });
        (self.actions, self.pedals) = (fired.collect(), intent.pedals());
        self.cancelled = intent.cancelled().map(|attempt| attempt.action.to_owned()).collect();
    }

    /// For a step of no length, in which nothing is decided or fired.
    pub fn clear_events(&mut self) {
        self.decided = false;
        self.actions.clear();
    }

    pub fn add_routes(&mut self, why: &Explanation) {
        let terms = why.steering.terms.iter().filter(|term| !term.route.is_empty());
        self.routes = Some(
            terms
                .map(|it| (&it.formula.name, Route { points: it.route.clone(), falls_short: it.falls_short }))
                .collect(),
        );
    }

    pub fn add_field(&mut self, name: &str, samples: &FieldSamples) {
        let terms_at = |point: usize| samples.terms.iter().map(|(name, scores)| (name, scores[point])).collect();
        let probes = samples.total.iter().enumerate().map(|(point, &total)| Probe { total, terms: terms_at(point) });
        self.fields.0.push((name.to_owned(), probes.collect()));
    }
}

fn results<'a>(formulas: impl Iterator<Item = &'a Formula>) -> ByName<Plain> {
    formulas.map(|formula| (&formula.name, Plain(formula.value.clone()))).collect()
}

/// A JSON object in the order that the behaviour was written. Going through `serde_json::Value`
/// would widen each `f32`, and print 0.1 as 0.10000000149011612.
struct ByName<T>(Vec<(String, T)>);

impl<'a, T> FromIterator<(&'a String, T)> for ByName<T> {
    fn from_iter<I: IntoIterator<Item = (&'a String, T)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(name, item)| (name.clone(), item)).collect())
    }
}

impl<T: Serialize> Serialize for ByName<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, item)| (name, item)))
    }
}

/// A value without the name of its type.
struct Plain(Value);

impl Serialize for Plain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::Number(number) => number.serialize(serializer),
            Value::Bool(value) => value.serialize(serializer),
            Value::Vector(vector) => vector.serialize(serializer),
            Value::Entity(id) => id.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::Path(points) => points.serialize(serializer),
            _ => serializer.serialize_none(),
        }
    }
}
