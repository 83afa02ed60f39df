//! What a search needs of a check: to try it with other params, and to say what stands in its way.

use std::collections::BTreeSet;

use tropism::Behaviour;

use super::Ready;
use super::expectation::{Rule, Watch};
use crate::debugger::{Inquiry, Question};
use crate::documents::file_stem;
use crate::lab::bots::Who;
use crate::lab::stage::Stage;

/// How a check went with some params.
#[derive(Clone)]
pub(in crate::lab) struct Attempt {
    /// For each expectation, what went wrong.
    pub complaints: Vec<Option<String>>,
    /// Of how its runs ended. If it is the same as another's, the params most likely made no difference.
    pub hash: u64,
}

impl Ready {
    /// As if the files had these values, so the check's own `set` and preset still come first.
    pub(in crate::lab) fn with_params(&self, values: &[(&str, &str, f32)], behaviours: &[Behaviour]) -> Self {
        let (mut ready, preset) = (self.clone(), self.stage.scene().world.preset());
        for &(owner, param, value) in values {
            let name = format!("{}.{param}", file_stem(owner));
            let by_preset =
                |it: &Behaviour| it.path() == owner && preset.and_then(|name| it.preset_value(name, param)).is_some();
            if !behaviours.iter().any(by_preset) && self.settings.iter().all(|(set, _)| set != param && *set != name) {
                super::set_param(&mut ready.stage, &name, value).ok();
                ready.settings.push((name, value));
            }
        }
        ready
    }

    pub(in crate::lab) fn first_stage(&self) -> Stage {
        self.start(self.seeds.first().copied().flatten(), false)
    }

    /// Each with where it is written.
    pub(in crate::lab) fn names(&self) -> impl Iterator<Item = String> {
        self.expectations.iter().map(|it| format!("“{}” ({})", it.name, it.place))
    }

    fn watches(&self) -> impl Iterator<Item = &Watch> {
        self.expectations.iter().filter_map(|it| if let Rule::Watch(watch) = &it.rule { Some(&**watch) } else { None })
    }

    /// The names of the behaviours that its formulas are put to.
    pub(in crate::lab) fn watched(&self) -> BTreeSet<&str> {
        let paths = self.watches().flat_map(|watch| self.stage.scene().behaviours_of(&watch.who).unwrap_or_default());
        paths.map(file_stem).collect()
    }

    /// The one bot that it is about.
    pub(in crate::lab) fn bot(&self) -> Option<u64> {
        self.watches().find_map(|watch| if let Who::Bot(id) = watch.who { Some(id) } else { None })
    }

    /// For an expectation that asks for a state or an action: why not, at the start.
    pub(in crate::lab) fn hindrances(&self, expectation: usize) -> Option<Vec<String>> {
        let Rule::Watch(watch) = &self.expectations[expectation].rule else { return None };
        let formula: String = watch.that.query.text().split_whitespace().collect();
        let between = |start, end| Some(formula.split_once(start)?.1.split_once(end)?.0.to_owned());
        let question = between("state=='", "'").map(Question::State).or(between("since(", ")").map(Question::Action))?;
        let mut stage = self.first_stage();
        stage.step();
        let scene = stage.scene();
        let inquiry = Inquiry::open(scene.world, scene.dt, *scene.bots(&watch.who).first()?, question)?;
        let told =
            inquiry.hindrances().iter().map(|it| match it.formulas.first().map(|it| &it.place).or(it.place.as_ref()) {
                Some(place) => format!("{} ({place})", it.text),
                None => it.text.clone(),
            });
        Some(told.collect())
    }
}
