//! Only the changed text changes, however the file is laid out and saved.

use super::*;
use fastrand::Rng;
use tropism_editor::documents::syntax::{self, Key};
use tropism_editor::workbench::{Command, Workbench};

const GAPS: [&str; 9] =
    ["", " ", "\n", "\r\n", "\t", "\n    ", " /* \"p0\": 1, ) */ ", " // é, \"p1\": 2 }\n", " /* a /* b */ */"];
const NUMBERS: [&str; 6] = ["1", "1.25", ".5", "-3", "1e2", "+7"];

/// A behaviour with random gaps between its tokens, in pieces, and which of them are its params' values.
fn messy(random: &mut Rng) -> (Vec<String>, Vec<usize>) {
    let mut tokens = vec!["Behaviour", "(", "doc", ":", "\"p0: 5 // 狐\"", ",", "params", ":", "{"];
    let mut values = Vec::new();
    for name in ["\"p0\"", "\"p1\"", "\"p2\""] {
        let is_long = random.bool();
        tokens.extend([name, ":"]);
        tokens.extend(["(", "range", ":", "(0, 1)", ",", "value", ":"].into_iter().filter(|_| is_long));
        values.push(2 * tokens.len() + 1);
        tokens.push(random.choice(NUMBERS).unwrap());
        tokens.extend(is_long.then_some(")"));
        tokens.extend((name != "\"p2\"" || random.bool()).then_some(","));
    }
    tokens.extend(["}", ")", ""]);
    (tokens.into_iter().flat_map(|token| [random.choice(GAPS).unwrap(), token]).map(str::to_owned).collect(), values)
}

fn encoded(text: &str, encoding: usize) -> Vec<u8> {
    let marked = format!("\u{FEFF}{text}");
    match encoding {
        0 => text.into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

#[test]
fn setting_a_param_changes_its_bytes_alone_and_undo_restores_them() {
    let (mut random, folder) = (Rng::with_seed(6), Folder::empty());
    for case in 0..60 {
        let ((mut pieces, values), encoding, index) = (messy(&mut random), case % 4, random.usize(..3));
        let before = encoded(&pieces.concat(), encoding);
        folder.write("bot.ron", &before);
        let mut bench: Workbench = folder.open("bot.ron");
        bench.apply(Command::Edit(param("bot.ron", &format!("p{index}"), 42.5)));
        pieces[values[index]] = "42.5".to_owned();
        let saved = || std::fs::read(folder.path("bot.ron")).unwrap();
        assert!(saved() == encoded(&pieces.concat(), encoding), "{}\n{}", said(&bench), pieces.concat());
        file(&mut bench, FileCommand::Undo);
        assert!(saved() == before);
    }
}

#[test]
fn adding_an_entry_only_inserts_and_removing_one_keeps_the_comments_around_it() {
    let mut random = Rng::with_seed(7);
    let names = |text: &str| {
        let root = syntax::parse(text).unwrap_or_else(|| panic!("{text}"));
        let params = syntax::children(syntax::find(&root, &Key::path(&["params"])).unwrap());
        params.iter().map(|(key, _)| key.text().to_owned()).collect::<Vec<_>>()
    };
    for _ in 0..400 {
        let (text, keys) = (messy(&mut random).0.concat(), Key::path(&["params", "new"]));
        let added = syntax::set(&text, &keys, "9").unwrap();
        assert_eq!(names(&added), ["p0", "p1", "p2", "new"]);
        let mut rest = added.chars();
        assert!(text.chars().all(|old| rest.any(|new| new == old)), "{added}");
        let removed = syntax::remove(&added, &keys).unwrap();
        assert_eq!(removed.split_whitespace().collect::<String>(), text.split_whitespace().collect::<String>());

        let gone = format!("p{}", random.usize(..3));
        let fewer = syntax::remove(&text, &Key::path(&["params", &gone])).unwrap();
        assert_eq!(names(&fewer), names(&text).into_iter().filter(|name| *name != gone).collect::<Vec<_>>());
    }
}

#[test]
fn an_override_follows_the_layout_of_its_file_and_a_reset_leaves_no_trace() {
    let folder = Folder::yard();
    let before = "Behaviour(\r\n\textends: \"animal.ron\" // sly\r\n)";
    folder.write(crate::support::CHILD, before);
    let (mut bench, child) = (folder.open(""), crate::support::CHILD);
    bench.apply(Command::Edit(param(child, "speed", 75.0)));
    let after = "Behaviour(\r\n\textends: \"animal.ron\", // sly\r\n\tparams: {\r\n\t\t\"speed\": 75,\r\n\t}\r\n)";
    assert_eq!(read(&folder, child), after);
    bench.apply(Command::Edit(Edit::ResetParam { file: child.to_owned(), name: "speed".to_owned() }));
    assert_eq!(read(&folder, child), before);
}

#[test]
fn typing_keeps_each_lines_own_end() {
    assert_eq!(syntax::retyped("a\r\nb\nc\r\nd\r\n", "a\nb\ncx\ny\nd\n"), "a\r\nb\ncx\r\ny\r\nd\r\n");
    assert_eq!(syntax::retyped("a\r\nb", "ab"), "ab");
}
