//! What every command owes its reader: examples, no stray colour, and a quiet end to a closed pipe.

use std::process::{Command, Stdio};

use crate::harness::{harm, root};

const PRINTING: [&[&str]; 5] = [
    &["list"],
    &["doc", "fortuna"],
    &["run", "examples/fortuna.harm"],
    &["run", "examples/fortuna.harm", "--json"],
    &["play", "fortuna"],
];

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_harm"));
    command
        .args(arguments)
        .current_dir(root())
        .stdin(Stdio::null());
    command
}

#[test]
fn every_command_has_examples() {
    let help = harm(&["--help"]).ok();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let names: Vec<&str> = names.filter(|name| *name != "help").collect();
    assert!(names.contains(&"play"), "{help}");
    let page = std::fs::read_to_string(root().join("docs/commands.md")).unwrap();
    for name in names {
        assert!(
            harm(&[name, "--help"])
                .ok()
                .contains(&format!("Examples:\n  harm {name}")),
            "{name}"
        );
        assert!(
            page.contains(&format!("`harm {name}")),
            "docs/commands.md lacks {name}"
        );
    }
}

#[test]
fn there_is_no_colour_in_a_pipe_or_under_no_color() {
    let run = ["run", "examples/fortuna.harm"];
    let has_colour = |command: &mut Command| command.output().unwrap().stdout.contains(&0x1b);
    assert!(has_colour(
        command(&run)
            .env("CLICOLOR_FORCE", "1")
            .env_remove("NO_COLOR")
    ));
    assert!(!has_colour(
        command(&run)
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", "1")
    ));
    for arguments in PRINTING {
        assert!(
            !has_colour(command(arguments).env_remove("CLICOLOR_FORCE")),
            "{arguments:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in PRINTING {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = command(arguments).stdout(writer).output().unwrap();
        assert!(
            ran.status.success() && ran.stderr.is_empty(),
            "{arguments:?}: {ran:?}"
        );
    }
}
