use std::process::ExitCode;

use tropism_editor::ui;

fn main() -> ExitCode {
    match ui::open(ui::Launch { path: std::env::args_os().nth(1).map(Into::into), ..ui::Launch::default() }) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
