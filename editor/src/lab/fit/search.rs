//! The search for a small change that meets every goal.
//!
//! A check only passes or fails, so there is no slope to follow. Each round takes a goal that fails, finds for each knob
//! the nearest value that meets it, and makes the move that leaves the least failing. When none helps, the goals that
//! fail count for more from then on, which lets the search out of a corner.

use std::cmp::Reverse;

use super::knobs::Knob;
use crate::platform::Crew;

/// How far to look along a knob, in its spans. The end of its range comes last.
const RUNGS: [f32; 8] = [0.03, 0.08, 0.16, 0.3, 0.5, 0.8, 1.5, 4.0];
/// A goal that has come to count for this much is taken to conflict with others.
const MOST_WEIGHT: u32 = 9;
/// Changes of many knobs at once that are tried, for a goal that no one knob meets.
const LEAPS: u64 = 96;

type Values = Vec<f32>;
/// Whether a goal is met, and a hash of how its run ended. `None` once the search is stopped.
pub(super) type Judge<'a> = dyn Fn(usize, &[f32]) -> Option<(bool, u64)> + Sync + 'a;

pub(super) enum Finding {
    Found(Values),
    /// Nothing that was tried meets this goal, even alone.
    Hopeless(usize),
    /// Each of these can be met, but they were never met together.
    Conflict(Vec<usize>),
}

/// Its methods give `None` once it is stopped.
#[derive(Clone)]
pub(super) struct Search<'a> {
    pub knobs: &'a [Knob],
    /// The indices of those that may turn.
    pub free: Vec<usize>,
    pub goals: Vec<usize>,
    pub judge: &'a Judge<'a>,
    pub crew: &'a Crew,
}

fn with(values: &[f32], knob: usize, value: f32) -> Values {
    let mut values = values.to_vec();
    values[knob] = value;
    values
}

impl Search<'_> {
    pub fn run(&self) -> Option<Finding> {
        Some(match self.solve(self.start(), usize::MAX)? {
            Finding::Found(values) => Finding::Found(self.improve(values)?),
            Finding::Conflict(goals) => Finding::Conflict(self.core_of(goals)?),
            hopeless => hopeless,
        })
    }

    fn start(&self) -> Values {
        self.knobs.iter().map(|knob| knob.from).collect()
    }

    fn cost(&self, values: &[f32]) -> f32 {
        self.knobs.iter().zip(values).map(|(knob, &value)| knob.cost(value)).sum()
    }

    fn meets(&self, goal: usize, values: &[f32]) -> Option<bool> {
        Some((self.judge)(goal, values)?.0)
    }

    /// By their places in `goals`.
    fn failing(&self, values: &[f32]) -> Option<Vec<usize>> {
        let met = self.crew.map(&self.goals, |&goal| self.meets(goal, values))?;
        Some((0..met.len()).filter(|&at| !met[at]).collect())
    }

    fn solve(&self, mut values: Values, most_rounds: usize) -> Option<Finding> {
        let (mut weights, mut visited) = (vec![1; self.goals.len()], vec![values.clone()]);
        for round in 0.. {
            let failing = self.failing(&values)?;
            let Some(&target) = failing.iter().max_by_key(|&&at| (weights[at], Reverse(at))) else {
                return Some(Finding::Found(values));
            };
            if weights[target] > MOST_WEIGHT || round >= most_rounds {
                break;
            }
            let mut mends = self.mends(self.goals[target], &values)?;
            if mends.is_empty() && values != self.start() {
                let is_met = self.meets(self.goals[target], &self.start())?;
                mends = if is_met { vec![self.start()] } else { self.mends(self.goals[target], &self.start())? };
            }
            if mends.is_empty() {
                return Some(Finding::Hopeless(self.goals[target]));
            }
            mends.retain(|mend| !visited.contains(mend));
            let now: u32 = failing.iter().map(|&at| weights[at]).sum();
            let scores = self.crew.map(&mends, |mend| self.score(mend, &weights, now))?;
            let best = scores.into_iter().zip(mends).min_by_key(|(score, mend)| (*score, self.cost(mend).to_bits()));
            if best.as_ref().is_none_or(|(score, _)| *score >= now) {
                // The others wait their turn, so that one hard goal does not hide them.
                failing.iter().for_each(|&at| weights[at] += 1);
            }
            if let Some((_, mend)) = best.filter(|(score, _)| *score <= now) {
                visited.push(mend.clone());
                values = mend;
            }
        }
        let mut heavy = Vec::from_iter(0..weights.len());
        heavy.sort_by_key(|&at| Reverse(weights[at]));
        Some(Finding::Conflict(heavy.into_iter().map(|at| self.goals[at]).collect()))
    }

    /// The weight of the goals that fail. It stops counting above `most`.
    fn score(&self, values: &[f32], weights: &[u32], most: u32) -> Option<u32> {
        let (mut order, mut score) = (Vec::from_iter(0..weights.len()), 0);
        order.sort_by_key(|&at| Reverse(weights[at]));
        for at in order {
            if score <= most && !self.meets(self.goals[at], values)? {
                score += weights[at];
            }
        }
        Some(score)
    }

    /// Changes that meet one goal.
    fn mends(&self, goal: usize, values: &[f32]) -> Option<Vec<Values>> {
        let ways = Vec::from_iter(self.free.iter().flat_map(|&knob| [(knob, 0), (knob, 1)]));
        let mends = self.crew.map(&ways, |&(knob, end)| self.along(goal, values, knob, end))?.concat();
        if !mends.is_empty() {
            return Some(mends);
        }
        let leaps = Vec::from_iter((0..LEAPS).map(|seed| self.leap(values, seed)));
        let met = self.crew.map(&leaps, |leap| self.meets(goal, leap))?;
        let landed = Vec::from_iter(leaps.into_iter().zip(met).filter(|it| it.1).map(|it| it.0).take(2));
        self.crew.map(&landed, |leap| self.draw_back(leap.clone(), values, &|tried| self.meets(goal, tried)))
    }

    /// Toward one end of a knob's range: the nearest value that meets the goal, and a few beyond it.
    fn along(&self, goal: usize, values: &[f32], index: usize, end: usize) -> Option<Vec<Values>> {
        let (knob, from) = (&self.knobs[index], values[index]);
        let (bound, at) = (knob.range[end], |value| with(values, index, value));
        if bound == from || (self.judge)(goal, &at(bound))? == (self.judge)(goal, values)? {
            return Some(Vec::new());
        }
        let steps = RUNGS.iter().filter(|_| !knob.is_switch);
        let mut rungs: Values = steps.map(|rung| knob.tidy(from + rung * knob.span.copysign(bound - from))).collect();
        rungs.push(bound);
        rungs.dedup();
        for (place, &rung) in rungs.iter().enumerate() {
            if self.meets(goal, &at(rung))? {
                let fails = place.checked_sub(1).map_or(from, |before| rungs[before]);
                let nearest = narrow(knob, fails, rung, 3, &|value| self.meets(goal, &at(value)))?;
                let mut found = Vec::from_iter([nearest].into_iter().chain(rungs[place..].iter().copied().take(2)));
                found.dedup();
                return Some(found.into_iter().map(at).collect());
            }
        }
        Some(Vec::new())
    }

    fn leap(&self, values: &[f32], seed: u64) -> Values {
        let (mut random, mut values) = (fastrand::Rng::with_seed(seed), values.to_vec());
        for &index in &self.free {
            let (knob, share) = (&self.knobs[index], if random.bool() { random.f32() } else { 1.0 });
            let Some(&bound) = knob.range.get(random.usize(..3)) else { continue };
            values[index] =
                if knob.is_switch { bound } else { knob.tidy(values[index] + (bound - values[index]) * share) };
        }
        values
    }

    /// Takes each knob back to `home`, or as near to it as still `works`.
    fn draw_back(&self, mut values: Values, home: &[f32], works: &dyn Fn(&[f32]) -> Option<bool>) -> Option<Values> {
        let mut turned = Vec::from_iter((0..values.len()).filter(|&index| values[index] != home[index]));
        turned.sort_by_key(|&index| Reverse(self.knobs[index].cost(values[index]).to_bits()));
        for &index in &turned {
            if works(&with(&values, index, home[index]))? {
                values[index] = home[index];
            }
        }
        for index in turned {
            let works_at = |value| works(&with(&values, index, value));
            values[index] = narrow(&self.knobs[index], home[index], values[index], 16, &works_at)?;
        }
        Some(values)
    }

    /// Makes a change that meets every goal smaller, and tries to do without each of its knobs.
    fn improve(&self, values: Values) -> Option<Values> {
        const ROUNDS: usize = 3;
        let (start, works) = (self.start(), |tried: &[f32]| Some(self.failing(tried)?.is_empty()));
        let mut best = self.draw_back(values, &start, &works)?;
        let turned = Vec::from_iter((0..best.len()).filter(|&index| best[index] != start[index]));
        for index in turned {
            let others = Self { free: self.free.iter().copied().filter(|&it| it != index).collect(), ..self.clone() };
            if best[index] != start[index]
                && let Finding::Found(other) = others.solve(with(&best, index, start[index]), ROUNDS)?
                && let other = self.draw_back(other, &start, &works)?
                && self.cost(&other) < self.cost(&best)
            {
                best = other;
            }
        }
        Some(best)
    }

    /// The fewest of the goals that gave most trouble that cannot be met even by themselves.
    fn core_of(&self, goals: Vec<usize>) -> Option<Vec<usize>> {
        let conflicts = |goals: &[usize]| {
            let found = Self { goals: goals.to_vec(), ..self.clone() }.solve(self.start(), usize::MAX)?;
            Some(!matches!(found, Finding::Found(_)))
        };
        let mut count = 2;
        while count < goals.len() && !conflicts(&goals[..count])? {
            count *= 2;
        }
        let mut core = goals[..count.min(goals.len())].to_vec();
        for at in (0..core.len()).rev() {
            let rest = [&core[..at], &core[at + 1..]].concat();
            if rest.len() > 1 && conflicts(&rest)? {
                core = rest;
            }
        }
        core.sort_unstable();
        Some(core)
    }
}

/// Halves the way between a value that fails and one that passes.
fn narrow(
    knob: &Knob,
    mut fails: f32,
    mut passes: f32,
    times: usize,
    works: &dyn Fn(f32) -> Option<bool>,
) -> Option<f32> {
    for _ in 0..times {
        let middle = knob.tidy(fails.midpoint(passes));
        if knob.is_switch || middle == fails || middle == passes {
            break;
        }
        *(if works(middle)? { &mut passes } else { &mut fails }) = middle;
    }
    Some(passes)
}
