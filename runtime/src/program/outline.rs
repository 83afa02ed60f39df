//! What a stage works out, told by names and not by the numbers of one program. Stages of two behaviours that have the same
//! outline can run together.

use super::{Cell, Program, SensePlan, Stage, StageId};
use crate::graph::{Binary, Clock, Column, LoopId, Native, NodeId, Op, Slot, Source};
use crate::hashing::{digest_of, mix, mix_text};
use crate::sorting;

/// In stages with the same key, the entries of each list stand for the same things.
pub(crate) struct Outline {
    pub key: u64,
    pub reads: Vec<Slot>,
    pub clocks: Vec<Clock>,
    pub writes: Vec<Slot>,
}

impl Program {
    /// `None` for a stage that must run apart. It may ask the game a question, or its step has more to do with it than to keep
    /// what it stores.
    #[inline]
    pub fn outline(&self, stage: StageId) -> Option<&Outline> {
        self.outlines.get_or_init(|| Outliner::new(self).outlines())[stage].as_ref()
    }
}

struct Outliner<'p> {
    program: &'p Program,
    /// For each node.
    digests: Vec<u64>,
}

impl<'p> Outliner<'p> {
    fn new(program: &'p Program) -> Self {
        let mut outliner = Self { program, digests: Vec::with_capacity(program.graph.len()) };
        program.graph.ids().for_each(|id| outliner.digests.push(outliner.digest(id)));
        outliner
    }

    fn outlines(&self) -> Vec<Option<Outline>> {
        let program = self.program;
        let mut outlines = Vec::from_iter(program.stages.iter().map(|_| None));
        let cells = program.cells.iter().filter_map(|cell| match cell {
            Cell::Value(stage) => Some((*stage, None)),
            Cell::Sense(plan) if plan.hold.is_none() => Some((plan.stage, Some(plan))),
            _ => None,
        });
        let others =
            program.moves.iter().map(|it| it.stage).chain(program.action_groups.iter().filter_map(|it| it.luck));
        for (stage, sense) in cells.chain(others.map(|stage| (stage, None))) {
            outlines[stage] = self.outline(&program.stages[stage], sense);
        }
        outlines
    }

    fn outline(&self, stage: &Stage, sense: Option<&SensePlan>) -> Option<Outline> {
        let (graph, layout) = (&self.program.graph, &self.program.layout);
        let roots = Vec::from_iter(stage.outputs.iter().copied().chain(stage.faults.iter().map(|it| it.0)));
        let (mut reads, mut clocks) = (Vec::new(), Vec::new());
        for id in graph.reachable(&roots) {
            match graph[id].op {
                Op::Load(slot) => reads.push(slot),
                Op::LoadFrom(first, end) => reads.extend(first..end),
                Op::Since(clock) => clocks.push(clock),
                Op::Call(native) if native.is_question() => return None,
                _ => {}
            }
        }
        for (places, names) in [(&mut reads, &layout.slots), (&mut clocks, &layout.clocks)] {
            sorting::sort_by(places, |&a, &b| names[a as usize].cmp(&names[b as usize]));
            places.dedup();
        }
        let mut key = self.mixed(mix_text(0, &stage.subject), &stage.outputs);
        for (fault, blamed) in &stage.faults {
            key = key.wrapping_add(mix_text(self.digests[fault.index()], blamed));
        }
        key = stage.stores.iter().fold(key, |key, &(_, out)| mix(key, out as u64));
        let mut writes = Vec::from_iter(stage.stores.iter().map(|it| it.0));
        if let Some(plan) = sense {
            key = mix(mix(key, plan.keep as u64), plan.width as u64);
            writes.extend((plan.slot..).take(plan.keep * plan.width));
        }
        Some(Outline { key, reads, clocks, writes })
    }

    fn digest(&self, id: NodeId) -> u64 {
        let (program, node) = (self.program, &self.program.graph[id]);
        let slot_name = |hash, slot: Slot| mix_text(hash, &program.layout.slots[slot as usize]);
        let own = match node.op {
            Op::Load(slot) => slot_name(1, slot),
            Op::LoadFrom(first, end) => (first..end).fold(2, slot_name),
            Op::Since(clock) => mix_text(3, &program.layout.clocks[clock as usize]),
            Op::Attribute(Column(column)) if column >= Column::BUILT_IN => {
                let (name, channel) = &program.attributes[(column - Column::BUILT_IN) as usize];
                mix(mix_text(4, name), *channel as u64)
            }
            Op::Curve(index) => {
                let points = program.graph.curves[index as usize].iter().flat_map(|it| [it.from, it.to]);
                points.flatten().fold(5, |hash, number| mix(hash, number.to_bits().into()))
            }
            Op::Item(over) => self.of_loop(6, over),
            Op::Fold(fold, over) => mix(self.of_loop(7, over), fold as u64),
            Op::Emit(_) => mix(8, node.varies.into()),
            Op::Call(Native::HasTag(set)) => self.of_tags(9, set),
            Op::Call(Native::Bounce(Some(set))) => self.of_tags(10, set),
            // Conditions are multiplied in the order that they were first written in, which is no part of their meaning.
            Op::Binary(Binary::Multiply) => {
                return mix(11, node.args.iter().fold(0, |sum, arg| self.digests[arg.index()].wrapping_add(sum)));
            }
            op => digest_of(op),
        };
        self.mixed(own, &node.args)
    }

    fn of_loop(&self, hash: u64, over: LoopId) -> u64 {
        let over = &self.program.graph[over];
        let source = match over.source {
            Source::Near(set) => self.of_tags(1, set),
            Source::Nearest { set, is_filtered } => self.of_tags(2 + u64::from(is_filtered), set),
            other => digest_of(other),
        };
        self.mixed(mix(mix(hash, source), over.depth.into()), &over.args)
    }

    fn of_tags(&self, hash: u64, set: u32) -> u64 {
        self.program.tag_sets[set as usize].iter().fold(hash, |hash, tag| mix_text(hash, tag))
    }

    fn mixed(&self, hash: u64, nodes: &[NodeId]) -> u64 {
        nodes.iter().fold(mix(0, hash), |hash, id| mix(hash, self.digests[id.index()]))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn personalities_and_users_of_one_part_have_the_same_keys_where_they_do_the_same() {
        let keys = |speed: u32, before: &str, chase: &str| {
            let text = format!(
                r#"Behaviour(
                    senses: {{ {before} "threat": Nearest(tag: "wolf") }},
                    states: {{
                        "run": (is: "tropism:flee_when_hurt"),
                        "chase": (steering: {{ "in": {chase} }}),
                    }},
                    motion: Heading(speed: {speed}),
                )"#
            );
            let behaviour = crate::Behaviour::parse("bot.ron", &text).unwrap_or_else(|problems| panic!("{problems}"));
            let program = behaviour.program();
            let sense = program.senses.iter().find(|sense| sense.name == "threat").map(|sense| sense.stage);
            [sense.unwrap(), program.moves[1].stage, program.moves[2].stage]
                .map(|stage| program.outline(stage).map(|it| it.key))
        };
        let plain = keys(100, "", r#"Seek(target: "threat")"#);
        let are_shared =
            |others: [Option<u64>; 3]| [0, 1, 2].map(|stage| others[stage].is_some() && others[stage] == plain[stage]);
        assert_eq!(are_shared(keys(100, r#""food": Nearest(tag: "food"),"#, r#"Seek(target: "threat")"#)), [true; 3]);
        assert_eq!(are_shared(keys(100, "", r#"Pursue(target: "threat")"#)), [true, true, false]);
        assert_eq!(are_shared(keys(101, "", r#"Seek(target: "threat")"#)), [true, false, false]);
        assert_eq!(keys(100, "", r#"Seek(target: "threat", when: "line_of_sight(self, threat)")"#)[2], None);
    }
}
