//! Runs Tropism's game bots in Bevy. The plugin decides, and the game moves things.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_tropism::{Body, Bot, BotBundle, Intent, TropismPlugin, TropismSystems, Velocity};
//!
//! #[derive(Resource)]
//! struct Loaded(Handle<BotBundle>);
//!
//! fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.insert_resource(Loaded(assets.load("bots.tropism")));
//!     commands.spawn((Body::tagged("player"), Transform::from_xyz(0.0, 50.0, 0.0)));
//!     commands.spawn((Body::tagged("chaser"), Bot::new("zombie")));
//! }
//!
//! fn walk(time: Res<Time>, mut bots: Query<(&Intent, &mut Velocity, &mut Transform)>) {
//!     for (intent, mut velocity, mut transform) in &mut bots {
//!         velocity.0 = intent.velocity;
//!         transform.translation += intent.velocity.extend(0.0) * time.delta_secs();
//!     }
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, TropismPlugin::default()))
//!     .add_systems(Startup, set_up)
//!     .add_systems(FixedUpdate, walk.after(TropismSystems::Step))
//!     .run();
//! ```

#![deny(missing_docs)]

mod asset;
mod components;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "link")]
mod link;
mod stepping;
mod writing;

use std::collections::BTreeSet;

use bevy::prelude::*;

pub use asset::{BotBundle, BotLevel};
pub use components::{
    ActionCancelled, ActionFired, Attributes, Body, Bot, Intent, OrderEnded, Params, ThinkInterval, Velocity,
};
#[cfg(feature = "gizmos")]
pub use gizmos::ShowReasons;
#[cfg(feature = "link")]
pub use link::LinkPlugin;
pub use tropism;

/// Steps every [`Bot`] in `FixedUpdate`. Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct TropismPlugin {
    /// Decides every random draw.
    pub seed: u64,
    /// Where bots live.
    pub plane: Plane,
}

/// The two axes of a `Transform` that bots see.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plane {
    /// A 2D game.
    #[default]
    Xy,
    /// The ground of a 3D game.
    Xz,
}

impl Plane {
    /// Drops the height.
    pub fn flatten(self, point: Vec3) -> Vec2 {
        if self == Self::Xy { point.xy() } else { point.xz() }
    }

    /// With a height of zero.
    pub fn lift(self, point: Vec2) -> Vec3 {
        if self == Self::Xy { point.extend(0.0) } else { Vec3::new(point.x, 0.0, point.y) }
    }
}

/// The plugin's systems in `FixedUpdate`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TropismSystems {
    /// Copies components into [`Bots`].
    Write,
    /// Steps, then updates each [`Intent`] and writes each [`ActionFired`].
    Step,
}

/// The runtime's world, for all that has no component: bounds, walls, doors, globals, events, orders,
/// outcomes, presets, saves and recordings. An entity's id in it is `Entity::to_bits`.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Bots(pub tropism::World);

/// Logs each trouble once, rather than on every tick.
#[derive(Resource, Default)]
struct Warnings(BTreeSet<String>);

impl Warnings {
    const MOST: usize = 1000;

    fn say(&mut self, trouble: impl ToString) {
        if self.0.len() < Self::MOST && self.0.insert(trouble.to_string()) {
            warn!("{}", trouble.to_string());
        }
    }

    fn check<T>(&mut self, result: Result<T, tropism::Error>) -> Option<T> {
        result.map_err(|error| self.say(error)).ok()
    }
}

impl Plugin for TropismPlugin {
    fn build(&self, app: &mut App) {
        let writes = (writing::bodies, writing::attributes, writing::behaviours).chain();
        let steps = (stepping::step, stepping::report).chain();
        app.insert_resource(Bots(tropism::World::new(self.seed)))
            .insert_resource(self.plane)
            .init_resource::<Warnings>()
            .init_asset::<BotBundle>()
            .init_asset::<BotLevel>()
            .register_asset_loader(asset::Loader)
            .register_asset_loader(asset::LevelLoader)
            .add_message::<ActionFired>()
            .add_message::<ActionCancelled>()
            .add_message::<OrderEnded>()
            .add_observer(writing::remove_body)
            .add_observer(writing::remove_bot)
            .add_observer(writing::remove_think_interval)
            .add_systems(PreUpdate, (asset::take_in, asset::take_in_levels))
            .configure_sets(FixedUpdate, (TropismSystems::Write, TropismSystems::Step).chain())
            .add_systems(FixedUpdate, (writes.in_set(TropismSystems::Write), steps.in_set(TropismSystems::Step)));
        #[cfg(feature = "gizmos")]
        app.add_systems(Update, gizmos::draw.run_if(resource_exists::<GizmoConfigStore>));
    }
}
