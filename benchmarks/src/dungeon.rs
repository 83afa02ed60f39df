//! A whole game: routes, nested states, orders and avoidance.

use std::collections::BTreeMap;
use std::time::Instant;

use tropism::{Disk, Files, World};
use tropism_sandbox::{Arena, PlayerInput, Sandbox};

use crate::timing::{Timer, report};

const DT: f32 = 1.0 / 60.0;

/// The sample's files, in which the ghouls and monsters only push each other apart, with avoidance added.
struct Avoiding;

impl Files for Avoiding {
    fn read(&self, path: &str) -> std::io::Result<String> {
        let text = Disk.read(path)?;
        let Some(tag) = ["ghoul", "monster"].into_iter().find(|tag| path.ends_with(&format!("dungeon/{tag}.ron")))
        else {
            return Ok(text);
        };
        assert_eq!(text.matches("    senses: {").count(), 1, "{path}");
        Ok(text.replace(
            "    senses: {",
            &format!(r#"avoidance: (of: "bodies"), senses: {{ "bodies": All(tag: "{tag}"),"#),
        ))
    }
}

pub fn arena(files: &dyn Files) -> Arena {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/arenas/dungeon.ron");
    Arena::load(files, path).unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn run() {
    play("Dungeon", &Disk);
    play("Dungeon with avoidance", &Avoiding);
}

fn play(title: &str, files: &dyn Files) {
    let (mut sandbox, mut copy) = (Sandbox::new(&arena(files), 1), World::new(0));
    let [mut bots, mut game] = ["the bots' step", "the game's whole tick"].map(Timer::new);
    let (mut count, mut costs, start) = (0, BTreeMap::<String, f64>::new(), Instant::now());
    for tick in 0..3600 {
        copy.copy_from(sandbox.world());
        bots.time(|| copy.step(DT)).unwrap();
        game.time(|| sandbox.step(&PlayerInput::default()));
        count += copy.intents().count();
        if tick % 30 == 0 {
            for cost in copy.profile(DT, &mut || start.elapsed().as_secs_f64()).unwrap() {
                let name = copy.behaviour(cost.behaviour).map_or("", |behaviour| behaviour.name());
                *costs.entry(format!("{name}: {}", cost.subject)).or_default() += cost.seconds;
            }
        }
    }
    report(&format!("{title}, {} bots", count / 3600), "bot", &[(&bots, count / 3600), (&game, count / 3600)]);
    println!("  the worst step takes {:.1}x the mean", bots.worst() / bots.mean());
    let (total, mut costs) = (costs.values().sum::<f64>(), Vec::from_iter(costs));
    costs.sort_by(|a, b| b.1.total_cmp(&a.1));
    costs
        .iter()
        .take(4)
        .for_each(|(name, seconds)| println!("  {:>3.0}% of its formulas: {name}", 100.0 * seconds / total));
}
