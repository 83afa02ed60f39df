//! Saving and opening recordings, the sandbox's and other games'.

use crate::support::*;
use crate::timeline::{ask, bands, eventful_run, hash_at, timeline};
use crate::what_if::{set, what_if};
use image::AnimationDecoder;
use tropism::record::{Options, Recording};
use tropism::{Behaviour, Disk, Spawn, World};
use tropism_editor::platform::GifWriter;
use tropism_editor::session::{Change, MarkerKind, TimeCommand};
use tropism_editor::workbench::{Command, Workbench};
use tropism_sandbox::{Arena, PlayerInput, Sandbox};

const FILE: &str = "run.trec";

fn open(folder: &Folder) -> Workbench {
    let mut bench = folder.open(FILE);
    bench.finish_work();
    bench
}

/// Another game's 200 ticks, in four pieces. Its fox, 7, chases a hen and rests once it is hungry.
pub fn pieces_of_a_game(folder: &Folder) -> Vec<Vec<u8>> {
    folder.edit(PARENT, "\"rest\": (weight: 1,", "\"rest\": (weight: \"30 * hunger\",");
    let texts = [PARENT, CHILD].map(|path| (path.to_owned(), std::fs::read_to_string(folder.path(path)).unwrap()));
    let mut world = World::new(3);
    let behaviour =
        Some(world.add_behaviour(&Behaviour::load_from(&std::collections::BTreeMap::from(texts), CHILD).unwrap()));
    world.spawn(7, Spawn { behaviour, team: 2, radius: 5.0, ..Spawn::default() }).unwrap();
    world.spawn(9, Spawn { tags: &["hen"], position: [300.0, 0.0], ..Spawn::default() }).unwrap();
    world.start_recording(Options { keyframe_every: 1000, ..Options::default() });
    let piece = |number| {
        if number > 0 {
            world.request_keyframe();
        }
        for _ in 0..50 {
            world.step(0.02).unwrap();
            let ([x, y], velocity) = (world.entity(7).unwrap().position, world.intent(7).unwrap().velocity());
            world.set_motion(7, [x + velocity[0] * 0.02, y + velocity[1] * 0.02], velocity).unwrap();
        }
        world.take_recording()
    };
    (0..4).map(piece).collect()
}

#[test]
fn a_saved_range_opens_without_its_project_and_can_be_changed() {
    let (folder, elsewhere) = (Folder::yard(), Folder::empty());
    let (mut bench, hashes) = eventful_run(&folder);
    ask(&mut bench, TimeCommand::Seek(250));
    ask(&mut bench, TimeCommand::ToggleBookmark);
    ask(&mut bench, TimeCommand::SetRange(Some(120..500)));
    ask(&mut bench, TimeCommand::Save(elsewhere.path(FILE)));
    drop((bench, folder));
    let verdict = Recording::read(&std::fs::read(elsewhere.path(FILE)).unwrap()).unwrap().verify().unwrap();
    assert_eq!((verdict.ticks, verdict.differing.len()), (380, 0));

    let mut bench = open(&elsewhere);
    assert_eq!((timeline(&bench).ticks(), timeline(&bench).is_of_game()), (120..500, false));
    let marked: Vec<_> = timeline(&bench).markers().iter().map(|marker| (marker.kind, marker.ticks.start)).collect();
    assert!(
        [(MarkerKind::Edit, 200), (MarkerKind::Edit, 300), (MarkerKind::Bookmark, 250)]
            .iter()
            .all(|it| marked.contains(it))
    );
    assert_eq!([500, 120].map(|tick| hash_at(&mut bench, tick)), [hashes[500], hashes[120]]);
    assert!(
        bench.documents.library().text(PARENT).unwrap().contains("\"speed\": 90")
            && bench.documents.library().problems().is_empty()
    );
    set(&mut bench, "speed", 5.0);
    assert_eq!(what_if(&bench).difference().unwrap().tick, 120);
}

#[test]
fn beside_its_project_a_recording_answers_to_saved_files() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    step(&mut bench, 40);
    ask(&mut bench, TimeCommand::Save(folder.path(FILE)));
    let mut bench = open(&folder);
    folder.edit(PARENT, "\"speed\": 60", "\"speed\": 25");
    await_reload(&mut bench);
    bench.finish_work();
    assert_eq!((what_if(&bench).ticks(), speed(&mut bench)), (0..40, 25.0));
}

#[test]
fn a_save_that_cannot_be_made_says_why() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    ask(&mut bench, TimeCommand::Save(folder.path("no such folder/run.trec")));
    assert!(bench.session.log.latest().unwrap().text.starts_with("Cannot save"));
}

#[test]
fn a_cut_file_opens_up_to_the_cut() {
    let folder = Folder::yard();
    let (mut bench, hashes) = eventful_run(&folder);
    ask(&mut bench, TimeCommand::Save(folder.path(FILE)));
    let bytes = std::fs::read(folder.path(FILE)).unwrap();
    folder.write(FILE, &bytes[..bytes.len() * 2 / 3]);
    let mut bench = open(&folder);
    let end = timeline(&bench).ticks().end;
    assert!((1..700).contains(&end) && bench.session.log.warnings()[0].contains(&format!("only up to tick {end}")));
    assert_eq!(hash_at(&mut bench, end), hashes[end as usize]);
}

#[test]
fn a_run_that_this_release_cannot_repeat_is_shown_as_it_was_recorded() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    ask(&mut bench, TimeCommand::Save(folder.path(FILE)));
    let empty = Recording::read(&std::fs::read(folder.path(FILE)).unwrap()).unwrap();
    let start = empty.play_from(0).unwrap().notes()[0].clone();
    let from_the_future = [&[200], &start.bytes[1..]].concat();
    for (note, cause) in [(start.bytes, "goes differently"), (from_the_future, "from a newer Tropism")] {
        let mut sandbox = Sandbox::new(&Arena::load(&Disk, &folder.path(ARENA).to_string_lossy()).unwrap(), 1);
        sandbox.world_mut().start_recording(Options::default());
        sandbox.world_mut().record_note(&start.name, &note);
        for tick in 0..60 {
            // No note tells of this, so running the arena again misses it.
            sandbox.set_param("speed", if tick < 30 { 60.0 } else { 11.0 }).unwrap();
            sandbox.step(&PlayerInput::default());
        }
        folder.write(FILE, sandbox.world_mut().stop_recording());
        let mut bench = open(&folder);
        assert!(timeline(&bench).is_of_game() && bench.session.log.warnings()[0].contains(cause));
        ask(&mut bench, TimeCommand::Seek(50));
        assert_eq!(speed_of(selected(&bench)), 11.0);
    }
}

#[test]
fn a_games_recording_has_bodies_bands_reasons_and_fields() {
    let (folder, elsewhere) = (Folder::yard(), Folder::empty());
    elsewhere.write(FILE, pieces_of_a_game(&folder).concat());
    let mut bench = open(&elsewhere);
    ask(&mut bench, TimeCommand::Seek(150));
    let bodies: Vec<_> = game(&bench).bodies().map(|it| (it.id(), it.kind(), it.team(), it.radius())).collect();
    assert_eq!(bodies, [(9, "hen", 0, 0.0), (7, "fox", 2, 5.0)]);
    assert_eq!((bands(&bench, 7).len(), state(&bench), game(&bench).dt()), (2, "rest", 0.02));
    assert_eq!(bench.session.focus.history().moments.len(), 150);
    assert!(bench.session.sample_field("comfort", &[[300.0, 0.0]]).unwrap().total[0] > 2.0);
    assert!(timeline(&bench).differing().is_empty() && bench.documents.library().problems().is_empty());
}

#[test]
fn the_ticks_that_replay_differently_are_marked() {
    let (folder, other) = (Folder::yard(), Folder::yard());
    other.edit(PARENT, "\"speed\": 60", "\"speed\": 25");
    let (mut pieces, slower) = (pieces_of_a_game(&folder), pieces_of_a_game(&other));
    // Each piece starts with a keyframe, whose header of 40 bytes has the packed size at 32.
    let keyframe = |piece: &[u8]| ..40 + u32::from_le_bytes(*piece[32..].first_chunk().unwrap()) as usize;
    pieces[1] = [&slower[1][keyframe(&slower[1])], &pieces[1][keyframe(&pieces[1]).end..]].concat();
    folder.write(FILE, pieces.concat());
    let bench = open(&folder);
    let mismatches = timeline(&bench).markers().into_iter().filter(|marker| marker.kind == MarkerKind::Mismatch);
    assert_eq!(mismatches.map(|marker| (marker.ticks.start, marker.ticks.end)).collect::<Vec<_>>(), [(50, 100)]);
    assert_eq!(timeline(&bench).ticks(), 0..200);
}

#[test]
fn a_what_if_on_a_games_recording_changes_decisions_but_moves_no_body() {
    let folder = Folder::yard();
    folder.write(FILE, pieces_of_a_game(&folder).concat());
    let mut bench = open(&folder);
    let rested_at = bands(&bench, 7)[1].0;
    ask(&mut bench, TimeCommand::Seek(190));
    let position = selected(&bench).position();
    ask(&mut bench, TimeCommand::Seek(10));
    folder.edit(CHILD, "\"keenness\": 3", "\"keenness\": 90");
    await_reload(&mut bench);
    ask(&mut bench, TimeCommand::Seek(10));
    let difference = what_if(&bench).difference().unwrap();
    assert_eq!((difference.tick, difference.text.as_str()), (rested_at, "fox #7 is in chase instead of rest"));
    ask(&mut bench, TimeCommand::Seek(190));
    assert_eq!((state(&bench), selected(&bench).position()), ("chase", position));
    ask(&mut bench, TimeCommand::KeepWhatIf);
    assert_eq!(state(&bench), "rest");
    bench.change(Change::Mute { bot: 7, term: "home".to_owned(), is_muted: true });
    assert_eq!(bench.session.muted(), ["home"]);
}

#[test]
fn a_stream_grows_skips_its_gaps_and_starts_over_with_the_game() {
    let pieces = pieces_of_a_game(&Folder::yard());
    let mut bench = Folder::empty().open("");
    bench.open_stream("game", Recording::read(&pieces[0]).unwrap()).unwrap();
    for bytes in [&pieces[1][..], &pieces[3]].concat().chunks(97) {
        bench.receive(bytes).unwrap();
        bench.finish_work();
    }
    assert_eq!((timeline(&bench).ticks(), timeline(&bench).gaps().pop()), (0..200, Some(100..150)));
    ask(&mut bench, TimeCommand::Seek(120));
    assert_eq!(game(&bench).tick(), 150);
    bench.apply(Command::StepBack);
    assert_eq!(game(&bench).tick(), 99);
    step(&mut bench, 1);
    assert_eq!(game(&bench).tick(), 150);
    bench.receive(&pieces[0]).unwrap();
    bench.finish_work();
    assert_eq!(timeline(&bench).ticks(), 0..50);
}

#[test]
fn a_gif_has_every_picture_at_one_size_and_an_abandoned_one_leaves_nothing() {
    let folder = Folder::empty();
    for (name, is_closed) in [("dropped.gif", false), ("kept.gif", true)] {
        let writer = GifWriter::create(&folder.path(name)).unwrap();
        for (width, red) in [(1800, 0), (60, 200), (60, 200)] {
            writer.add(image::RgbaImage::from_pixel(width, 8, image::Rgba([red, 9, 9, 255])));
        }
        if is_closed {
            writer.close();
        }
        assert_eq!(writer.outcome().is_ok(), is_closed);
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
    let file = std::io::Cursor::new(std::fs::read(folder.path("kept.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let seen: Vec<_> = frames.iter().map(|frame| (frame.buffer().dimensions(), frame.buffer()[(3, 1)][0])).collect();
    assert_eq!(seen, [((900, 4), 0), ((900, 4), 200), ((900, 4), 200)]);
}
