//! No modules import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};

use walkdir::WalkDir;

use crate::support::ROOT;

/// The first name of each path that follows `prefix`, as `a` and `c` in `prefix{a::b, c}`.
fn named_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let word = |text: &'a str| text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        names.push(word(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    // A path that opens with a brace has no name before it.
    names.retain(|name| !name.is_empty());
    names
}

/// The modules in `folder` that are in a circle, or import one that is.
fn tangled(folder: &str, root: &str, prefix: &str) -> Vec<String> {
    let folder = std::path::Path::new(ROOT).join(folder);
    let code_of = |path: &std::path::Path| {
        let text = std::fs::read_to_string(path).unwrap();
        String::from_iter(
            text.split("#[cfg(test)]").next().unwrap().lines().filter(|it| !it.trim_start().starts_with("//")),
        )
    };
    let (root, mut codes) = (code_of(&folder.join(root)), BTreeMap::<String, String>::new());
    for file in WalkDir::new(&folder).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        let module =
            file.path().strip_prefix(&folder).unwrap().iter().next().unwrap().to_string_lossy().replace(".rs", "");
        let is_top = file.depth() == 1 || file.depth() == 2 && file.file_name() == "mod.rs";
        *codes.entry(module).or_default() += &code_of(file.path()).replace("super::", if is_top { prefix } else { "" });
    }
    let home = |name: &str| {
        let exports = |module: &&String| named_after(&root, &format!("use {module}::")).contains(&name);
        codes.keys().find(|module| *module == name).or_else(|| codes.keys().find(exports))
    };
    let imports = |code| named_after(code, prefix).into_iter().filter_map(home).collect();
    let mut left: BTreeMap<&String, BTreeSet<&String>> =
        codes.iter().map(|(module, code)| (module, imports(code))).collect();
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > left.len());
    while let Some(&free) =
        left.keys().find(|&module| left[module].iter().all(|it| it == module || !left.contains_key(it)))
    {
        left.remove(free);
    }
    left.iter().map(|(module, imports)| format!("{module} imports {imports:?}")).collect()
}

#[test]
fn imports_run_one_way() {
    for (folder, root, prefix) in [
        ("runtime/src", "lib.rs", "crate::"),
        ("editor/src", "lib.rs", "crate::"),
        ("editor/src/ui", "mod.rs", "crate::ui::"),
    ] {
        assert_eq!(tangled(folder, root, prefix), [""; 0]);
    }
}
