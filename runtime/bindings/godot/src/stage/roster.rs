//! The nodes that bots can sense: bots' bodies, the members of the groups that behaviours name, and whatever is pointed at.

use std::collections::{BTreeMap, HashMap};

use godot::prelude::*;
use tropism::{Spawn, Value, World};

use super::library::Inputs;
use crate::body::Body;
use crate::{output, values};

#[derive(Default)]
pub struct Roster {
    /// Ids count up in the order in which nodes are met, as luck goes by id and must be the same in each run.
    members: BTreeMap<u64, Member>,
    ids: HashMap<InstanceId, u64>,
    last_id: u64,
}

pub struct Member {
    pub node: Gd<Node>,
    pub body: Body,
    pub position: Vector2,
    pub height: f32,
    /// The point of it that is at `position`.
    centre: Vector2,
    /// What its bot last moved it by.
    pub driven: Option<Vector2>,
    /// For a bot with no shape.
    pub stock_radius: f32,
    /// Places in the inputs' tags: as they were written, and as they are found in this tick.
    tags: [Vec<usize>; 2],
    /// `None` until it has been looked over for these inputs.
    version: Option<u64>,
    /// The inputs' attributes that it has, each as it was last written.
    attributes: Vec<(usize, Option<Value>)>,
    /// The names `team` and `radius`, each if it has that property.
    basics: [Option<StringName>; 2],
    /// Its team and radius, as they were last written.
    written: (u16, f32),
}

/// A node, in this run or in a saved game.
#[derive(Clone)]
pub enum NodeName {
    Instance(InstanceId),
    Path(NodePath),
}

impl NodeName {
    pub fn node(&self) -> Option<Gd<Node>> {
        match self {
            Self::Instance(id) => Gd::try_from_instance_id(*id).ok(),
            Self::Path(path) => super::tree()?.get_root()?.get_node_or_null(path),
        }
    }
}

/// A node that is disabled has left the game, as it has left physics. One that is only paused has not.
fn is_in_play(node: &Gd<Node>, is_paused: bool) -> bool {
    node.is_instance_valid()
        && node.is_inside_tree()
        && !node.is_queued_for_deletion()
        && (is_paused || node.can_process())
}

impl Roster {
    pub fn member(&self, id: u64) -> Option<&Member> {
        self.members.get(&id)
    }

    pub fn member_mut(&mut self, id: u64) -> Option<&mut Member> {
        self.members.get_mut(&id)
    }

    pub fn members(&self) -> impl Iterator<Item = (u64, &Member)> {
        self.members.iter().map(|(&id, member)| (id, member))
    }

    pub fn node(&self, id: u64) -> Option<Gd<Node>> {
        self.member(id).map(|member| &member.node).filter(|node| node.is_instance_valid()).cloned()
    }

    pub fn id_of(&self, node: &Gd<Node>) -> Option<u64> {
        self.ids.get(&node.instance_id()).copied()
    }

    /// `None` for a node that is not in play, or is neither 2D nor 3D.
    pub fn track(&mut self, world: &mut World, node: Gd<Node>) -> Option<u64> {
        if let Some(id) = self.id_of(&node) {
            return Some(id);
        }
        let (id, member) = (self.last_id + 1, Member::new(node, false)?);
        let spawn = Spawn {
            position: member.position.to_array(),
            heading: member.body.facing().to_array(),
            ..Spawn::default()
        };
        world.spawn(id, spawn).ok()?;
        self.add(id, member);
        Some(id)
    }

    fn add(&mut self, id: u64, member: Member) {
        self.last_id = self.last_id.max(id);
        self.ids.insert(member.node.instance_id(), id);
        self.members.insert(id, member);
    }

    pub fn drop_the_gone(&mut self, world: &mut World, is_paused: bool) {
        for (id, member) in self.members.extract_if(.., |_, member| !is_in_play(&member.node, is_paused)) {
            self.ids.remove(&member.node.instance_id_unchecked());
            output::checked(world.despawn(id));
        }
    }

    /// Tells the world what has changed.
    pub fn write(&mut self, world: &mut World, tree: &Gd<SceneTree>, inputs: &Inputs, dt: f32) {
        for (place, (_, group)) in inputs.tags.iter().enumerate() {
            for node in tree.get_nodes_in_group(group).iter_shared() {
                let member = self.track(world, node).and_then(|id| self.members.get_mut(&id));
                member.into_iter().for_each(|member| member.tags[1].push(place));
            }
        }
        // An attribute may point at a node that is new, which then comes after the rest.
        let mut next = 0;
        while let Some((&id, member)) = self.members.range_mut(next..).next() {
            next = id + 1;
            member.look_over(inputs);
            member.write(id, world, inputs, dt);
            if !member.attributes.is_empty() {
                self.write_attributes(id, world, inputs);
            }
        }
    }

    fn write_attributes(&mut self, id: u64, world: &mut World, inputs: &Inputs) {
        let Some(member) = self.members.get_mut(&id) else { return };
        let (node, height, mut attributes) =
            (member.node.clone(), member.height, std::mem::take(&mut member.attributes));
        for (place, written) in &mut attributes {
            let (name, handle, kind) = &inputs.attributes[*place];
            let variant = node.get(name);
            let value = match variant.is_nil() && *name == "height" {
                true => Value::Number(height),
                false => values::value(&variant, *kind, |other| self.track(world, other)),
            };
            // A NaN differs from itself, and is to be reported only once.
            let is_same =
                |old: &Value| *old == value || [old, &value].iter().all(|it| it.number().is_some_and(f32::is_nan));
            if !written.as_ref().is_some_and(is_same) {
                let result = world.set_attribute(id, *handle, written.insert(value).clone());
                output::checked(result.map_err(|error| format!("`{name}` of {}: {error}", super::name_of(&node))));
            }
        }
        self.members.entry(id).and_modify(|member| member.attributes = attributes);
    }

    pub fn names(&self) -> Vec<(u64, NodeName)> {
        self.members().map(|(id, member)| (id, NodeName::Instance(member.node.instance_id_unchecked()))).collect()
    }

    /// For a world that has been rolled back. An entity whose node is not there leaves it.
    pub fn adopt(&mut self, world: &mut World, names: &[(u64, NodeName)]) {
        *self = Self { last_id: world.entities().map(|entity| entity.id).max().unwrap_or(0), ..Self::default() };
        for (id, name) in names {
            let member = name.node().filter(|node| self.id_of(node).is_none()).and_then(|node| Member::new(node, true));
            if let (NodeName::Path(path), None, Some(_)) = (name, &member, world.intent(*id)) {
                output::warning(format_args!("the save has a bot at {path}, where there is no node now"));
            }
            if let Some((member, entity)) = member.zip(world.entity(*id)) {
                self.add(*id, Member { stock_radius: entity.radius, driven: None, ..member });
            }
        }
        for id in Vec::from_iter(world.entities().map(|entity| entity.id).filter(|id| !self.members.contains_key(id))) {
            output::checked(world.despawn(id));
        }
    }
}

impl Member {
    fn new(node: Gd<Node>, is_paused: bool) -> Option<Self> {
        let body = Body::of(node.clone()).filter(|_| is_in_play(&node, is_paused))?;
        let centre = body.centre();
        let (position, height) = body.position_of(centre);
        Some(Self {
            centre,
            node,
            body,
            position,
            height,
            driven: None,
            stock_radius: 0.0,
            tags: Default::default(),
            version: None,
            attributes: Vec::new(),
            basics: [None, None],
            written: (0, 0.0),
        })
    }

    /// Finds out which of the properties that bots read it has.
    fn look_over(&mut self, inputs: &Inputs) {
        if self.version.replace(inputs.version) == Some(inputs.version) {
            return;
        }
        let node = self.node.to_variant();
        let has = |name: &StringName| {
            name.to_variant().evaluate(&node, VariantOperator::IN).is_some_and(|it| it.booleanize())
        };
        let is_supplied = |name: &StringName| has(name) || (self.body.is_solid() && *name == "height");
        self.attributes = (0..inputs.attributes.len())
            .filter(|&place| is_supplied(&inputs.attributes[place].0))
            .map(|place| (place, None))
            .collect();
        self.basics = ["team", "radius"].map(|name| Some(name.into()).filter(has));
        self.stock_radius = self.body.radius().unwrap_or(self.stock_radius);
        // These cannot be what it has, so all is written.
        (self.tags[0], self.written) = (vec![usize::MAX], (0, -1.0));
    }

    fn write(&mut self, id: u64, world: &mut World, inputs: &Inputs, dt: f32) {
        let (position, height) = self.body.position_of(self.centre);
        let moved = (position - self.position) / dt;
        let velocity = match self.driven.take() {
            // Dividing adds noise, and being put somewhere else is no speed.
            Some(driven) if moved.distance_to(driven) <= 0.01 * driven.length() => driven,
            Some(driven) => moved.limit_length(Some(driven.length())),
            None => self.body.velocity().unwrap_or(moved),
        };
        (self.position, self.height) = (position, height);
        // Godot itself complains of a node that is nowhere, in every tick.
        world.set_motion(id, position.to_array(), velocity.to_array()).ok();
        if world.intent(id).is_none() {
            world.set_facing(id, self.body.facing().to_array()).ok();
        }
        let [team, radius] = self.basics.each_ref().map(|name| crate::params::number(&self.node.get(name.as_ref()?)));
        let (team, radius) = (team.unwrap_or(0.0) as u16, radius.unwrap_or(self.stock_radius));
        if std::mem::replace(&mut self.written, (team, radius)) != (team, radius) {
            let result = world.set_team(id, team).and_then(|()| world.set_radius(id, radius));
            output::checked(result.map_err(|error| format!("{}: {error}", super::name_of(&self.node))));
        }
        if self.tags[0] != self.tags[1] {
            output::checked(
                world.set_tags(id, &Vec::from_iter(self.tags[1].iter().map(|&place| inputs.tags[place].0.as_str()))),
            );
        }
        self.tags.swap(0, 1);
        self.tags[1].clear();
    }
}
