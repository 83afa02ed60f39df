use tropism_text::Span;

use super::Reader;
use crate::Value;
use crate::graph::{Column, NodeId};
use crate::program::{BranchView, Cell, SensePlan, SenseView, Typed, Until};
use crate::trace::{Candidate, Found, Label, Sample, Sense};

fn labels(labels: &[(String, Span)]) -> Vec<Label> {
    let label = |(name, span): &(String, Span)| {
        let text = span.text().to_owned();
        Label { name: if name.is_empty() { text.clone() } else { name.clone() }, text, place: span.place() }
    };
    labels.iter().map(label).collect()
}

impl Reader<'_> {
    pub(super) fn sense(&self, view: &SenseView) -> Sense {
        let plan = view
            .cell
            .and_then(|cell| if let Cell::Sense(plan) = &self.program.cells[cell] { Some(plan) } else { None });
        let hold = plan.and_then(|plan| plan.hold.as_ref());
        let mut candidates: Vec<Candidate> =
            view.branches.iter().flat_map(|branch| self.candidates(view, branch)).collect();
        let held: Vec<Found> = match plan {
            Some(plan) => self.kept(view, plan),
            None => candidates
                .iter()
                .filter(|candidate| candidate.is_chosen)
                .map(|candidate| candidate.found.clone())
                .collect(),
        };
        if plan.is_some() {
            for candidate in &mut candidates {
                candidate.is_chosen &= held.iter().any(|held| held.value == candidate.found.value);
            }
        }
        let rows = view.samples.iter().flat_map(|&emit| self.emitted(view, emit));
        Sense {
            name: view.name.clone(),
            place: view.span.place(),
            is_active: view.cell.is_none_or(|cell| self.was_read[cell]),
            picks: plan.is_some(),
            range: self.value(view.stage, &view.range).number(),
            cone: self.value(view.stage, &view.cone).number(),
            looking: self.shared.entities.pair(Column::FACING, self.row),
            needs_sight: view.needs_sight,
            held,
            chosen_at: hold.and_then(|hold| self.tick_of(hold.chosen)),
            next_in: hold.and_then(|hold| {
                if let Until::Timer(timer) = &hold.until { self.time_until(timer.deadline) } else { None }
            }),
            clauses: labels(&view.clauses),
            terms: labels(&view.terms),
            candidates,
            samples: rows.map(|row| Sample { position: [row[0], row[1]], score: row[2] }).collect(),
        }
    }

    fn emitted(&self, view: &SenseView, emit: NodeId) -> &[Vec<f32>] {
        self.trace(view.stage).and_then(|trace| trace.emitted.get(&emit)).map_or(&[], |rows| rows)
    }

    fn candidates(&self, view: &SenseView, branch: &BranchView) -> Vec<Candidate> {
        let nodes = &self.program.graph[branch.emit].args[1..];
        let candidate = |row: &Vec<f32>| {
            let number = |node: NodeId| nodes.binary_search(&node).map_or(0.0, |index| row[index]);
            let passed: Vec<bool> = branch.passed.iter().map(|&node| number(node) != 0.0).collect();
            let numbers: Vec<f32> = branch.item.nodes().into_iter().map(number).collect();
            Candidate {
                found: self.found(view, &branch.item, &numbers),
                is_chosen: !passed.contains(&false),
                passed,
                terms: branch.terms.iter().map(|term| self.decode(term, number).number()).collect(),
            }
        };
        self.emitted(view, branch.emit).iter().map(candidate).collect()
    }

    fn kept(&self, view: &SenseView, plan: &SensePlan) -> Vec<Found> {
        let records = self.after.slots[plan.slot as usize..].chunks(plan.width).take(plan.keep);
        records
            .map(|record| self.found(view, &view.record, record))
            .filter(|found| found.value != Value::Nothing)
            .collect()
    }

    /// `numbers` are in the order of [`Typed::nodes`].
    fn found(&self, view: &SenseView, shape: &Typed, numbers: &[f32]) -> Found {
        let value = self.shared.decode(self.program, shape.kind, numbers);
        let (mut details, mut score, mut first) = (Vec::new(), None, 1 + shape.parts.len());
        for (name, detail) in &shape.details {
            let value = self.shared.decode(self.program, detail.kind, &numbers[first..]);
            first += detail.nodes().len();
            if name == "score" {
                score = value.number();
            } else {
                details.push((name.clone(), value));
            }
        }
        let entities = &self.shared.entities;
        let position = match value {
            Value::Entity(id) => entities.find(id).map(|row| entities.position(row).to_array()),
            Value::Vector(point) if !view.is_direction => Some(point),
            _ => None,
        };
        Found { value, position, score, details }
    }
}
