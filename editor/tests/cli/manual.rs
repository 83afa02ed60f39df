//! Keeps every page true: its examples load, its links lead somewhere, and the commands are all there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};
use walkdir::WalkDir;

use crate::support::*;

#[derive(Default)]
struct Page {
    path: PathBuf,
    text: String,
    /// Each with its language.
    blocks: Vec<(String, String)>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let text = std::fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.canonicalize().unwrap(), text: text.clone(), ..Self::default() };
        let (mut inner, mut language) = (String::new(), String::new());
        for event in TextMergeStream::new(Parser::new_ext(&text, Options::ENABLE_TABLES)) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string())
                }
                Event::Start(Tag::Heading { .. }) => inner.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    inner.clear();
                    language = if let CodeBlockKind::Fenced(name) = kind { name.to_string() } else { String::new() };
                }
                Event::Text(text) | Event::Code(text) => inner += &text,
                Event::End(TagEnd::CodeBlock) => page.blocks.push((language.clone(), inner.clone())),
                Event::End(TagEnd::Heading(_)) => {
                    let kept = inner.replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "");
                    page.anchors.push(kept.to_lowercase().replace(' ', "-"));
                }
                _ => {}
            }
        }
        page
    }
}

fn pages() -> Vec<Page> {
    let docs = WalkDir::new(format!("{ROOT}/docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let is_built = |name: &str| ["target", "node_modules", "dist", ".git"].contains(&name);
    let all = WalkDir::new(ROOT).into_iter().filter_entry(|entry| !is_built(&entry.file_name().to_string_lossy()));
    let readmes = all
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.ends_with("README.md") || path.ends_with("CONTRIBUTING.md"));
    let paths = docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain(readmes);
    paths.map(|path| Page::read(&path)).collect()
}

/// The files that an example can be, or be a part of, with `…` in its place. They lie among the samples.
const FRAMES: [(&str, &str); 8] = [
    ("behaviours/survival", "Behaviour(…)"),
    ("behaviours/survival", "…"),
    ("samples/checks", "…"),
    ("arenas", "…"),
    ("arenas", r#"Arena(extends: "cast.ron", …)"#),
    ("arenas", r#"Arena(extends: "cast.ron", effects: { … })"#),
    ("behaviours", r#"Behaviour(extends: "rabbit.ron", states: { … })"#),
    ("samples/checks", r#"Check(extends: "dodge.ron", expect: { … })"#),
];

/// What parts of arenas speak of.
const CAST: &str = r#"Arena(kinds: {
    "hero": (attributes: { "stamina": 100, "invulnerable": 0 }),
    "sheep": (attributes: { "penned": 0 }),
    "hawk": (),
    "hen": (),
}, effects: { "shoot": (by: "hero", on: Action("shoot"), do: Flash(radius: 5)) })"#;

#[test]
fn every_ron_example_loads_without_a_warning() {
    let folder = Folder::with(&[
        ("arenas/cast.ron", CAST),
        ("behaviours/ogre.ron", r#"Behaviour(actions: { "slam": (cooldown: 1) })"#),
        ("behaviours/rabbit.ron", include_str!("../../../docs/debugging/rabbit.ron")),
    ]);
    assert_eq!(folder.tropism(&["new", ".", "--samples"]).code, 0);
    let objections = |example: &str| {
        let objection = |(within, frame): &(&str, &str)| {
            let path = format!("{within}/example.ron");
            folder.write(&path, frame.replace('…', example).as_bytes());
            let reply = folder.tropism(&["check", &path]);
            // An excerpt may declare what the rest of its file would use.
            let is_excused = |line: &str| *frame != "…" && line.contains(": warning: nothing uses the ");
            let has_warning = reply.out.lines().any(|line| line.contains(": warning: ") && !is_excused(line));
            (reply.code != 0 || has_warning).then(|| format!("As {frame}:\n{}", reply.out))
        };
        FRAMES.iter().map(objection).collect::<Option<String>>()
    };
    assert!(objections(r#"steering: { "go": Sek(target: "(0, 0)") },"#).is_some());

    let mut checked = 0;
    for Page { path, blocks, .. } in pages() {
        for (language, example) in blocks {
            let looks_like_ron = ["Behaviour(", "Arena(", "Check("].iter().any(|start| example.starts_with(start))
                || (language.is_empty() && example.trim_end().ends_with("),"));
            if language == "ron" || looks_like_ron {
                let said = objections(&example).unwrap_or_default();
                assert!(said.is_empty(), "{} has an example that fits no frame:\n{example}\n{said}", path.display());
                checked += 1;
            }
        }
    }
    assert!(checked > 20);
    assert_says(&tropism(&["check", "docs"]).out, &["no problems"]);
}

#[test]
fn every_link_leads_somewhere_and_every_page_has_one_to_it() {
    let (pages, mut broken, mut reached) = (pages(), Vec::new(), BTreeSet::new());
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name("").join(file) };
            match path.canonicalize() {
                Ok(path) if anchor.is_empty() || Page::read(&path).anchors.iter().any(|it| it == anchor) => {
                    reached.extend((path != page.path).then_some(path));
                }
                _ => broken.push(format!("{} links to {link}", page.path.display())),
            }
        }
    }
    let lost = pages.iter().filter(|page| !page.path.ends_with("README.md") && !reached.contains(&page.path));
    broken.extend(lost.map(|page| format!("nothing links to {}", page.path.display())));
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_subcommand_and_option_is_in_the_manual() {
    let manual: String = pages().into_iter().map(|page| page.text).collect();
    let (help, page) = (tropism(&["--help"]).out, Page::read(Path::new(&format!("{ROOT}/docs/cli.md"))).text);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help").collect();
    assert!(names.contains(&"check"));
    let mut missing: Vec<String> =
        names.iter().map(|name| format!("`tropism {name} ")).filter(|it| !page.contains(it)).collect();
    for help in names.iter().map(|name| tropism(&[name, "--help"]).out).chain([help.clone()]) {
        let options = help.split(|it: char| !it.is_alphanumeric() && it != '-').filter(|word| word.starts_with("--"));
        missing.extend(options.filter(|option| !manual.contains(option)).map(str::to_owned));
    }
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_readme_names_the_rust_that_the_editor_needs() {
    assert_says(include_str!("../../../README.md"), &[concat!("Rust ", env!("CARGO_PKG_RUST_VERSION"))]);
}
