use std::ops::{Deref, DerefMut};

use super::{NodeId, ZERO};

const FEW: usize = 5;

/// A list of nodes that is nearly always short. Compiling makes tens of thousands, so a short one is not allocated.
#[derive(Clone, Debug)]
pub(crate) enum Nodes {
    Few(u8, [NodeId; FEW]),
    Many(Box<[NodeId]>),
}

impl Deref for Nodes {
    type Target = [NodeId];

    #[inline]
    fn deref(&self) -> &[NodeId] {
        match self {
            Self::Few(count, nodes) => &nodes[..usize::from(*count)],
            Self::Many(nodes) => nodes,
        }
    }
}

impl DerefMut for Nodes {
    fn deref_mut(&mut self) -> &mut [NodeId] {
        match self {
            Self::Few(count, nodes) => &mut nodes[..usize::from(*count)],
            Self::Many(nodes) => nodes,
        }
    }
}

impl From<&[NodeId]> for Nodes {
    fn from(nodes: &[NodeId]) -> Self {
        if nodes.len() > FEW {
            return Self::Many(nodes.into());
        }
        Self::Few(nodes.len() as u8, std::array::from_fn(|place| nodes.get(place).copied().unwrap_or(ZERO)))
    }
}

impl FromIterator<NodeId> for Nodes {
    fn from_iter<I: IntoIterator<Item = NodeId>>(nodes: I) -> Self {
        #[inline(never)]
        fn gather(nodes: &mut dyn Iterator<Item = NodeId>) -> Nodes {
            let mut few = [ZERO; FEW];
            let count = few.iter_mut().zip(&mut *nodes).map(|(place, node)| *place = node).count();
            match nodes.next() {
                Some(next) => Nodes::Many(few.into_iter().chain([next]).chain(nodes).collect()),
                None => Nodes::Few(count as u8, few),
            }
        }
        gather(&mut nodes.into_iter().fuse())
    }
}

impl<'a> IntoIterator for &'a Nodes {
    type Item = &'a NodeId;
    type IntoIter = std::slice::Iter<'a, NodeId>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
