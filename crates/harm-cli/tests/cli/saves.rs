//! `harm play --save` among links, other processes, full disks and signals.

#![cfg(unix)]

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::{
        fs::{PermissionsExt, symlink},
        process::ExitStatusExt,
    },
    process::{Child, ChildStdout, Command, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use crate::{
    harness::Ran,
    play::{Folder, RULES},
};

/// A `harm` whose input stays open, so that things can happen between its lines.
struct Running {
    child: Child,
    out: BufReader<ChildStdout>,
}

impl Running {
    fn start(folder: &Folder, line: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_harm"));
        command.args(line.split(' ')).current_dir(folder.0.path());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        Self { child, out }
    }

    fn send(&mut self, lines: &str) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(lines.as_bytes())
            .unwrap();
    }

    /// Waits until the line has been played and shown.
    fn play(&mut self, line: &str) {
        self.send(&format!("{line}\nexpect true\n"));
        assert!(
            (&mut self.out)
                .lines()
                .any(|line| line.unwrap() == "expect true: holds")
        );
    }

    fn finish(mut self, lines: &str) -> Ran {
        self.send(lines);
        let ran = self.child.wait_with_output().unwrap();
        let out = std::io::read_to_string(self.out).unwrap();
        Ran {
            status: ran.status.code().unwrap(),
            out,
            errors: String::from_utf8(ran.stderr).unwrap(),
        }
    }
}

fn names_in(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.0.path()).unwrap();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// With `link.json`, which leads to `far/away/s.json`.
fn folder_with_link() -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.0.path().join("far/away")).unwrap();
    symlink("far/away/s.json", folder.0.path().join("link.json")).unwrap();
    folder
}

#[test]
fn a_save_finds_its_ruleset_by_any_of_its_names() {
    let folder = folder_with_link();
    folder
        .run("play rules.ron --save link.json", "hit 1\n")
        .ok();
    folder.run("play --save far/away/s.json", "hit 1\n").ok();
    folder.run("play --save link.json", "hit 1\n").ok();
    folder
        .run("play --save far/away/s.json", "expect hurt == 3\n")
        .ok();
    assert!(folder.0.path().join("link.json").is_symlink());
}

#[test]
fn a_save_that_names_its_ruleset_from_the_link_still_opens() {
    let folder = folder_with_link();
    folder.run("play rules.ron --save s.json", "hit 1\n").ok();
    folder.put("far/away/s.json", &folder.get("s.json"));
    folder.put(
        "far/away/rules.ron",
        &RULES
            .replace("Scuffle", "Another")
            .replace("max: 6", "max: 2"),
    );
    folder
        .run("play --save link.json", "hit 4\nexpect hurt == 5\n")
        .ok();
    folder
        .run("play --save far/away/s.json", "expect hurt == 5\n")
        .ok();
}

#[test]
fn a_name_with_a_unicode_separator_is_saved_and_opened() {
    let folder = Folder::new();
    folder.put("rules.ron", &RULES.replace("Scuffle", "Scuf\\u{2028}fle"));
    folder.run("play rules.ron --save s.json", "hit 1\n").ok();
    folder.run("play --save s.json", "expect hurt == 1\n").ok();
    let bare = folder.get("s.json").replace("\\u2028", "\u{2028}");
    assert!(bare.contains('\u{2028}'));
    folder.put("s.json", &bare);
    folder.run("play --save s.json", "expect hurt == 1\n").ok();
}

#[test]
fn a_save_has_one_player_at_a_time() {
    let folder = folder_with_link();
    let mut first = Running::start(&folder, "play rules.ron --save link.json");
    for name in ["link.json", "far/away/s.json"] {
        first.play("hit 1");
        let second = folder.run(&format!("play --save {name}"), "hit 3\n");
        assert!(
            second.status == 2 && second.errors.contains("in use by another"),
            "{}",
            second.errors
        );
        assert_eq!(second.out, "");
    }
    first.child.kill().unwrap();
    first.child.wait().unwrap();
    folder
        .run("play --save link.json", "expect hurt == 2\n")
        .ok();
    assert_eq!(
        fs::read_dir(folder.0.path().join("far/away"))
            .unwrap()
            .count(),
        1
    );
    assert_eq!(names_in(&folder), ["far", "link.json", "rules.ron"]);
}

#[test]
fn a_save_that_another_player_has_made_meanwhile_is_kept() {
    let folder = Folder::new();
    let mut slow = Running::start(&folder, "play --save s.json");
    slow.send("dice auto\n");
    slow.out.read_line(&mut String::new()).unwrap();
    folder.run("play rules.ron --save s.json", "hit 3\n").ok();
    let ran = slow.finish("use \"rules.ron\"\nhit 1\n");
    assert!(
        ran.status == 2 && ran.errors.contains("made by another program"),
        "{}",
        ran.errors
    );
    folder.run("play --save s.json", "expect hurt == 3\n").ok();
}

#[test]
fn a_line_that_cannot_be_saved_is_not_shown() {
    for line in ["hit 2\n", "scare\n", "undo\n", "hit 2\nwrite all\n"] {
        let folder = Folder::new();
        let mut running = Running::start(&folder, "play rules.ron --save s.json");
        running.play("hit 1");
        let before = folder.get("s.json");
        fs::set_permissions(
            folder.0.path().join("s.json"),
            fs::Permissions::from_mode(0o444),
        )
        .unwrap();
        let ran = running.finish(line);
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{line}");
        assert!(
            ran.errors.contains("cannot write") && ran.errors.contains("from <stdin>:3 on"),
            "{}",
            ran.errors
        );
        assert_eq!(folder.get("s.json"), before);
        assert_eq!(names_in(&folder), ["rules.ron", "s.json"]);
    }
}

#[test]
fn a_sitting_is_written_while_its_ruleset_is_broken() {
    let folder = Folder::new();
    let mut running = Running::start(&folder, "play rules.ron");
    running.play("hit 1");
    folder.put("rules.ron", "Ruleset(");
    let ran = running.finish("write all\n");
    assert!(
        ran.status == 0 && ran.errors.contains("it is untried"),
        "{}",
        ran.errors
    );
    assert_eq!(
        folder.get("all.harm"),
        "use \"rules.ron\"\ncharacter\nhit amount=1\nexpect true\n"
    );
}

#[test]
fn a_signal_during_a_save_leaves_no_temporary_file() {
    for signal in [Signal::SIGTERM, Signal::SIGINT] {
        let folder = Folder::new();
        let mut running = Running::start(&folder, "play rules.ron --save s.json");
        // A long text makes each save slow enough to be caught in the act.
        running.play(&format!("let long = \"{}\"", "x".repeat(900)));
        running.play(&"let long = long;".repeat(500));
        let is_saving = || names_in(&folder).len() > 2;
        for _ in 0..200 {
            running.send("expect true\n");
            if (0..2_000).any(|_| is_saving()) {
                break;
            }
        }
        kill(Pid::from_raw(running.child.id() as i32), signal).unwrap();
        // A shell starts a background job with SIGINT ignored, and then it ends with its input.
        let ended = running.child.wait().unwrap();
        assert!(
            ended.signal() == Some(signal as i32) || signal == Signal::SIGINT && ended.success(),
            "{ended}"
        );
        assert_eq!(names_in(&folder), ["rules.ron", "s.json"]);
        folder
            .run("play --save s.json", "expect long != \"\"\n")
            .ok();
    }
}
