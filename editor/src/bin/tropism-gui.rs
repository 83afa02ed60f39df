//! The program to double-click: it starts `tropism` with no console. That stays a console program, as a shell on Windows
//! neither waits for any other kind nor takes its exit code.

#![windows_subsystem = "windows"]

use std::io;
use std::process::{Command, ExitCode, Output, Stdio};

fn run() -> io::Result<Output> {
    let name = format!("tropism{}", std::env::consts::EXE_SUFFIX);
    let mut command = Command::new(std::env::current_exe()?.with_file_name(name));
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.args(std::env::args_os().skip(1)).stdout(Stdio::null()).output()
}

fn main() -> ExitCode {
    let cause = match run() {
        Ok(output) if output.status.success() => return ExitCode::SUCCESS,
        Ok(output) => format!("{}\n{}", String::from_utf8_lossy(&output.stderr), output.status),
        Err(error) => format!("The program `tropism` must be in the same folder as this one: {error}"),
    };
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Tropism").set_description(cause).show();
    ExitCode::FAILURE
}
