//! A world, with the node and the resource that each of its entities and behaviours stands for.

use godot::prelude::*;
use tropism::World;

use super::library::Key;
use super::roster::NodeName;

pub struct Moment {
    pub(super) world: World,
    pub(super) nodes: Vec<(u64, NodeName)>,
    pub(super) behaviours: Vec<(Key, usize)>,
    pub(super) globals: Vec<(String, Variant)>,
}

impl Moment {
    pub(super) fn blank(seed: u64, globals: Vec<(String, Variant)>) -> Self {
        Self { world: World::new(seed), nodes: Vec::new(), behaviours: Vec::new(), globals }
    }

    /// Games store it, so its keys are a format.
    pub fn to_dictionary(&self) -> VarDictionary {
        let node = |(id, name): &(u64, NodeName)| {
            Some(varray![*id as i64, name.node().filter(|node| node.is_inside_tree())?.get_path().to_string()])
        };
        let behaviours =
            self.behaviours.iter().map(|((path, name), index)| varray![*index as i64, path.as_str(), name.as_str()]);
        // The world itself keeps one that is a node.
        let globals = self.globals.iter().filter(|(_, value)| value.get_type() != VariantType::OBJECT);
        vdict! {
            "globals" => &globals.map(|(name, value)| (name.to_variant(), value.clone())).collect::<VarDictionary>(),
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
        let globals = save.get("globals").and_then(|it| it.try_to::<AnyDictionary>().ok());
        let bytes = save.get("world").filter(|world| world.get_type() == VariantType::PACKED_BYTE_ARRAY);
        let bytes = bytes.and_then(|world| world.try_to::<PackedByteArray>().ok());
        let (Some(bytes), Some(nodes), Some(behaviours)) = (bytes, rows("nodes"), rows("behaviours")) else {
            return Err("this is not what `save` gave; store that with `var_to_bytes` or `store_var`, and not as JSON"
                .to_owned());
        };
        let node = |(id, texts): (usize, Vec<String>)| Some((id as u64, NodeName::Path(texts.first()?.into())));
        let behaviour =
            |(index, texts): (usize, Vec<String>)| Some((<[String; 2]>::try_from(texts).ok()?.into(), index));
        Ok(Self {
            world: World::from_snapshot(bytes.as_slice()).map_err(|error| error.to_string())?,
            globals: globals.iter().flat_map(|it| it.iter_shared()).map(|(name, it)| (name.to_string(), it)).collect(),
            nodes: nodes.into_iter().filter_map(node).collect(),
            behaviours: behaviours.into_iter().filter_map(behaviour).collect(),
        })
    }
}
