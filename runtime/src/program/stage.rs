use std::sync::{Arc, OnceLock};

use super::{CellId, Out};
use crate::graph::{Assumed, Demands, Graph, NodeId, Simplified, Slot};
use crate::tape::Tape;

/// Some formulas that are worked out together, for the bots that need them.
#[derive(Default)]
pub(crate) struct Stage {
    pub subject: Arc<str>,
    pub outputs: Vec<NodeId>,
    pub stores: Vec<(Slot, Out)>,
    /// What must be up to date before it runs.
    pub needs: Vec<Need>,
    pub demands: Demands,
    /// Nodes that are true when the named thing was not finite.
    pub faults: Vec<(NodeId, Arc<str>)>,
    /// Whether something in it may be other than finite without a fault's saying so.
    pub has_unchecked_nodes: bool,
    /// What an explanation wants to see of it.
    pub watched: Vec<NodeId>,
    pub watched_needs: Vec<CellId>,
    /// Quick, careful and traced.
    pub tapes: [OnceLock<Tape>; 3],
}

pub(crate) struct Need {
    pub cell: CellId,
    /// Its one output says which bots need the cell, unless all do.
    pub guard: Option<Tape>,
}

impl Stage {
    /// For bots with nothing muted, where nothing is far away. Its last output is true if something was not finite, and the careful tape must be run.
    #[inline]
    pub fn quick_tape(&self, graph: &Graph, mutes: &[(String, Slot)]) -> &Tape {
        self.tapes[0].get_or_init(|| {
            let assumed = Assumed {
                checks: self.faults.iter().map(|it| it.0).collect(),
                is_finite: !self.has_unchecked_nodes,
                zeros: mutes.iter().map(|it| it.1).collect(),
            };
            let Simplified { graph, outputs, demands } = graph.simplified(&self.outputs, &assumed, &self.demands);
            Tape::cut(&graph, &outputs, &demands)
        })
    }

    /// Its outputs, then its faults.
    pub fn careful_tape(&self, graph: &Graph) -> &Tape {
        let outputs = || Vec::from_iter(self.outputs.iter().copied().chain(self.faults.iter().map(|it| it.0)));
        self.tapes[1].get_or_init(|| Tape::cut(graph, &outputs(), &self.demands))
    }

    /// What is watched, whether or not its branch is taken.
    pub fn traced_tape(&self, graph: &Graph) -> &Tape {
        self.tapes[2].get_or_init(|| Tape::cut(graph, &self.watched, &Demands::default()))
    }
}
