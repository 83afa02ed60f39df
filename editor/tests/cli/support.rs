use std::io::Write;
use std::process::{Command, Stdio};

use glam::Vec2;
use serde_json::Value as Json;
use tempfile::TempDir;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub struct Reply {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Reply {
    /// The JSON lines of a call that succeeded without a warning.
    #[track_caller]
    pub fn lines(&self) -> Vec<Json> {
        assert_eq!((self.code, self.err.as_str()), (0, ""));
        self.out.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
    }

    /// It failed with this code, printed no result, and said all of these things.
    #[track_caller]
    pub fn assert_fails(&self, code: i32, phrases: &[&str]) {
        assert_eq!((self.code, self.out.as_str()), (code, ""), "{}", self.err);
        assert_says(&self.err, phrases);
    }
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

/// In the repository's root, with no display.
pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tropism"));
    command.args(arguments).current_dir(ROOT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn finish(command: &mut Command, input: &[u8]) -> Reply {
    let mut child = command.spawn().unwrap();
    // A call that fails early never reads its input.
    child.stdin.take().unwrap().write_all(input).ok();
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Reply { code: output.status.code().expect("an exit code"), out, err }
}

pub fn tropism(arguments: &[&str]) -> Reply {
    finish(&mut command(arguments), b"")
}

/// `behaviour` is a path under `behaviours/`.
pub fn decide(behaviour: &str, scene: &Json) -> Vec<Json> {
    finish(&mut command(&["decide", &format!("behaviours/{behaviour}"), "-"]), scene.to_string().as_bytes()).lines()
}

/// A scratch folder to call `tropism` in.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text.as_bytes()));
        folder
    }

    pub fn path(&self, path: &str) -> std::path::PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: &[u8]) {
        let path = self.0.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = command(arguments);
        command.current_dir(self.0.path());
        command
    }

    pub fn tropism(&self, arguments: &[&str]) -> Reply {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Reply {
        finish(&mut self.command(arguments), input.as_ref())
    }
}

#[track_caller]
pub fn number(json: &Json) -> f32 {
    json.as_f64().unwrap_or_else(|| panic!("{json} is not a number")) as f32
}

#[track_caller]
pub fn vector(json: &Json) -> Vec2 {
    Vec2::new(number(&json[0]), number(&json[1]))
}
