//! The real `tropism` binary, as scripts call it.

mod audit;
mod calls;
mod cases;
mod check;
mod checks;
mod decide;
mod experiments;
mod export;
mod fit;
mod fmt;
mod formats;
mod imports;
mod levels;
mod limits;
mod lsp;
mod manual;
mod outputs;
mod parts;
mod recordings;
mod rules;
mod run;
mod set;
mod settings;
mod support;
mod warnings;
mod windows;
