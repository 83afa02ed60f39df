use crate::support::*;

const FILES: [(&str, &str); 4] = [("a.tmx", CRYPT_TMX), ("a.tmj", CRYPT_TMJ), ("a.ldtk", KEEP), ("a.map", MARSH)];

#[test]
fn marks_line_ends_and_blank_lines_change_nothing() {
    for (path, text) in FILES {
        let (clean, text) = (load(&[(path, text)], &guess()).unwrap(), text.replace("\r\n", "\n"));
        let windows = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
        for variant in [&windows, &text.replace('\n', "\r"), &text.replace('\n', " \n"), text.trim_end()] {
            assert_same(&load(&[(path, variant)], &guess()).unwrap(), &clean);
        }
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for (path, text) in FILES {
        for end in (0..text.trim_end().len()).step_by(7) {
            assert_refused(load(&[(path, &text[..end])], &guess()), &[path]);
        }
    }
}

#[test]
fn a_changed_file_is_refused_or_gives_finite_geometry() {
    const NUMBERS: [&str; 10] = ["0", "-1", "1", "7", "4096", "0.001", "2147483647", "4294967295", "3e38", "NaN"];
    let mut random = fastrand::Rng::with_seed(4);
    for (path, text) in FILES.into_iter().cycle().take(4000) {
        let mut text = text.to_owned();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            let is_digit = |character: char| character.is_ascii_digit();
            if let Some(start) = text[at..].find(is_digit).map(|found| at + found).filter(|_| random.u8(..4) > 0) {
                let end = text[start..].find(|it| !is_digit(it)).map_or(text.len(), |found| start + found);
                text.replace_range(start..end, NUMBERS[random.usize(..NUMBERS.len())]);
            } else {
                text.replace_range(at..=at, &random.char(' '..='~').to_string());
            }
        }
        match load(&[(path, &text)], &guess()) {
            Ok(map) => {
                let geometry = format!("{:?}", (map.bounds, &map.pieces, &map.objects, &map.art));
                let mut words = geometry.split([' ', ',', '(', ')', '[', ']', '-']);
                assert!(
                    map.bounds.0.cmplt(map.bounds.1).all() && !words.any(|it| it == "NaN" || it == "inf"),
                    "{text}"
                );
            }
            Err(error) => assert!(error.message.starts_with(path)),
        }
    }
}
