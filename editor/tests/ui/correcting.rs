//! Correcting by example, and pokes on the timeline.

use std::time::{Duration, Instant};

use crate::support::*;
use tropism::Value;
use tropism::record::Recording;
use tropism_editor::documents::{Edit, write_samples};
use tropism_editor::lab::{Check, Fitted, Freedom, LabCommand, Outcome, Wish, examples};
use tropism_editor::platform::Crew;
use tropism_editor::session::TimeCommand;
use tropism_editor::workbench::{Command, Workbench};
use tropism_sandbox::Poke;

fn wish(bench: &mut Workbench, wish: Wish) {
    bench.apply(Command::Lab(LabCommand::SaveMoment(wish)));
    assert!(
        bench.session.log.latest().unwrap().text.starts_with("Saved"),
        "{:?}",
        bench.session.log.latest().unwrap().text
    );
}

/// The paths of the examples that fail.
fn failing(folder: &Folder, checks: &[String]) -> Vec<String> {
    let fails = |path: &&String| {
        let check = Check::load(&tropism::Disk, folder.path(path).to_str().unwrap()).unwrap();
        let verdicts = check.ready(check.moment().map(Into::into)).unwrap().run(&Crew::new(Some(1))).unwrap();
        !matches!(verdicts[0].outcome, Outcome::Passed)
    };
    checks.iter().filter(fails).cloned().collect()
}

fn listed_examples(bench: &Workbench) -> Vec<String> {
    examples(&bench.session, &bench.documents).iter().map(|check| check.path.clone()).collect()
}

fn fit(bench: &mut Workbench, freedom: Freedom) {
    bench.apply(Command::Lab(LabCommand::Fit(freedom, Default::default())));
    while bench.lab.is_busy() {
        std::thread::sleep(Duration::from_millis(10));
        bench.work(Instant::now());
    }
    match bench.lab.correcting.task.result.as_ref().unwrap().as_ref().unwrap() {
        Fitted::Correction(_) => bench.finish_work(),
        Fitted::Impossible(reason, details) => panic!("{reason}: {details:?}"),
    }
}

fn apply(bench: &mut Workbench) {
    bench.apply(Command::Edit(bench.lab.correcting.correction().unwrap().edit.clone()));
}

fn all_params() -> Freedom {
    Freedom { all_params: true, ..Freedom::default() }
}

/// `FIT_SEEDS=N` tries more disturbances, and `--nocapture` shows how each went.
#[test]
fn disturbed_params_are_recovered_well_enough_for_examples_that_the_search_never_saw() {
    const FILE: &str = "behaviours/survival/scavenger.ron";
    for seed in 1..=std::env::var("FIT_SEEDS").map_or(1, |count| count.parse().unwrap()) {
        let (folder, mut random) = (Folder::empty(), fastrand::Rng::with_seed(seed));
        write_samples(&folder.path("")).unwrap();
        let mut bench = folder.open("samples/arenas/survival.ron");
        bench.apply(Command::Restart(seed));
        let mut made = 0;
        while made < 50 {
            step(&mut bench, 45);
            let bots = Vec::from_iter(all(&bench, "scavenger").iter().map(|body| body.id()));
            let Some(bot) = random.choice(bots) else { continue };
            bench.apply(Command::Select(Some(bot)));
            wish(&mut bench, Wish::AsItIs);
            made += 1;
        }
        let mut checks = listed_examples(&bench);
        checks.retain(|path| path.contains("still_choose"));
        random.shuffle(&mut checks);
        assert_eq!((checks.len(), failing(&folder, &checks)), (50, vec![]));
        let (seen, unseen) = checks.split_at(20);
        let hidden = Vec::from_iter(unseen.iter().map(|path| format!("{path}.hidden")));
        unseen.iter().zip(&hidden).for_each(|(from, to)| std::fs::rename(folder.path(from), folder.path(to)).unwrap());

        let mut bench = folder.open(FILE);
        let behaviour = tropism::Behaviour::load(folder.path(FILE)).unwrap();
        for (name, factor) in [("chase_weight", 3.0 + 2.0 * random.f32()), ("powerup_weight", 0.3 + 0.3 * random.f32())]
        {
            let value = behaviour.params().iter().find(|it| it.name == name).unwrap().value * factor;
            bench.apply(Command::Edit(Edit::SetParam { file: FILE.to_owned(), name: name.to_owned(), value }));
        }
        let (before, started) = ([seen, &hidden].map(|checks| failing(&folder, checks).len()), Instant::now());
        fit(&mut bench, all_params());
        let (took, changes) = (started.elapsed(), bench.lab.correcting.correction().unwrap().changes.clone());
        apply(&mut bench);
        let after = [seen, &hidden].map(|checks| failing(&folder, checks).len());
        println!(
            "seed {seed}, {} params, {took:.1?}: {before:?} failed, and then {after:?}; {changes:?}",
            behaviour.params().len()
        );
        assert!(after[0] == 0 && before[1] >= 5 && after[1] * 2 <= before[1], "{before:?}, and then {after:?}");
    }
}

#[test]
fn a_target_can_be_wished_for_and_the_fit_has_ghosts_and_counts_what_it_changes() {
    let folder = Folder::yard();
    folder.edit(PARENT, r#"Nearest(tag: "hen", every: 100)"#, r#"Best(tag: "hen", score: "it.distance * taste")"#);
    folder.edit(PARENT, r#""speed": 60,"#, r#""speed": 60, "taste": (value: -1, range: (-2, 2)),"#);
    let mut bench = folder.open(ARENA);
    step(&mut bench, 200);
    bench.apply(Command::Poke(Poke::Spawn { kind: "hen".into(), at: [1950.0, 1450.0] }));
    let far = all(&bench, "hen").iter().map(|body| body.id()).max().unwrap();
    wish(&mut bench, Wish::Target("prey".into(), far));
    assert_eq!(failing(&folder, &listed_examples(&bench)).len(), 1);
    fit(&mut bench, all_params());
    let found = bench.lab.correcting.correction().unwrap();
    assert!(
        matches!(&found.changes[..], [only] if only.name == "taste" && only.to > 0.0 && only.to < 0.1),
        "{:?}",
        found.changes
    );
    let [old, new] = found.ghosts[0].paths.clone();
    assert!(old[0] == new[0] && new[new.len() - 1][1] > old[old.len() - 1][1] + 10.0);
    assert!(bench.lab.correcting.sway.decisions >= 12 && bench.lab.correcting.sway.changed == 0);
    apply(&mut bench);
    [[1200.0, 1500.0], [0.0, 0.0]].into_iter().for_each(|place| wish(&mut bench, Wish::Toward(place)));
    assert_eq!(failing(&folder, &listed_examples(&bench)), ["checks/fox_head_for_0_0.ron"]);
}

#[test]
fn pokes_rewind_replay_and_save() {
    let folder = Folder::yard();
    let mut bench = folder.open(ARENA);
    let (fox, hen, mut hashes) = (selected(&bench).id(), all(&bench, "hen")[0].id(), Vec::new());
    for poke in [
        Poke::Move { body: fox, to: [900.0, 900.0] },
        Poke::State { bot: fox, name: Some("rest".into()) },
        Poke::Spawn { kind: "fox".into(), at: [50.0, 50.0] },
        Poke::Attribute { body: fox, name: "mood".into(), value: Value::Number(3.0) },
        Poke::Remove { body: hen },
    ] {
        step(&mut bench, 40);
        bench.apply(Command::Poke(poke));
        hashes.push((
            game(&bench).tick(),
            game(&bench).hash(),
            selected(&bench).position(),
            game(&bench).bodies().count(),
        ));
    }
    step(&mut bench, 40);
    assert_eq!(
        (hashes[0].2, state(&bench), all(&bench, "fox").len(), all(&bench, "hen").len()),
        ([900.0; 2], "rest", 3, 0)
    );
    bench.apply(Command::Poke(Poke::State { bot: fox, name: Some("rets".into()) }));
    assert!(bench.session.log.latest().unwrap().text.contains("`rest`"));
    assert_eq!(bench.session.timeline().unwrap().edits().count(), 5);

    bench.apply(Command::Time(TimeCommand::Save(folder.path("run.trec"))));
    bench.finish_work();
    assert!(
        Recording::read(&std::fs::read(folder.path("run.trec")).unwrap())
            .unwrap()
            .verify()
            .unwrap()
            .differing
            .is_empty()
    );
    for mut bench in [bench, folder.open("run.trec")] {
        bench.finish_work();
        assert!(!bench.session.timeline().unwrap().is_of_game());
        for &expected in hashes.iter().rev() {
            bench.apply(Command::Time(TimeCommand::Seek(expected.0)));
            let game = game(&bench);
            assert_eq!((game.tick(), game.hash(), game.body(fox).unwrap().position(), game.bodies().count()), expected);
        }
    }
}
