use fastrand::Rng;
use tropism_documents::syntax::laid_out;
use tropism_text::{TokenKind, tokens};

use crate::support::*;

#[test]
fn the_samples_and_the_starter_project_are_laid_out_already() {
    let reply = tropism(&["fmt", "--check", "behaviours", "samples/arenas", "samples/checks"]);
    assert_eq!(reply.code, 0, "{}{}", reply.out, reply.err);
    let folder = Folder::with(&[]);
    folder.tropism(&["new", "game"]);
    assert_eq!(folder.tropism(&["fmt", "--check", "game"]).code, 0);
}

#[test]
fn it_tidies_spaces_commas_and_lines_and_keeps_comments_where_they_are() {
    let messy = "\n// A hen.\n#![enable(implicit_some)]\nBehaviour( // top\n\tparams:{\"speed\" :1e2 ,},senses:{ },\n\n\n\n  /* when */ states : {\n\"a\":(weight:Product({\n\"x\":1 // why\n})),\n// last\n},motion:Heading(speed: /* fast */ \"speed\"\n)) // end";
    let tidy = r#"// A hen.
#![enable(implicit_some)]
Behaviour( // top
    params: { "speed": 1e2 },
    senses: {},

    /* when */ states: {
        "a": (weight: Product({
            "x": 1, // why
        })),
        // last
    },
    motion: Heading(speed: /* fast */ "speed"),
) // end
"#;
    assert_eq!(laid_out("hen.ron", messy).unwrap(), tidy);
}

/// All but white space and commas, then the comments.
fn substance(text: &str) -> (Vec<&str>, Vec<&str>) {
    let kept = tokens(text).filter(|it| !matches!(it.kind, TokenKind::Space | TokenKind::Mark(',')));
    kept.map(|it| text[it.bytes].trim_end()).partition(|it| !it.starts_with('/'))
}

#[test]
fn any_spacing_of_a_sample_keeps_its_meaning_and_comments_and_settles_at_once() {
    let files = walkdir::WalkDir::new(format!("{ROOT}/behaviours")).sort_by_file_name().into_iter().flatten();
    let files = Vec::from_iter(files.filter(|it| it.path().extension().is_some_and(|ending| ending == "ron")));
    assert!(files.len() > 50);
    for (file, seed) in files.iter().cycle().zip(0..400) {
        let (sample, mut random) = (std::fs::read_to_string(file.path()).unwrap(), Rng::with_seed(seed));
        let (mut messy, rarity) = (String::new(), random.usize(2..60));
        for token in tokens(&sample).filter(|it| it.kind != TokenKind::Space) {
            messy.extend([&sample[token.bytes], if token.kind == TokenKind::Comment { "\n" } else { "" }]);
            let gaps =
                [" ", "\n", "\t\n\n\n", " // note\n", "\n// meant\n", " /* 狼 */ ", "/* a\n b */", "\n/* c */\n"];
            messy.extend((random.usize(..rarity) == 0).then(|| gaps[random.usize(..gaps.len())]));
        }
        let tidy = laid_out("sample.ron", &messy).unwrap_or_else(|problems| panic!("seed {seed}: {problems}"));
        assert_eq!(substance(&tidy), substance(&messy), "seed {seed}");
        let again = laid_out("sample.ron", &tidy).unwrap_or_else(|problems| panic!("seed {seed}: {problems}"));
        assert!(again == tidy, "seed {seed}:\n{}", diffy::create_patch(&tidy, &again));
        assert!(tidy.lines().all(|line| line == line.trim_end()), "seed {seed}:\n{tidy}");
    }
}

#[test]
fn a_long_line_is_cut_unless_it_is_marked_as_meant() {
    let long = format!(r#"    actions: {{ "bark": (chance: 25, when: "{}true") }},"#, "true and ".repeat(12));
    let folder = Folder::with(&[
        ("a.ron", &format!("Behaviour(\n{long}\n)")),
        ("b.ron", &format!("Behaviour(\n{long} // meant\n)")),
    ]);
    assert_eq!(folder.tropism(&["fmt", "."]).code, 0);
    assert_eq!([folder.text("a.ron").lines().count(), folder.text("b.ron").lines().count()], [8, 3]);
    assert_says(&folder.tropism(&["check", "b.ron"]).out, &["no problems"]);
}

#[test]
fn it_keeps_a_files_encoding_and_leaves_broken_and_foreign_ones_alone() {
    let (scene, broken) = ("(resources:{},entities:{})", "Behaviour(params:{ \"a\" 1 })");
    let folder = Folder::with(&[("level.scn.ron", scene), ("broken.ron", broken)]);
    let utf16 = |text: &str| Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    folder.write("wide.ron", &utf16("Behaviour(\r\ndoc:\"狼\")"));
    let reply = folder.tropism(&["fmt", "--check", "wide.ron"]);
    assert_eq!((reply.code, reply.out.as_str()), (1, "wide.ron\n1 of 1 file would change\n"));
    let reply = folder.tropism(&["fmt", "."]);
    assert_eq!(reply.code, 1);
    assert_says(&reply.err, &["broken.ron:1:", "skipped level.scn.ron"]);
    assert_eq!(folder.read("wide.ron"), utf16("Behaviour(\r\n    doc: \"狼\",\r\n)\r\n"));
    assert_eq!([folder.text("level.scn.ron"), folder.text("broken.ron")], [scene, broken]);
}
