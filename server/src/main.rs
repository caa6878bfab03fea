fn main() -> std::process::ExitCode {
    relaybay::cli::main()
}
