use tropism::{Behaviour, Bundle, Error, Spawn, World};

use crate::support::{DT, family};

const BASE: &str = "Behaviour(\n  params: { \"speed\": 10 },\n  steering: { \"go\": Wander() },\n  motion: Heading(speed: \"speed\"),\n)";
const CHILD: &str = r#"Behaviour(extends: "../shared/base.ron", params: { "speed": 30 })"#;

fn bundle(files: &[(&str, &str)]) -> Bundle {
    let behaviours: Vec<_> = files.iter().map(|(path, text)| Behaviour::parse(path, text).unwrap()).collect();
    Bundle::read(&Bundle::new(&behaviours).unwrap().to_bytes()).unwrap()
}

fn with_bot(bundle: &Bundle, name: &str) -> World {
    let mut world = World::new(3);
    world.load_bundle(bundle).unwrap();
    world.spawn(1, Spawn { behaviour: Some(world.find_behaviour(name).unwrap()), ..Spawn::default() }).unwrap();
    world
}

fn speed(world: &mut World) -> f32 {
    world.step(DT).unwrap();
    glam::Vec2::from(world.intent(1).unwrap().velocity()).length().round()
}

#[test]
fn the_bytes_do_not_depend_on_folder_order_or_line_ends() {
    let bytes = |root: &str, base: &str, is_reversed: bool| {
        let [child, parent] = ["bots/fast.ron", "shared/base.ron"].map(|path| format!("{root}{path}"));
        let mut both = [family(&[(&child, CHILD), (&parent, base)]).unwrap(), family(&[(&parent, base)]).unwrap()];
        both.rotate_left(is_reversed.into());
        Bundle::new(&both).unwrap().to_bytes()
    };
    assert_eq!(bytes("", BASE, false), bytes("/home/me/game/", &BASE.replace('\n', "\r\n"), true));
    assert_ne!(bytes("", BASE, false), bytes("", &BASE.replace("10", "11"), false));
}

#[test]
fn a_bundled_bot_decides_as_its_file_does_wherever_its_parent_lay() {
    for parent in ["../shared/base.ron", "/game/shared/base.ron"] {
        let child = CHILD.replace("../shared/base.ron", parent);
        let file = family(&[("/game/bots/fast.ron", &child), ("/game/shared/base.ron", BASE)]).unwrap();
        let bundled = with_bot(&Bundle::new(std::slice::from_ref(&file)).unwrap(), "fast");
        let mut bundled = World::from_snapshot(&bundled.snapshot()).unwrap();
        let mut plain = World::new(3);
        let behaviour = Some(plain.add_behaviour(&file));
        plain.spawn(1, Spawn { behaviour, ..Spawn::default() }).unwrap();
        assert_eq!((speed(&mut bundled), speed(&mut plain)), (30.0, 30.0));
        assert_eq!(bundled.intent_hash(), plain.intent_hash());
    }
}

#[test]
fn a_name_needs_only_as_many_folders_as_make_it_unique() {
    let bundle = bundle(&[("x/mass/hunter.ron", BASE), ("x/arena/hunter.ron", BASE), ("x/mass/grazer.ron", BASE)]);
    assert!(bundle.behaviours().map(|(name, _)| name).eq(["arena/hunter", "grazer", "mass/hunter"]));
    let world = with_bot(&bundle, "mass/grazer.ron");
    let refusal = |name| world.find_behaviour(name).unwrap_err().to_string();
    assert!(refusal("hunter").ends_with("say which of `arena/hunter`, `mass/hunter`"));
    assert!(refusal("razer").ends_with("did you mean `grazer`?"));
}

#[test]
fn loading_again_reloads_even_if_the_export_has_grown_a_folder() {
    let mut world = with_bot(&bundle(&[("a/bot.ron", BASE)]), "bot");
    assert_eq!(speed(&mut world), 10.0);
    world.load_bundle(&bundle(&[("a/bot.ron", &BASE.replace("10", "50")), ("b/other.ron", BASE)])).unwrap();
    assert_eq!((speed(&mut world), world.behaviours().count()), (50.0, 2));
}

#[test]
fn any_damage_is_an_error() {
    let bytes = bundle(&[("bot.ron", BASE)]).to_bytes();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 4;
        for damaged in [&changed[..], &bytes[..at]] {
            assert!(matches!(Bundle::read(damaged), Err(Error::Damaged(_))), "at {at}");
        }
    }
    assert!(Bundle::read(b"TROPBNDL\0\x02").unwrap_err().to_string().contains("format 2, from a newer Tropism"));
    assert!(Bundle::read(BASE.as_bytes()).unwrap_err().to_string().contains("`tropism export` writes bundles"));
}

#[test]
fn bundles_of_format_1_stay_readable() {
    let shipped = b"TROPBNDL\0\x01\x01\x01\x05a.ron\x01\0\x01\x0bBehaviour()\x75\xd2\x3c\xf4\xa6\xc7\x5f\x0a";
    assert!(Bundle::read(shipped).unwrap().behaviours().map(|(name, _)| name).eq(["a"]));
}

#[cfg(feature = "watch")]
#[test]
fn the_watcher_follows_a_parent_and_reports_a_mistake_once() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let look = |watcher: &mut tropism::Watcher, world: &mut World| {
        std::thread::sleep(std::time::Duration::from_millis(101));
        watcher.poll(world)
    };
    save("bots.tropism", &bundle(&[("bot.ron", BASE)]).to_bytes());
    let (mut world, mut watcher) = (World::new(0), tropism::Watcher::new(folder.path().join("bots.tropism")));
    assert_eq!(watcher.poll(&mut world), Ok(true));
    world.spawn(1, Spawn { behaviour: world.find_behaviour("bot").ok(), ..Spawn::default() }).unwrap();
    save("bots.tropism", &bundle(&[("bot.ron", &BASE.replace("10", "20"))]).to_bytes());
    assert_eq!((look(&mut watcher, &mut world), speed(&mut world)), (Ok(true), 20.0));

    save("bot.ron", br#"Behaviour(extends: "base.ron")"#);
    save("base.ron", BASE.as_bytes());
    let mut watcher = tropism::Watcher::new(folder.path().join("bot.ron"));
    assert_eq!((watcher.poll(&mut world), speed(&mut world)), (Ok(true), 10.0));
    save("base.ron", b"Behaviour(");
    let looks =
        [(); 3].map(|()| look(&mut watcher, &mut world).map_err(|error| error.to_string().contains("base.ron:1")));
    assert_eq!((looks, speed(&mut world)), ([Ok(false), Err(true), Ok(false)], 10.0));
    save("base.ron", BASE.replace("10", "70").as_bytes());
    assert_eq!((look(&mut watcher, &mut world), speed(&mut world)), (Ok(true), 70.0));
}
