#![cfg(feature = "link")]

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_tropism::tropism::record::Recording;
use bevy_tropism::tropism::{Behaviour, Bundle};
use bevy_tropism::{Body, Bot, Bots, Intent, LinkPlugin, TropismPlugin};
use tropism_link::listen::{Event, Listener, Rules};
use tropism_link::protocol::FromEditor;

fn walker(speed: u32) -> Behaviour {
    let text = format!(r#"Behaviour(steering: {{ "on": "(1, 0)" }}, motion: Heading(speed: {speed}))"#);
    Behaviour::parse("walker.ron", &text).unwrap()
}

#[track_caller]
fn update_until(app: &mut App, mut is_done: impl FnMut(&World) -> bool) {
    let started = Instant::now();
    while !is_done(app.world()) {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        app.update();
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn the_editor_sees_reloads_pauses_and_steps_the_game() {
    let rules = Rules { token: "sesame".to_owned(), origins: Vec::new() };
    let editor = Listener::bind(([127, 0, 0, 1], 0).into(), rules).unwrap();
    let link = LinkPlugin { key: Some(format!("sesame@{}", editor.address())), ..LinkPlugin::new("Test") };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TropismPlugin::default(), link));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.world_mut().resource_mut::<Bots>().add_behaviour(&walker(10));
    let bot = app.world_mut().spawn((Body::tagged("walker"), Bot::new("walker"))).id();

    let mut heard = Recording::default();
    update_until(&mut app, |_| {
        for event in editor.take_events() {
            if let Event::Recording(bytes) = event {
                heard.push(&bytes);
            }
        }
        heard.ticks().end > 10
    });
    assert!(heard.verify().unwrap().differing.is_empty());

    editor.send_bundle(Bundle::new(&[walker(20)]).unwrap().to_bytes()).unwrap();
    update_until(&mut app, |world| world.get::<Intent>(bot).unwrap().velocity.x == 20.0);

    let tick = |world: &World| world.resource::<Bots>().tick();
    editor.set_paused(true);
    update_until(&mut app, |world| world.resource::<Time<Virtual>>().is_paused());
    let held = tick(app.world());
    editor.send(&FromEditor::Step);
    update_until(&mut app, |world| tick(world) > held);
    (0..10).for_each(|_| app.update());
    assert_eq!(tick(app.world()), held + 1);
    drop(editor);
    update_until(&mut app, |world| tick(world) > held + 10);
}
