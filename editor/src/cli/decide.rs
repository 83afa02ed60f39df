//! `tropism decide`

use std::collections::BTreeSet;
use std::path::PathBuf;

use tropism::{Behaviour, Error, World};

use super::decision_line::DecisionLine;
use super::output::{self, Failure, Notices};
use super::scene::Scene;
use super::scene_reader::{self, Whole};

#[derive(clap::Args)]
pub struct Decide {
    /// The behaviour that each scene's agents run
    behaviour: PathBuf,
    /// One JSON scene, or one on each line. `-` reads standard input
    scenes: PathBuf,
    /// Print only the last tick of each scene
    #[arg(long)]
    last: bool,
}

impl Decide {
    pub fn execute(self) -> Result<(), Failure> {
        let behaviour = Behaviour::load(&self.behaviour)?;
        output::warn(behaviour.warnings());
        let scenes = scene_reader::read(&self.scenes)?;
        let (mut notices, mut slips, contract) = (Notices::default(), BTreeSet::new(), behaviour.contract());
        // The last scene's world lives until the next is made, which then shares its level if that is the same.
        let mut last = None;
        for (index, (scene, place)) in scenes.enumerate() {
            let world = last.insert(scene.set_up(&behaviour).map_err(|mistake| place.mistake(&mistake))?);
            for slip in scene.slips(&contract).into_iter().filter(|slip| slips.insert(slip.clone())) {
                output::say(format_args!("warning: scene {index}: {slip}"));
            }
            for tick in 0..scene.ticks.0 {
                let refused = |error: Error| place.failure(format!("at tick {tick}, {error}"));
                scene.emit_events(world, tick).map_err(refused)?;
                let is_last = tick + 1 == scene.ticks.0;
                let before = (is_last || !self.last).then(|| world.clone());
                world.step_in_parallel(scene.dt.0).map_err(refused)?;
                for (before, &Whole(id)) in before.iter().flat_map(|it| std::iter::repeat(it).zip(&scene.agents)) {
                    let mut line = decision(before, &behaviour, &scene, id).map_err(refused)?;
                    if scene.dt.0 > 0.0 {
                        line.take_step_from(world);
                    }
                    output::print_json(&line.in_scene(index, tick))?;
                }
                notices.warn_of(world.notices(), format_args!("scene {index}, tick {tick}"));
                if !is_last {
                    scene.move_entities(world).map_err(refused)?;
                }
            }
        }
        Ok(())
    }
}

/// What the agent will decide in the coming step.
fn decision(world: &World, behaviour: &Behaviour, scene: &Scene, id: u64) -> Result<DecisionLine, Error> {
    let mut inspector = world.inspect(id, scene.dt.0)?;
    let why = inspector.explain();
    let mut line = DecisionLine::of(&why);
    if scene.level.is_some() {
        line.add_routes(&why);
    }
    if scene.dt.0 == 0.0 {
        line.clear_events();
    }
    let probes = scene.probes();
    for field in behaviour.fields() {
        line.add_field(field, &inspector.sample_field(field, &probes)?);
    }
    Ok(line)
}
