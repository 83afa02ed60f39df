//! What the window says about costs, idle terms and other files, and what it draws for a bot.

use egui::Shape;

use super::*;

fn shapes(window: &Window) -> impl Iterator<Item = &Shape> {
    window.0.output().shapes.iter().map(|clipped| &clipped.shape)
}

fn times_drawn(window: &Window, text: &str) -> usize {
    shapes(window).filter(|shape| matches!(shape, Shape::Text(it) if it.galley.text() == text)).count()
}

#[test]
fn the_profile_puts_a_costly_sense_first_links_to_it_and_comes_to_rest() {
    let folder = Folder::yard();
    folder.edit(PARENT, "count: 9), score", "count: 1000), every: 0.001, score");
    folder.edit(PARENT, r#""drift": "(0, 1)""#, r#""drift": Seek(target: "den")"#);
    let mut window = Window::paused(folder.open(""));
    assert!(!window.has("Thinking takes"));
    window.click("View");
    window.click("Profile");
    window.0.run_steps(45);
    let top = |label| window.button(label).rect().top();
    assert!(window.has("Thinking takes") && top("sense den") < top("steering pounce"));
    assert!(!window.0.ctx.has_requested_repaint(), "{:?}", window.0.ctx.repaint_causes());
    window.click("sense den");
    assert!(window.has(r#"Line 5: "den": Best("#));
}

#[test]
fn a_term_that_gives_nothing_says_why() {
    let folder = Folder::yard();
    folder.edit(ARENA, r#"tags: "hen""#, r#"tags: "duck""#);
    folder.edit(PARENT, r#""drift": "(0, 1)""#, r#""drift": Push(vector: "(0, 1)", when: "time > 50")"#);
    let window = Window::paused(folder.open(""));
    assert_eq!([times_drawn(&window, "no prey"), times_drawn(&window, "needs time > 50")], [1, 1]);
}

#[test]
fn a_value_is_marked_where_it_is_while_it_is_pointed_at() {
    let folder = Folder::yard();
    folder.edit(PARENT, r#"values: { "#, r#"values: { "lookout": "(900, 700)", "#);
    let mut window = Window::paused(folder.open(""));
    let is_marked = |window: &Window| {
        shapes(window).any(|it| matches!(it, Shape::Circle(dot) if dot.center == window.on_screen([900.0, 700.0])))
    };
    assert!(!is_marked(&window));
    window.button("lookout").hover();
    window.0.run_steps(3);
    assert!(is_marked(&window));
}

#[test]
fn a_bot_has_its_own_colour_and_a_range_reads_as_one() {
    let folder = Folder::yard();
    folder.edit(ARENA, r#""fox": ("#, r##""fox": (colour: "#f2efe6", "##);
    folder.edit(PARENT, "every: 100", "within: 300");
    let window = Window::paused(folder.open(""));
    let wool = egui::Color32::from_rgb(0xf2, 0xef, 0xe6);
    let is_body = |shape: &&Shape| matches!(shape, Shape::Circle(it) if it.fill == wool && it.stroke.color == wool);
    assert_eq!(shapes(&window).filter(is_body).count(), 2);
    assert_eq!(times_drawn(&window, "looks forpreywithin 300"), 1);
}

#[test]
fn a_file_that_was_already_broken_opens_the_problems_only_if_it_is_needed() {
    let folder = Folder::yard();
    folder.write("arenas/draft.ron", "Arena(kindz: {})");
    let window = Window::open(folder.open(ARENA));
    assert!(window.has("1 error") && !window.has("arenas/draft.ron:1"));
    assert!(Window::open(folder.open("arenas/draft.ron")).has("arenas/draft.ron:1"));
}

#[test]
fn a_seed_gives_the_run_that_it_gives_without_a_window_even_if_the_arena_is_mended_first() {
    let folder = Folder::yard();
    let mut bench = folder.open(ARENA);
    bench.start_with_seed(41).unwrap();
    bench.run_to(30, None).unwrap();
    let mut alone = tropism_sandbox::Sandbox::new(game(&bench).arena(), 41);
    (0..30).for_each(|_| alone.step(&Default::default()));
    assert_eq!(game(&bench).hash(), alone.hash());

    folder.edit(ARENA, "watch:", "wach:");
    let mut bench = folder.open(ARENA);
    bench.start_with_seed(41).unwrap();
    folder.edit(ARENA, "wach:", "watch:");
    poll_until(&mut bench, |bench| bench.session.scene().is_some());
    assert_eq!(game(&bench).seed(), 41);
}
