//! The real `tropism` binary, as scripts call it.

mod calls;
mod cases;
mod check;
mod decide;
mod rules;
mod run;
mod support;
