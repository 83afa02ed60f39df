fn main() -> std::process::ExitCode {
    tropism_editor::cli::main()
}
