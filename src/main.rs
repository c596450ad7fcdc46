fn main() -> std::process::ExitCode {
    nightglass::main()
}
