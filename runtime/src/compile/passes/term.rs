use crate::compile::lists::Branch;
use crate::graph::{NodeId, Pair};
use crate::program::{TermView, Typed};

pub(super) struct LoweredTerm {
    /// What it adds: zero if it gives nothing or is muted.
    pub vector: Pair,
    /// Whether it adds anything.
    pub counts: NodeId,
    /// Its vector for each thing sensed, before `weight`.
    pub items: Vec<Branch>,
    pub weight: NodeId,
    /// Before its weight.
    pub pull: Pair,
    /// How far along its vector a game could send the bot, if it leads somewhere but has no one goal.
    pub onward: Typed,
    /// Its `share` is for the way of combining to fill in.
    pub view: TermView,
}
