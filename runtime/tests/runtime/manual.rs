//! Keeps the list of built-in names true. The editor's tests check the manual's examples.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tropism::library::{self, Builtin, Family};

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap().replace("\r\n", "\n")
}

const INTRODUCTION: &str = "# Built-in names

Every function and stock term of the [behaviour language](language.md). A setting with `=` may be left out. Functions
take their inputs in order; the capitalised kinds take them by name, as in `Seek(target: \"food\")`.

<!-- Generated from the runtime's library: run the tests with `UPDATE_DOCS=1` to rewrite it. -->
";

const FAMILIES: [(Family, &str); 9] = [
    (Family::Steering, "Steering terms"),
    (Family::Motion, "Motion"),
    (Family::Shape, "Shapes of formation"),
    (Family::Source, "Sources of candidates"),
    (Family::Score, "Scoring terms"),
    (Family::Curve, "Curves"),
    (Family::Rate, "Rates"),
    (Family::Constant, "Names in formulas"),
    (Family::Function, "Functions"),
];

fn signature(builtin: &Builtin) -> String {
    let param = |param: &library::Param| {
        param.default.map_or(param.name.to_owned(), |default| format!("{} = {default}", param.name))
    };
    let params: Vec<String> = builtin.params().iter().map(param).collect();
    if builtin.family() == Family::Constant {
        builtin.name().to_owned()
    } else {
        format!("{}({})", builtin.name(), params.join(", "))
    }
}

#[test]
fn the_reference_lists_every_built_in() {
    let mut page = INTRODUCTION.to_owned();
    for (family, heading) in FAMILIES {
        write!(page, "\n## {heading}\n\n| Written | Meaning |\n|---|---|\n").unwrap();
        for builtin in library::all().filter(|builtin| builtin.family() == family && !builtin.doc().is_empty()) {
            writeln!(page, "| `{}` | {} |", signature(builtin), builtin.doc()).unwrap();
        }
    }
    assert!(library::all().all(|builtin| FAMILIES.iter().any(|(family, _)| *family == builtin.family())));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(project("docs/builtins.md"), &page).unwrap();
    }
    assert!(page == read("docs/builtins.md"), "docs/builtins.md is out of date: run this test with UPDATE_DOCS=1");
}
