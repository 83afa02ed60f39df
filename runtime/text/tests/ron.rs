//! Holds the tree to the `ron` crate, on random files and on those files with a slip in them.

use fastrand::Rng;
use ron::Value;
use tropism_text::{Node, NodeKind, Report, SourceFile, Tree};

const SCALARS: &[&str] = &[
    "0",
    "-12",
    "+7",
    "1_000",
    "0x1F",
    "0b101",
    "-0o17",
    "1.5",
    ".5",
    "5.",
    "-2e3",
    "1.5E-2",
    "1.5f32",
    "3u8",
    "-4i64",
    "true",
    "false",
    "\"\"",
    "\"a b\"",
    r#""\"\\\n\t\u{e9}\x41""#,
    "\"é 漢\"",
    r##"r#"a "b" \c"#"##,
    "r\"x\"",
    "\"a\nb\"",
    "Word",
];
const GAPS: &[&str] = &["", "", "", " ", "\n", "\r\n", "\t", " // a ) \"\n", "/* b /* c */ ] */"];
const HEADERS: &[&str] = &["", "", "#![enable(implicit_some)]\n", "#![type = \"a[0]\"]"];

fn pick<'a>(rng: &mut Rng, from: &[&'a str]) -> &'a str {
    from[rng.usize(..from.len())]
}

fn value(rng: &mut Rng, depth: u32) -> String {
    let (open, close, key): (_, _, fn(usize) -> String) = match rng.u32(if depth == 0 { 0..1 } else { 0..6 }) {
        0 | 1 => return pick(rng, SCALARS).to_owned(),
        2 => ("[", "]", |_| String::new()),
        3 => ("{", "}", |index| format!("\"key {index}\":")),
        4 => (pick(rng, &["(", "Name(", "Name ("]), ")", |index| format!("field_{index}:")),
        _ => ("(", ")", |_| String::new()),
    };
    let item =
        |index| [pick(rng, GAPS), &key(index), pick(rng, GAPS), &value(rng, depth - 1), pick(rng, GAPS)].concat();
    let items: Vec<String> = (0..2 + depth as usize % 2).map(item).collect();
    [open, &items.join(","), pick(rng, &["", ","]), pick(rng, GAPS), close].concat()
}

fn is_same(ours: &Node, theirs: &Value) -> bool {
    match (&ours.kind, theirs) {
        (NodeKind::Number(ours), Value::Number(theirs)) => *ours as f32 == theirs.into_f64() as f32,
        (NodeKind::Bool(ours), Value::Bool(theirs)) => ours == theirs,
        (NodeKind::Text(ours), Value::String(theirs)) => ours == theirs,
        (NodeKind::List(ours) | NodeKind::Tuple(_, ours), Value::Seq(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| is_same(ours, theirs))
        }
        (NodeKind::Struct(_, ours), Value::Unit) => ours.is_empty(),
        (NodeKind::Map(ours) | NodeKind::Struct(_, ours), Value::Map(theirs)) => {
            let theirs_of = |name: &str| theirs.get(&Value::String(name.to_owned()));
            ours.len() == theirs.len()
                && ours.iter().all(|it| theirs_of(&it.name).is_some_and(|theirs| is_same(&it.value, theirs)))
        }
        _ => false,
    }
}

/// Returns whether the text was accepted.
fn compare(text: &str) -> bool {
    let report = Report::default();
    let tree = Tree::parse(&SourceFile::new("a.ron", text), &report);
    assert_eq!(String::from_iter(tree.tokens.iter().map(|token| &text[token.bytes.clone()])), text);
    if !report.has_errors() {
        let theirs: Value = ron::from_str(text).unwrap_or_else(|error| panic!("{text:?} is not RON: {error}"));
        assert!(is_same(&tree.root, &theirs), "{text:?} is {theirs:?}");
    }
    !report.has_errors()
}

#[test]
fn valid_ron_is_read_alike_and_nothing_else_is_accepted() {
    let (mut rng, mut refused) = (Rng::with_seed(16), 0);
    for _ in 0..3000 {
        let text = format!("{}({}, 0)", pick(&mut rng, HEADERS), value(&mut rng, 3));
        assert!(compare(&text), "{text:?} is refused");
        for _ in 0..8 {
            let (mut slipped, at) = (text.clone(), text.floor_char_boundary(rng.usize(..text.len())));
            match rng.bool() {
                true => _ = slipped.remove(at),
                false => slipped.insert(at, rng.choice(b"()[]{},:\"'\\/*.-_e0x #".to_vec()).unwrap().into()),
            }
            refused += u32::from(!compare(&slipped));
        }
    }
    assert!(refused > 5000);
}
