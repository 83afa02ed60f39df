//! A behaviour file, through the compiler and through the text editor's colouring.
#![no_main]

use tropism::Behaviour;
use tropism_editor::workbench::syntax;
use tropism_fuzz::{Among, loaded, playing};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = loaded(tropism_text::decode_text(bytes)) else { return };
    syntax::scan(&text, |token, _| _ = syntax::formula_tokens(token.inside().1));
    if let Some(behaviour) = loaded(Behaviour::load_from(&Among { path: "bot.ron", text: &text }, "bot.ron")) {
        playing::run(&behaviour);
    }
});
