fn main() -> std::process::ExitCode {
    labgrade::main()
}
