//! The selected bot's last few seconds, for the plot and the trail.

use std::collections::VecDeque;

use tropism::trace::{Explanation, Outcome};

/// One step of a bot's life.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    /// Game seconds.
    pub time: f64,
    pub position: [f32; 2],
    pub state: Option<String>,
    pub decided: bool,
    pub fired: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeriesKind {
    StateWeight,
    /// The length of a steering term's vector.
    TermStrength,
    /// A number from the `values` or `memory` section.
    Value,
}

/// One named number over time.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub kind: SeriesKind,
    pub name: String,
    /// Game seconds, and the number then.
    pub points: VecDeque<(f64, f32)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    pub moments: VecDeque<Moment>,
    pub series: Vec<Series>,
}

impl History {
    /// How much is kept.
    pub const SECONDS: f64 = 15.0;

    pub(super) fn record(&mut self, time: f64, why: &Explanation) {
        let decision = why.decision.as_ref();
        let fired = why.actions.iter().filter(|action| action.outcome == Outcome::Fired);
        self.moments.push_back(Moment {
            time,
            position: why.position,
            state: why.innermost().and_then(|it| it.state()).map(|state| state.name.clone()),
            decided: decision.is_some_and(|it| it.decided),
            fired: fired.map(|action| action.name.clone()).collect(),
        });
        for state in decision.iter().flat_map(|it| &it.states).filter(|state| !state.only_follows) {
            self.add(SeriesKind::StateWeight, &state.name, time, state.live_weight);
        }
        for term in &why.steering.terms {
            let strength = term.vector.map_or(0.0, |[x, y]| x.hypot(y) * term.share);
            self.add(SeriesKind::TermStrength, &term.formula.name, time, strength);
        }
        let memory = why.memory.iter().filter(|it| it.is_declared).map(|it| (&it.name, &it.value));
        for (name, value) in why.values.iter().map(|it| (&it.name, &it.value)).chain(memory) {
            if let Some(number) = value.number() {
                self.add(SeriesKind::Value, name, time, number);
            }
        }
        let start = time - Self::SECONDS;
        while self.moments.pop_front_if(|moment| moment.time < start).is_some() {}
        for series in &mut self.series {
            while series.points.pop_front_if(|point| point.0 < start).is_some() {}
        }
        self.series.retain(|series| !series.points.is_empty());
    }

    fn add(&mut self, kind: SeriesKind, name: &str, time: f64, number: f32) {
        match self.series.iter_mut().find(|series| series.kind == kind && series.name == name) {
            Some(series) => series.points.push_back((time, number)),
            None => self.series.push(Series { kind, name: name.to_owned(), points: [(time, number)].into() }),
        }
    }

    /// Drops what a step back has undone.
    pub(super) fn forget_from(&mut self, time: f64) {
        while self.moments.pop_back_if(|moment| moment.time >= time).is_some() {}
        for series in &mut self.series {
            while series.points.pop_back_if(|point| point.0 >= time).is_some() {}
        }
    }
}
