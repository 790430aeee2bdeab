//! The `noiseloom` program.

fn main() -> std::process::ExitCode {
    noiseloom::cli::main()
}
