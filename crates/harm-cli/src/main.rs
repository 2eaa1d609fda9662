//! The `harm` command as a program of its own.

use std::{env, process::ExitCode};

fn main() -> ExitCode {
    harm_cli::main(env::args_os()).into()
}
