//! Says why a window cannot be opened, and what to install.

const HEADLESS_HINT: &str = "The subcommands need no window: try `tropism check`, `tropism run` or `tropism --help`.";

/// The file of a library that the window loads as it opens, and the Debian package that has it.
type Library = (&'static str, &'static str);

const X11: &[Library] = &[
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
];
const WAYLAND: &[Library] = &[
    ("libwayland-client.so.0", "libwayland-client0"),
    ("libwayland-egl.so.1", "libwayland-egl1"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
];
const GLX: Library = ("libGL.so.1", "libgl1");
const EGL: Library = ("libEGL.so.1", "libegl1");

/// Looks before the windowing libraries do, as some of them panic at what is missing.
pub fn check() -> Result<(), String> {
    if cfg!(any(windows, target_os = "macos")) {
        return Ok(());
    }
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !is_wayland && !is_set("DISPLAY") {
        return Err(no_display("neither DISPLAY nor WAYLAND_DISPLAY is set"));
    }
    check_libraries(is_wayland, can_load)
}

fn check_libraries(is_wayland: bool, can_load: impl Fn(&str) -> bool) -> Result<(), String> {
    // X11 draws with either.
    let (window, drawing) = if is_wayland { (WAYLAND, EGL) } else { (X11, if can_load(EGL.0) { EGL } else { GLX }) };
    let missing = window.iter().copied().chain([drawing]).filter(|(file, _)| !can_load(file));
    let (files, packages): (Vec<_>, Vec<_>) = missing.unzip();
    if files.is_empty() {
        return Ok(());
    }
    let (files, hint) = (files.join(", "), install(&packages.join(" ")));
    Err(format!("the editor's window needs {files}, which this system lacks.\n{hint}\n{HEADLESS_HINT}"))
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "only the system's loader knows where it looks")]
fn can_load(file: &str) -> bool {
    // SAFETY: this runs the library's initialisers, as opening the window is about to. It is never
    // unloaded, since drivers do not all survive that.
    unsafe { libloading::Library::new(file) }.map(std::mem::forget).is_ok()
}

/// Other systems call their libraries by other names.
#[cfg(not(target_os = "linux"))]
fn can_load(_: &str) -> bool {
    true
}

pub fn explain(error: &eframe::Error) -> String {
    let text = error.to_string();
    match error {
        // The windowing library puts its own source position before the cause.
        eframe::Error::WinitEventLoop(_) => {
            no_display(text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*text, |it| it.1))
        }
        // Its own text spells out every setting that was asked for.
        eframe::Error::NoGlutinConfigs(_, cause) => no_driver(&cause.to_string()),
        eframe::Error::Glutin(_) | eframe::Error::OpenGL(_) => no_driver(&text),
        _ => format!("the editor's window could not be opened: {text}.\n{HEADLESS_HINT}"),
    }
}

fn no_driver(cause: &str) -> String {
    let hint = if cfg!(target_os = "linux") { install("libgl1 libegl1 libgl1-mesa-dri") + "\n" } else { String::new() };
    format!("the editor's window needs a working OpenGL driver ({cause}).\n{hint}{HEADLESS_HINT}")
}

fn no_display(cause: &str) -> String {
    let virtual_one = "For a screenshot with no screen, install Debian's xvfb and xauth, and run it under `xvfb-run`.";
    format!("there is no display to open the editor on ({cause}).\n{virtual_one}\n{HEADLESS_HINT}")
}

fn install(packages: &str) -> String {
    format!("On Debian or Ubuntu: sudo apt install {packages}")
}

#[cfg(test)]
mod tests {
    use super::check_libraries;

    #[test]
    fn only_what_is_missing_and_needed_is_named() {
        let without = |is_wayland, files: &[&str]| check_libraries(is_wayland, |file| !files.contains(&file));
        assert_eq!(without(false, &["libGL.so.1", "libwayland-egl.so.1"]), Ok(()));
        assert_eq!(without(false, &["libEGL.so.1"]), Ok(()));
        let message = without(false, &["libXi.so.6", "libGL.so.1", "libEGL.so.1"]).unwrap_err();
        assert!(message.contains("sudo apt install libxi6 libgl1\n"), "{message}");
        let message = without(true, &["libXi.so.6", "libEGL.so.1"]).unwrap_err();
        assert!(message.contains("sudo apt install libegl1\n"), "{message}");
    }
}
