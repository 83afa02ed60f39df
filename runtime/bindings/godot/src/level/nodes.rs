//! The two nodes that give bots a level.

use godot::classes::{Engine, NavigationRegion2D};
use godot::prelude::*;

use super::{Answering, Masks, Survey};
use crate::stage;

/// Tells bots of the walls, floors and doors under its parent.
///
/// It reads the collision polygons of each [TileMapLayer], each [StaticBody2D] and each [NavigationLink2D]. A tile's custom
/// data [code]cost[/code] and a [NavigationRegion2D]'s travel cost make ground dearer or cheaper. A body that is added, freed,
/// moved or disabled is noticed by itself. Without this node, bots know of no walls.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TropismLevel2D {
    base: Base<Node>,
    /// The physics layers that bots cannot walk through.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    walking_mask: u32,
    /// The physics layers that they cannot see through.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    sight_mask: u32,
    /// The physics layers that they cannot shoot through.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    shots_mask: u32,
    /// Whether they keep to each [NavigationRegion2D] and to the navigation polygons of tiles. Bots keep their own radius from
    /// the edge, so bake with an agent radius of 0.
    #[export]
    keep_to_navigation: bool,
}

#[godot_api]
impl INode for TropismLevel2D {
    fn enter_tree(&mut self) {
        self.rebuild();
    }

    fn exit_tree(&mut self) {
        leave(self.base().instance_id());
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let regions = self.base().get_parent().map(|it| it.find_children_ex("*").type_("NavigationRegion2D").done());
        let warning = |region: Gd<Node>| {
            let radius = region.clone().cast::<NavigationRegion2D>().get_navigation_polygon()?.get_agent_radius();
            let text = format!(
                "Bake {} with an agent radius of 0: bots keep their own radius from its edge.",
                region.get_name()
            );
            (self.keep_to_navigation && radius > 0.0).then(|| GString::from(&text))
        };
        regions.iter().flat_map(|regions| regions.iter_shared()).filter_map(warning).collect()
    }
}

#[godot_api]
impl TropismLevel2D {
    /// Reads the level again before the next tick. Call it after changing tiles, a shape's size or this node's properties.
    #[func]
    fn rebuild(&self) {
        let Some(root) = self.base().get_parent().filter(|it| it.is_inside_tree() && is_game()) else { return };
        let masks = Masks {
            layers: [self.walking_mask, self.sight_mask, self.shots_mask],
            has_floors: self.keep_to_navigation,
        };
        stage::with(|stage| stage.scenery.add_survey(self.base().instance_id(), Survey::new(root, masks)));
    }
}

/// Has Godot's own physics and navigation tell bots what they can see, and how to get somewhere.
///
/// Floors and slopes then work. It needs a baked [NavigationRegion3D]. An answer comes one physics tick after its question.
/// Bots sense on the ground plane, so a behaviour that must tell floors apart reads the attribute [code]height[/code].
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct TropismLevel3D {
    base: Base<Node3D>,
    /// The physics layers that bots cannot see through. Characters and rigid bodies never block.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    sight_mask: u32,
    /// The physics layers that they cannot shoot through.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    shots_mask: u32,
    /// The navigation layers that they may walk on.
    #[export(flags_3d_navigation)]
    #[init(val = 1)]
    navigation_layers: u32,
    /// How far above a node's origin, or above the floor, a line begins and ends.
    #[export(range = (0.0, 3.0, 0.05, or_greater, suffix = "m"))]
    #[init(val = 1.0)]
    eye_height: f32,
    /// The most lines of sight that are worked out in one physics tick. Bots take turns for the rest.
    #[export(range = (1.0, 1024.0, 1.0, or_greater))]
    #[init(val = 256)]
    lines_per_tick: u32,
    /// The same for routes and distances.
    #[export(range = (1.0, 128.0, 1.0, or_greater))]
    #[init(val = 32)]
    ways_per_tick: u32,
}

#[godot_api]
impl INode3D for TropismLevel3D {
    fn enter_tree(&mut self) {
        self.rebuild();
    }

    fn exit_tree(&mut self) {
        leave(self.base().instance_id());
    }
}

#[godot_api]
impl TropismLevel3D {
    /// Call it after changing this node's properties in a running game.
    #[func]
    fn rebuild(&self) {
        let Some(world) = self.base().is_inside_tree().then(|| self.base().get_world_3d()).flatten() else { return };
        let Self { sight_mask, shots_mask, navigation_layers, eye_height, .. } = *self;
        let budget = [self.lines_per_tick, self.ways_per_tick].map(|most| most.max(1));
        let answering = Answering { world, sight_mask, shots_mask, navigation_layers, eye_height, budget };
        stage::with(|stage| stage.scenery.set_answering(self.base().instance_id(), answering));
    }
}

fn is_game() -> bool {
    !Engine::singleton().is_editor_hint()
}

fn leave(owner: InstanceId) {
    stage::if_open(|stage| stage.scenery.remove(owner));
}
