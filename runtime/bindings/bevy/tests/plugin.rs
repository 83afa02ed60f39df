use std::path::Path;
use std::time::Duration;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_tropism::tropism::{self, Behaviour, Value};
use bevy_tropism::*;

const FILE: &str = "bots.tropism";

struct Hunt {
    app: App,
    folder: Dir,
    bot: Entity,
    prey: Entity,
    _bundle: Handle<BotBundle>,
}

fn bundle(speed: u32) -> Vec<u8> {
    let text = include_str!("../../tests/echo.ron").replace("\"speed\": 10", &format!("\"speed\": {speed}"));
    tropism::Bundle::new(&[Behaviour::parse("echo.ron", &text).unwrap()]).unwrap().to_bytes()
}

impl Hunt {
    /// On the ground of a 3D game, with the bot spawned before its bundle has loaded.
    fn new() -> Self {
        let (mut app, folder) = (App::new(), Dir::default());
        folder.insert_asset(Path::new(FILE), bundle(10));
        let root = folder.clone();
        let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((MinimalPlugins, AssetPlugin::default(), TropismPlugin { seed: 1, plane: Plane::Xz }))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        let _bundle = app.world().resource::<AssetServer>().load(FILE);
        let bot = app.world_mut().spawn((Bot::new("echo"), Transform::from_xyz(0.0, 3.0, 0.0))).id();
        let prey = app.world_mut().spawn((Body::tagged("prey"), Transform::from_xyz(0.0, 99.0, 50.0))).id();
        let mut hunt = Self { app, folder, bot, prey, _bundle };
        hunt.wait_for_speed(10.0);
        hunt
    }

    fn step(&mut self) -> Intent {
        self.app.update();
        self.app.world().get::<Intent>(self.bot).unwrap().clone()
    }

    fn wait_for_speed(&mut self, speed: f32) {
        let has_arrived = (0..5000).any(|_| {
            std::thread::sleep(Duration::from_millis(2));
            self.step().velocity == Vec2::new(0.0, speed)
        });
        assert!(has_arrived, "{:?}", self.step());
    }

    fn give(&mut self, component: impl Component) {
        self.app.world_mut().entity_mut(self.bot).insert(component);
    }

    fn echo(&mut self, key: &str) -> Value {
        self.step();
        let mut fired = self.app.world_mut().resource_mut::<Messages<ActionFired>>();
        fired.drain().filter(|it| it.name == "echo" && it.bot == self.bot).last().unwrap().payload[key].clone()
    }
}

#[test]
fn components_reach_the_bot_and_can_be_taken_back() {
    let mut hunt = Hunt::new();
    hunt.give(Attributes([("hp".to_owned(), 42.0.into())].into()));
    hunt.give(Params([("speed".to_owned(), 30.0)].into()));
    hunt.give(Body { team: 4, ..default() });
    assert_eq!((hunt.echo("hp"), hunt.echo("team"), hunt.step().velocity.y), (42.0.into(), 4.0.into(), 30.0));
    hunt.give(Attributes::default());
    hunt.give(Params::default());
    assert_eq!((hunt.echo("hp"), hunt.step().velocity.y), (100.0.into(), 10.0));

    hunt.app.world_mut().despawn(hunt.prey);
    assert_eq!(hunt.step().state.as_deref(), Some("rest"));
    hunt.app.world_mut().entity_mut(hunt.bot).remove::<Bot>();
    assert_eq!(hunt.step(), Intent::default());
}

#[test]
fn a_think_interval_holds_until_it_is_removed() {
    let mut hunt = Hunt::new();
    let thoughts = |hunt: &mut Hunt| (0..12).filter(|_| hunt.step().decided).count();
    hunt.give(ThinkInterval(4));
    assert_eq!((thoughts(&mut hunt), hunt.step().velocity.y), (3, 10.0));
    hunt.app.world_mut().entity_mut(hunt.bot).remove::<ThinkInterval>();
    assert_eq!(thoughts(&mut hunt), 12);
}

#[test]
fn a_changed_asset_reloads_and_the_bot_remembers() {
    let mut hunt = Hunt::new();
    hunt.app.world_mut().resource_mut::<Messages<ActionFired>>().clear();
    hunt.folder.insert_asset(Path::new(FILE), bundle(40));
    hunt.app.world().resource::<AssetServer>().reload(FILE);
    hunt.wait_for_speed(40.0);
    // A bot that had started afresh would have no cooldown.
    assert!(hunt.app.world_mut().resource_mut::<Messages<ActionFired>>().drain().all(|it| it.name != "roar"));
}

#[test]
fn a_game_can_be_recorded_saved_and_restored() {
    let mut hunt = Hunt::new();
    hunt.app.world_mut().resource_mut::<Bots>().start_recording(default());
    let (save, before) = (hunt.app.world().resource::<Bots>().snapshot(), [hunt.step(), hunt.step()]);
    let mut bots = hunt.app.world_mut().resource_mut::<Bots>();
    let verdict = tropism::record::Recording::read(&bots.recording()).unwrap().verify().unwrap();
    assert_eq!((verdict.ticks, verdict.differing.len()), (2, 0));
    bots.0 = tropism::World::from_snapshot(&save).unwrap();
    assert_eq!([hunt.step(), hunt.step()], before);
}

#[cfg(feature = "gizmos")]
#[test]
fn reasons_are_drawn_at_the_bots_height() {
    use bevy::gizmos::GizmoAsset;

    let mut hunt = Hunt::new();
    hunt.app.init_gizmo_group::<DefaultGizmoConfigGroup>().init_asset::<GizmoAsset>();
    hunt.app.init_resource::<bevy::gizmos::GizmoHandles>();
    hunt.give(ShowReasons { arrow_length: 25.0 });
    hunt.step();
    let (_, drawn) = hunt.app.world().resource::<Assets<GizmoAsset>>().iter().next().unwrap();
    assert_eq!(drawn.buffer().list_positions[..2], [Vec3::new(0.0, 3.0, 0.0), Vec3::new(0.0, 3.0, 25.0)]);
}

#[test]
fn a_level_that_loads_hides_the_prey() {
    use tropism::level::{Level, Piece, Shape};

    let mut hunt = Hunt::new();
    let shape = Shape::Polygon(vec![vec![[-9.0, 20.0], [9.0, 20.0], [0.0, 30.0]]]);
    let level = Level { pieces: vec![Piece { shape, ..Piece::default() }], ..Level::default() };
    hunt.folder.insert_asset(Path::new("cave.level"), level.to_bytes());
    let _level: Handle<BotLevel> = hunt.app.world().resource::<AssetServer>().load("cave.level");
    hunt.wait_for_speed(0.0);
    assert_eq!(hunt.step().state.as_deref(), Some("rest"));
}

#[test]
fn a_disabled_entity_is_not_sensed_and_does_not_think_until_it_is_enabled() {
    use bevy::ecs::entity_disabling::Disabled;
    let mut hunt = Hunt::new();
    let (bot, prey) = (hunt.bot, hunt.prey);
    hunt.app.world_mut().entity_mut(prey).insert(Disabled);
    assert_eq!(hunt.step().velocity, Vec2::ZERO);
    hunt.app.world_mut().entity_mut(prey).remove::<Disabled>();
    hunt.give(Disabled);
    hunt.step();
    assert!(hunt.app.world().resource::<Bots>().intent(bot.to_bits()).is_none());
    hunt.app.world_mut().entity_mut(bot).remove::<Disabled>();
    assert_eq!(hunt.step().velocity, Vec2::new(0.0, 10.0));
}
