//! A designer's own statistics: a formula, gathered over some bots and a whole run.

use tropism::{Query, Value};
use tropism_text::{did_you_mean, formula, quoted, with_hint};

use super::bots::{Bots, Who};

/// Seconds between samples.
const PERIOD: f64 = 0.1;
const WAYS: [(&str, Way); 4] = [("mean", Way::Mean), ("min", Way::Min), ("max", Way::Max), ("last", Way::Last)];

#[derive(Clone, Copy, Debug)]
enum Way {
    Mean,
    Min,
    Max,
    /// The mean over the bots at the last sample that had any.
    Last,
}

/// With what it has gathered so far. Each run takes a copy.
#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    text: String,
    way: Way,
    who: Who,
    query: Query,
    total: f64,
    samples: u64,
    due: f64,
}

impl Measure {
    /// From `NAME=WAY(WHO: FORMULA)`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(name, _)| !name.contains('('));
        let (name, rest) = parts.ok_or("write a name first, as in `size=max(grazer: self.mass)`")?;
        Self::new(name.trim(), rest)
    }

    pub(super) fn new(name: &str, text: &str) -> Result<Self, String> {
        if !formula::is_name(name) || super::sweep::is_reserved(name) {
            return Err(format!("a measure cannot be called {}; use a word of your own", quoted(name)));
        }
        let text = text.trim();
        let parts = text.strip_suffix(')').and_then(|text| text.split_once('('));
        let (word, inside) = parts.ok_or("write what to gather from whom, as in `max(grazer: self.mass)`")?;
        let Some(&(_, way)) = WAYS.iter().find(|(known, _)| *known == word.trim()) else {
            let hint = did_you_mean(word.trim(), WAYS.map(|(known, _)| known));
            return Err(with_hint(&format!("{} is not a way to gather a formula", quoted(word)), &hint));
        };
        let (who, formula) = match inside.split_once(':').filter(|(who, _)| !who.contains(['(', '\''])) {
            Some((who, formula)) => (Who::Called(who.trim().to_owned()), formula),
            None => (Who::Everyone, inside),
        };
        let (name, text, query) = (name.to_owned(), text.to_owned(), Query::new(formula.trim()));
        Ok(Self { name, text, way, who, query, total: 0.0, samples: 0, due: 0.0 })
    }

    /// Finds its mistakes, and compiles it once for all the copies that follow.
    pub(super) fn prepare(&mut self, scene: Bots<'_>) -> Result<(), String> {
        let blame = |message: &str, hint: &str| format!("in {}, {}", quoted(&self.name), with_hint(message, hint));
        let behaviours = scene.behaviours_of(&self.who).map_err(|(message, hint)| blame(&message, &hint))?;
        let values = (scene.try_out(&mut self.query, &behaviours))
            .map_err(|problem| blame(&problem.message, problem.hint.as_deref().unwrap_or_default()))?;
        match values.iter().find(|value| **value != Value::Nothing && number(value).is_none()) {
            Some(value) => Err(blame(&format!("the formula gives {value}"), "it must give a number, or true or false")),
            None => Ok(()),
        }
    }

    /// To be called after each step.
    pub(super) fn observe(&mut self, scene: Bots<'_>) {
        if scene.world.time() < self.due {
            return;
        }
        self.due = scene.world.time() + PERIOD - f64::from(scene.dt) / 2.0;
        let ask = |id| number(&self.query.evaluate(scene.world, id, scene.dt).ok()?);
        let values: Vec<f64> = scene.bots(&self.who).into_iter().filter_map(ask).collect();
        if matches!(self.way, Way::Last) && !values.is_empty() {
            self.samples = 0;
        }
        for value in values {
            self.total = match self.way {
                _ if self.samples == 0 => value,
                Way::Mean | Way::Last => self.total + value,
                Way::Min => self.total.min(value),
                Way::Max => self.total.max(value),
            };
            self.samples += 1;
        }
    }

    /// `None` if the formula never had a value.
    pub(super) fn value(&self) -> Option<f64> {
        let count = if matches!(self.way, Way::Mean | Way::Last) { self.samples as f64 } else { 1.0 };
        (self.samples > 0).then(|| self.total / count)
    }
}

impl std::fmt::Display for Measure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", self.name, self.text)
    }
}

fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Number(number) if number.is_finite() => Some(number.into()),
        Value::Bool(holds) => Some(u8::from(holds).into()),
        _ => None,
    }
}
