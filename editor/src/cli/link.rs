//! `tropism link`: the editor's end of the link, with no window.

use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::{Value, json};
use tropism_link::DEFAULT_ADDRESS;
use tropism_sandbox::Scene;

use super::output::{Failure, print, print_json, say};
use crate::session::{LinkCommand, Listening, Timeline, parse_address};
use crate::workbench::{Command, Workbench};

const FRAME: Duration = Duration::from_millis(20);
const BETWEEN_REPORTS: Duration = Duration::from_millis(500);

#[derive(Args)]
pub struct Link {
    /// The project whose files the game runs
    #[arg(default_value = ".")]
    path: PathBuf,
    /// A port on loopback, or IP:PORT to let other machines in
    #[arg(long, value_name = "ADDRESS", default_value = DEFAULT_ADDRESS, value_parser = parse_address)]
    listen: SocketAddr,
    /// Let a web page from this origin connect, besides those on loopback
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// Print JSON lines, with what the bots decide twice a second
    #[arg(long)]
    json: bool,
}

impl Link {
    pub fn execute(self) -> Result<(), Failure> {
        let mut bench = Workbench::open(Some(&self.path)).map_err(Failure::Message)?;
        let listening = Listening { address: self.listen, origins: self.allow_origin, home: crate::ui::home() };
        bench.listen(&listening).map_err(Failure::Message)?;
        // Nobody is here to press Play.
        bench.apply(Command::Link(LinkCommand::SetPausesGame(false)));
        let Some((key, address)) = bench.link.as_ref().map(|link| (link.key(), link.address())) else { return Ok(()) };
        if !address.ip().is_loopback() {
            say("warning: other machines can reach this address, and the link is not encrypted");
        }
        match self.json {
            true => print_json(&json!({ "listening": address, "key": key }))?,
            false => print(format_args!("Listening on {address}. Start the game with TROPISM_LINK={key}"))?,
        }
        let (mut reported, mut problems) = (Instant::now(), Vec::new());
        loop {
            bench.poll_files();
            for news in bench.poll_link() {
                if self.json { print_json(&json!({ "news": news })) } else { print(news) }?;
            }
            if bench.documents.library().problems() != problems {
                problems = bench.documents.library().problems().to_vec();
                problems.iter().for_each(say);
            }
            if bench.follows_game() {
                bench.work(Instant::now() + FRAME);
                bench.advance(0.0);
            }
            let is_due = self.json && reported.elapsed() >= BETWEEN_REPORTS;
            let is_linked = bench.link.as_ref().is_some_and(|link| link.is_shown() && link.game().is_some());
            if let Some(timeline) = bench.session.timeline().filter(|it| is_due && is_linked && !it.ticks().is_empty())
            {
                print_json(&report(timeline))?;
                reported = Instant::now();
            }
            std::thread::sleep(FRAME);
        }
    }
}

/// The reasons are those of the last step that the game has taken.
fn report(timeline: &Timeline) -> Value {
    let (ticks, mut last) = (timeline.ticks(), Value::Null);
    let mut scan = timeline.scan(ticks.end - 1..ticks.end);
    let mut look = |scene: &Scene| {
        last = reasons(scene);
        ControlFlow::Break(())
    };
    while !scan.advance(timeline, Instant::now() + FRAME, &mut look) {}
    json!({ "ticks": ticks, "gaps": timeline.gaps(), "differing": timeline.differing(), "changes": timeline.edits().count(), "last": last })
}

/// Of the bots with the lowest ids.
fn reasons(scene: &Scene) -> Value {
    const MAX_BOTS: usize = 8;
    let world = scene.world();
    let ids: BTreeSet<u64> = world.intents().map(|intent| intent.id()).collect();
    let whys = ids.into_iter().take(MAX_BOTS).filter_map(|id| world.explain(id, scene.dt()).ok());
    let bots: Vec<Value> = whys.map(|why| json!({ "id": why.id, "velocity": why.velocity })).collect();
    json!({ "tick": world.tick(), "bots": bots })
}
