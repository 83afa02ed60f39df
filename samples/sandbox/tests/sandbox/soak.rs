//! One arena for a simulated day. `.ci/soak arenas` runs it on each.

use std::collections::BTreeMap;
use std::env;

use glam::Vec2;
use tropism::NoticeKind;
use tropism_sandbox::{PlayerInput, Sandbox};

use crate::support::*;

const TICKS_BETWEEN_LOOKS: u64 = 30;
const STUCK_SECONDS: f64 = 60.0;
const STRETCHES: u64 = 10;

/// Where a bot has stayed, since when, and how far it has asked to go meanwhile.
struct Stay {
    place: Vec2,
    since: f64,
    asked: f32,
}

/// A bot is stuck if it keeps asking to move, and for a minute gets no further than twice its radius.
#[derive(Default)]
struct Stays(BTreeMap<u64, Stay>);

impl Stays {
    /// Describes those that are stuck, each once.
    fn look(&mut self, sandbox: &Sandbox) -> Vec<String> {
        let (now, mut stuck) = (sandbox.time(), Vec::new());
        self.0.retain(|&id, _| sandbox.body(id).is_some());
        for body in sandbox.bodies() {
            assert!(at(body).is_finite(), "{} at {}", body.kind(), moment(sandbox));
            let Some(intent) = sandbox.world().intent(body.id()) else { continue };
            let (fresh, reach) = (|| Stay { place: at(body), since: now, asked: 0.0 }, 2.0 * body.radius());
            let stay = self.0.entry(body.id()).or_insert_with(fresh);
            stay.asked += Vec2::from(intent.velocity()).length() * sandbox.dt() * TICKS_BETWEEN_LOOKS as f32;
            let is_over = now - stay.since >= STUCK_SECONDS;
            if is_over && stay.asked > 10.0 * reach {
                let (kind, id, state) = (body.kind(), body.id(), state(sandbox, body.id()));
                stuck.push(format!("{kind} #{id} in `{state}` at {}, {}", at(body), moment(sandbox)));
            }
            if is_over || at(body).distance(stay.place) > reach {
                *stay = fresh();
            }
        }
        stuck
    }
}

fn resident_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("Linux's account of memory");
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok()).unwrap()
}

/// Deaths, changes of state and effects so far.
fn happenings(sandbox: &Sandbox) -> u64 {
    let stats = sandbox.stats();
    stats.behaviours.values().map(|it| it.deaths + it.switches).chain(stats.effects.into_values()).sum()
}

#[test]
#[ignore = "takes minutes; see .ci/soak"]
fn an_arena_runs_for_a_day_without_growing_or_sticking() {
    let name = env::var("TROPISM_SOAK_ARENA").unwrap_or("robots".to_owned());
    let hours: f64 = env::var("TROPISM_SOAK_HOURS").map_or(24.0, |hours| hours.parse().expect("a number of hours"));
    let (mut sandbox, mut stays, mut stuck) = (Sandbox::new(&sample(&name), 1), Stays::default(), Vec::new());
    let ticks = (hours * 3600.0 / f64::from(sandbox.dt())).round() as u64;
    let mut stretch = || {
        let before = happenings(&sandbox);
        for _ in 0..ticks / STRETCHES {
            sandbox.step(&PlayerInput::default());
            let notice = sandbox.world().notices().iter().find(|notice| notice.kind == NoticeKind::NonFinite);
            assert_eq!(notice, None, "{name}, {}", moment(&sandbox));
            if sandbox.tick().is_multiple_of(TICKS_BETWEEN_LOOKS) {
                stuck.extend(stays.look(&sandbox));
            }
        }
        (resident_kib(), happenings(&sandbox) - before)
    };
    let (memory, events): (Vec<u64>, Vec<u64>) = (0..STRETCHES).map(|_| stretch()).unzip();
    println!("{name}: {ticks} ticks, {} stuck; in each tenth, KiB {memory:?} and events {events:?}", stuck.len());

    assert_eq!(sandbox.stats().counter("runtime_errors"), 0.0, "{name}");
    assert!(memory[9] <= memory[1] + memory[1] / 10, "{name} has grown");
    assert!(events[9] >= events[1] / 10, "{name} has gone quiet");
    assert!(stuck.is_empty(), "{name} has stuck bots:\n{}", stuck[..stuck.len().min(10)].join("\n"));
}
