//! A behaviour file, through the compiler, the warnings, colouring and completion.
#![no_main]

use tropism::Behaviour;
use tropism_fuzz::{Among, loaded, playing};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = loaded(tropism_text::decode_text(bytes)) else { return };
    let styles = tropism_documents::highlight(&text);
    assert!(
        styles.is_sorted_by_key(|(bytes, _)| bytes.end)
            && styles.iter().all(|(bytes, _)| text.get(bytes.clone()).is_some())
    );
    let files = std::collections::BTreeMap::from([("bot.ron".to_owned(), text.to_string())]);
    let mut analysis = tropism_editor::lab::new_analysis();
    analysis.refresh(&files, &[("bot.ron", Some(tropism_documents::FileKind::Behaviour))]);
    tropism_documents::completions(
        analysis.index(),
        None,
        "bot.ron",
        &text,
        text.floor_char_boundary(text.len() * 2 / 3),
    );
    if let Some(behaviour) = loaded(Behaviour::load_from(&Among { path: "bot.ron", text: &text }, "bot.ron")) {
        playing::run(&behaviour);
    }
});
