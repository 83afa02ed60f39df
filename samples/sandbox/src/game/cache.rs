use glam::Vec2;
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
            let mut largest_radius = 0.0;
            let measured = bodies.iter().inspect(|body| largest_radius = greater(largest_radius, body.radius));
            let positions: Vec<Vec2> = measured.map(|body| body.position).collect();
            // About two bodies to a cell.
            let cell_size = (2.0 * (max - min).element_product() / (bodies.len() + 1) as f32).sqrt();
            *index = KindIndex { grid: Grid::new(&setup.edge, cell_size, &positions), largest_radius, revision };
        }
    }
}
