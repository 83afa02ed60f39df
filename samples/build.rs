// `include_dir!` does not notice a new file.
fn main() {
    println!("cargo::rerun-if-changed=arenas");
    println!("cargo::rerun-if-changed=checks");
}
