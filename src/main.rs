//! The `kibitzer` command.

fn main() -> std::process::ExitCode {
    kibitzer::main()
}
