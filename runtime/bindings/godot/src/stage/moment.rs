//! A world, with the node and the resource that each of its entities and behaviours stands for.

use godot::prelude::*;
use tropism::World;

use super::library::Key;
use super::roster::NodeName;

pub struct Moment {
    pub(super) world: World,
    pub(super) nodes: Vec<(u64, NodeName)>,
    pub(super) behaviours: Vec<(Key, usize)>,
}

impl Moment {
    pub(super) fn blank(seed: u64) -> Self {
        Self { world: World::new(seed), nodes: Vec::new(), behaviours: Vec::new() }
    }

    /// Games store it, so its keys are a format.
    pub fn to_dictionary(&self) -> VarDictionary {
        let node = |(id, name): &(u64, NodeName)| {
            Some(varray![*id as i64, name.node().filter(|node| node.is_inside_tree())?.get_path().to_string()])
        };
        let behaviours =
            self.behaviours.iter().map(|((path, name), index)| varray![*index as i64, path.as_str(), name.as_str()]);
        vdict! {
            "world" => &PackedByteArray::from(self.world.snapshot()),
            "nodes" => &self.nodes.iter().filter_map(node).map(|it| it.to_variant()).collect::<VarArray>(),
            "behaviours" => &behaviours.map(|it| it.to_variant()).collect::<VarArray>(),
        }
    }

    pub fn from_dictionary(save: &AnyDictionary) -> Result<Self, String> {
        let rows = |key: &str| -> Option<Vec<(usize, Vec<String>)>> {
            let row = |row: Variant| {
                let row = row.try_to::<AnyArray>().ok()?;
                let number = row.get(0)?.try_to_relaxed::<i64>().ok()?.try_into().ok()?;
                Some((number, row.iter_shared().skip(1).map(|it| it.to_string()).collect()))
            };
            save.get(key)?.try_to::<AnyArray>().ok()?.iter_shared().map(row).collect()
        };
        let bytes = save.get("world").and_then(|world| world.try_to::<PackedByteArray>().ok());
        let (Some(bytes), Some(nodes), Some(behaviours)) = (bytes, rows("nodes"), rows("behaviours")) else {
            return Err("this is not what `save` gave; store that with `var_to_bytes` or `store_var`, and not as JSON"
                .to_owned());
        };
        let node = |(id, texts): (usize, Vec<String>)| Some((id as u64, NodeName::Path(texts.first()?.into())));
        let behaviour =
            |(index, texts): (usize, Vec<String>)| Some((<[String; 2]>::try_from(texts).ok()?.into(), index));
        Ok(Self {
            world: World::from_snapshot(bytes.as_slice()).map_err(|error| error.to_string())?,
            nodes: nodes.into_iter().filter_map(node).collect(),
            behaviours: behaviours.into_iter().filter_map(behaviour).collect(),
        })
    }
}
