//! The behaviours that the world has, the resource that each came from, and what they read between them.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;
use tropism::contract::{InputKind, ValueType};
use tropism::{Attribute, BehaviourId, World};

use crate::output;
use crate::resource::TropismBehaviour;

/// A resource's path, and a name within it.
pub type Key = (String, String);

#[derive(Default)]
pub struct Library {
    entries: BTreeMap<Key, Entry>,
    pub inputs: Inputs,
    /// Where each behaviour's text was when the inputs were listed. The link reloads them without a word.
    listed: Vec<usize>,
    preset: Option<String>,
    is_preset_due: bool,
}

struct Entry {
    id: BehaviourId,
    /// With the revision of it that the world has.
    source: Option<(Gd<TropismBehaviour>, u64)>,
}

#[derive(Default)]
pub struct Inputs {
    pub tags: Vec<(String, StringName)>,
    pub attributes: Vec<(StringName, Attribute, Option<ValueType>)>,
    pub globals: BTreeMap<String, ValueType>,
    /// Rises whenever these are listed again.
    pub version: u64,
}

impl Library {
    /// `None` if the resource has no such behaviour.
    pub fn find(&mut self, world: &mut World, resource: &Gd<TropismBehaviour>, name: &str) -> Option<BehaviourId> {
        let contents = &resource.bind().contents;
        let (name, behaviour) = contents.find(name)?;
        let new = || Entry { id: world.add_behaviour(behaviour), source: None };
        let entry = self.entries.entry((contents.path.clone(), name.clone())).or_insert_with(new);
        let is_current = entry.source.as_ref().is_some_and(|(_, revision)| *revision == contents.revision);
        if !is_current && world.behaviour(entry.id).is_some_and(|old| !old.sources().eq(behaviour.sources())) {
            output::checked(world.reload(entry.id, behaviour));
        }
        entry.source = Some((resource.clone(), contents.revision));
        Some(entry.id)
    }

    pub fn follow_reloads(&mut self, world: &mut World) {
        let changed = |((_, name), entry): (&Key, &Entry)| {
            let (resource, _) =
                entry.source.as_ref().filter(|(it, revision)| it.bind().contents.revision != *revision)?;
            Some((resource.clone(), name.clone()))
        };
        for (resource, name) in Vec::from_iter(self.entries.iter().filter_map(changed)) {
            self.find(world, &resource, &name);
        }
    }

    pub fn choose_preset(&mut self, name: Option<String>) {
        (self.preset, self.is_preset_due) = (name, true);
    }

    /// Call it before each step.
    pub fn update(&mut self, world: &mut World) {
        let texts = |world: &World| {
            Vec::from_iter(world.behaviours().filter_map(|(_, it)| Some(it.sources().next()?.1.as_ptr().addr())))
        };
        let (now, was_asked) = (texts(world), std::mem::take(&mut self.is_preset_due));
        // A preset that no behaviour has yet may come with a later one.
        if world.preset() != self.preset.as_deref() && (was_asked || now != self.listed || world.tick() == 0) {
            world.set_preset(self.preset.as_deref()).err().filter(|_| was_asked).into_iter().for_each(output::warning);
        }
        if now == self.listed {
            return;
        }
        let inputs = Vec::from_iter(world.behaviours().flat_map(|(_, behaviour)| behaviour.contract().inputs));
        let of_kind = |kind| inputs.iter().filter(move |it| it.kind == kind).map(|it| (it.name.clone(), it.value_type));
        let tags = BTreeSet::from_iter(of_kind(InputKind::Tag).map(|(name, _)| name));
        let attributes = BTreeMap::from_iter(of_kind(InputKind::Attribute));
        self.listed = now;
        self.inputs = Inputs {
            tags: tags.into_iter().map(|tag| (tag.clone(), StringName::from(&tag))).collect(),
            attributes: attributes
                .into_iter()
                .map(|(name, kind)| (StringName::from(&name), world.attribute(&name), kind))
                .collect(),
            globals: of_kind(InputKind::Global).filter_map(|(name, kind)| Some((name, kind?))).collect(),
            version: self.inputs.version + 1,
        };
    }

    pub fn names(&self) -> Vec<(Key, usize)> {
        self.entries.iter().map(|(key, entry)| (key.clone(), entry.id.index())).collect()
    }

    /// For a world that has been rolled back. Its bots then find their behaviours again, which reloads any that are newer.
    pub fn adopt(&mut self, world: &mut World, names: &[(Key, usize)]) {
        let entry = |(key, index): &(Key, usize)| {
            Some((key.clone(), Entry { id: world.behaviours().nth(*index)?.0, source: None }))
        };
        self.entries = names.iter().filter_map(entry).collect();
        self.inputs.attributes.iter_mut().for_each(|(name, handle, _)| *handle = world.attribute(&name.to_string()));
    }
}
