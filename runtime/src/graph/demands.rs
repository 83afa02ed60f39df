//! Where the result of a search or a ray matters. It is kept beside the graph, so that equal work stays one node.

use rustc_hash::FxHashMap;

use super::{Binary, Graph, NodeId, ONE, Op};

/// Both must hold: that the branch is taken, and that the items of the open loops count.
pub(crate) type Condition = [NodeId; 2];

pub(crate) const ALWAYS: Condition = [ONE; 2];

/// Past this many, testing the conditions would cost more than it saves.
const MAX_CONDITIONS: usize = 8;
const MAX_FACTORS: usize = 64;

/// For each costly node, the conditions under which it was written.
#[derive(Clone, Default)]
pub(crate) struct Demands(FxHashMap<NodeId, Vec<Condition>>);

impl Demands {
    pub fn add(&mut self, node: NodeId, condition: Condition) {
        let known = self.0.entry(node).or_default();
        if condition == ALWAYS || known.len() == MAX_CONDITIONS && !known.contains(&condition) {
            *known = vec![ALWAYS];
        } else if !known.contains(&condition) && known[..] != [ALWAYS] {
            known.push(condition);
        }
    }

    /// It matters wherever any of these holds.
    pub fn of(&self, node: NodeId) -> &[Condition] {
        self.0.get(&node).map_or(&[ALWAYS], Vec::as_slice)
    }
}

impl Graph {
    /// Whether one condition is among the first pieces of another.
    pub fn has_factor(&self, condition: NodeId, factor: NodeId) -> bool {
        fn search(graph: &Graph, id: NodeId, factor: NodeId, left: &mut usize) -> bool {
            *left = left.saturating_sub(1);
            let is_product = *left > 0 && id > factor && graph[id].op == Op::Binary(Binary::Multiply);
            id == factor || is_product && graph[id].args.iter().any(|&arg| search(graph, arg, factor, left))
        }
        factor != ONE && search(self, condition, factor, &mut { MAX_FACTORS })
    }

    /// The largest pieces of some conditions that can be used. They all hold wherever the conditions do.
    pub fn factors(&self, conditions: &[NodeId], can_use: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let (mut found, mut pending) = (Vec::new(), conditions.to_vec());
        for _ in 0..MAX_FACTORS {
            match pending.pop() {
                None => break,
                Some(id) if id == ONE || found.contains(&id) => {}
                Some(id) if can_use(id) => found.push(id),
                Some(id) if self[id].op == Op::Binary(Binary::Multiply) => pending.extend(self[id].args.iter().rev()),
                Some(_) => {}
            }
        }
        found
    }
}
