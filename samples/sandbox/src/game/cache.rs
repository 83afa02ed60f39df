use tropism::{Attribute, World};

use super::State;
use crate::format::{AttributeId, Setup};
use crate::space::{Grid, greater};

/// What can be worked out again from the state, and so is not saved.
#[derive(Clone)]
pub struct Cache {
    attributes: Vec<Attribute>,
    pub route: Attribute,
    pub owner: Attribute,
    /// Only its room is kept from tick to tick.
    pub solids: Grid,
    indexes: Vec<KindIndex>,
}

/// Where the bodies of one kind are.
#[derive(Clone, Default)]
pub struct KindIndex {
    pub grid: Grid,
    pub largest_radius: f32,
    revision: Option<u64>,
}

impl Cache {
    pub fn new(setup: &Setup, world: &mut World) -> Self {
        Self {
            attributes: setup.attributes.iter().map(|name| world.attribute(name)).collect(),
            route: world.attribute("route"),
            owner: world.attribute("owner"),
            solids: Grid::default(),
            indexes: vec![KindIndex::default(); setup.kinds.len()],
        }
    }

    pub fn attribute(&self, id: AttributeId) -> Attribute {
        self.attributes[id.index()]
    }

    pub fn index(&self, kind: usize) -> &KindIndex {
        &self.indexes[kind]
    }

    /// Runs at one fixed point in each tick, so a restored game finds what the original did.
    pub fn index_bodies(&mut self, setup: &Setup, state: &State) {
        let (min, max) = setup.edge.extent();
        for (kind, index) in self.indexes.iter_mut().enumerate() {
            let revision = state.bodies.still_revision(kind);
            if revision.is_some() && revision == index.revision {
                continue;
            }
            let bodies = state.bodies.of(kind);
            index.largest_radius = bodies.iter().map(|body| body.radius).fold(0.0, greater);
            index.revision = revision;
            // About two bodies to a cell.
            let cell_size = (2.0 * (max - min).element_product() / (bodies.len() + 1) as f32).sqrt();
            index.grid.fill(&setup.edge, cell_size, bodies.iter().map(|body| body.position));
        }
    }
}
