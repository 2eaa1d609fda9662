//! `harm play`, and progress, at a terminal, which here is a pseudo-terminal.

#![cfg(unix)]

use std::{
    fs::{self, File},
    io::{Read, Write},
    os::unix::{fs::PermissionsExt, process::ExitStatusExt},
    process::Child,
    sync::{Arc, mpsc},
    time::Duration,
};

use pty_process::blocking::{Command, Pty};

use crate::play::Folder;

/// Only so that a test fails, and does not hang.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    keys: Arc<Pty>,
    screen: mpsc::Receiver<Vec<u8>>,
    unread: Vec<u8>,
    child: Child,
}

fn play(folder: &Folder, term: &str) -> Command {
    let command =
        Command::new(env!("CARGO_BIN_EXE_harm")).args(["play", "rules.ron", "--save", "s.json"]);
    command
        .current_dir(folder.0.path())
        .env("TERM", term)
        .env("NO_COLOR", "1")
}

impl Terminal {
    fn start(command: Command) -> Self {
        let mut terminal = Self::open(command);
        terminal.read_until("play> ");
        terminal
    }

    fn open(command: Command) -> Self {
        let (pty, side) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(24, 100)).unwrap();
        let child = command.spawn(side).unwrap();
        let keys = Arc::new(pty);
        let pty = keys.clone();
        let (sender, screen) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = (&*pty).read(&mut bytes) {
                _ = sender.send(bytes[..count].to_vec());
            }
        });
        Self {
            keys,
            screen,
            unread: vec![],
            child,
        }
    }

    fn press(&mut self, keys: &str) {
        (&*self.keys).write_all(keys.as_bytes()).unwrap();
    }

    /// What is shown from here to the end of `text`.
    #[track_caller]
    fn read_until(&mut self, text: &str) -> String {
        loop {
            if let Some(at) = self
                .unread
                .windows(text.len())
                .position(|shown| shown == text.as_bytes())
            {
                return String::from_utf8(self.unread.drain(..at + text.len()).collect()).unwrap();
            }
            match self.screen.recv_timeout(PATIENCE) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(_) => panic!(
                    "`{text}` is not in {}",
                    String::from_utf8_lossy(&self.unread)
                ),
            }
        }
    }

    /// The screen closes when `harm` ends.
    fn quit(mut self) {
        self.press("quit\r");
        while self.screen.recv_timeout(PATIENCE).is_ok() {}
        assert!(self.child.wait().unwrap().success());
    }
}

#[test]
fn lines_that_are_typed_ahead_are_all_played() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(play(&folder, "xterm"));
    terminal.press("hit 1\rscare\rflee\rhit 2\rmeasure hurt\r");
    terminal.read_until("measure hurt: 4");
    terminal.quit();
}

#[test]
fn tab_completes_what_the_game_has_now() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(play(&folder, "xterm"));
    terminal.press("character Zelda\rZe\thit 1\r");
    terminal.read_until("> Zelda: hit amount=1");
    terminal.quit();
}

#[test]
fn tab_completes_a_character_that_a_line_left_out() {
    let folder = Folder::new();
    folder.put(
        "rules.ron",
        r#"Ruleset(format: 1, name: "Fight", extends: "dnd5e_combat")"#,
    );
    let mut terminal = Terminal::start(play(&folder, "xterm"));
    terminal.press("character ana; character Zelda\rana: attack\r");
    terminal.read_until("answer> ");
    terminal.press("Ze\t\r");
    terminal.read_until("> ana: attack target=Zelda");
    terminal.quit();
}

#[test]
fn the_prompt_stays_out_of_a_redirected_log() {
    for term in ["xterm", "dumb"] {
        let folder = Folder::new();
        let log = File::create(folder.0.path().join("log")).unwrap();
        let mut terminal = Terminal::start(play(&folder, term).stdout(log));
        terminal.press("scare\r");
        terminal.read_until("answer> ");
        terminal.press("flee\r");
        terminal.quit();
        let log = folder.get("log");
        assert!(log.contains("chooses flee"), "{log}");
        assert!(
            !log.contains("play> ") && !log.contains("answer> ") && !log.contains(['\x1b', '\r']),
            "{log:?}"
        );
    }
}

#[test]
fn a_line_that_cannot_be_saved_is_taken_back_unseen() {
    let folder = Folder::new();
    let set_mode = |mode| {
        fs::set_permissions(
            folder.0.path().join("s.json"),
            fs::Permissions::from_mode(mode),
        )
        .unwrap()
    };
    let mut terminal = Terminal::start(play(&folder, "xterm"));
    terminal.press("hit 1\rscare\r");
    terminal.read_until("answer> ");
    set_mode(0o444);
    terminal.press("flee\r");
    let shown = terminal.read_until("taken back");
    assert!(
        shown.contains("cannot write") && !shown.contains("chooses flee"),
        "{shown}"
    );
    terminal.read_until("answer> ");
    set_mode(0o644);
    terminal.press("stand\rmeasure hurt\rundo\r");
    terminal.read_until("measure hurt: 2");
    terminal.read_until("Undone: scare");
    terminal.quit();
    folder
        .run("play --save s.json", "expect hurt == 1 and not fled\n")
        .ok();
}

#[test]
fn long_work_shows_progress_and_ctrl_c_clears_it() {
    const SIGINT: i32 = 2;
    const CLEAR_THE_LINE: &str = "\r\x1b[2K";
    let folder = Folder::new();
    folder.put(
        "long.harm",
        "use fortuna\nlet x = 0\nrepeat until x < 0 { x += 1d2 }\nmeasure x",
    );
    folder.put("many.harm", "use fortuna\nharm 1d6\nmeasure clock");
    for (line, progress) in [
        (
            "odds long.harm --work 1000 --csv out.csv",
            "% of the work limit",
        ),
        (
            "sim many.harm --trials 1000000000000 --csv out.csv",
            "trials so far",
        ),
    ] {
        let command = Command::new(env!("CARGO_BIN_EXE_harm")).args(line.split(' '));
        let mut terminal =
            Terminal::open(command.current_dir(folder.0.path()).env("TERM", "xterm"));
        terminal.read_until(progress);
        terminal.press("\x03");

        let shown: Vec<u8> = std::iter::from_fn(|| terminal.screen.recv_timeout(PATIENCE).ok())
            .flatten()
            .collect();
        let shown = String::from_utf8_lossy(&shown);
        assert!(shown.ends_with(CLEAR_THE_LINE), "{shown:?}");
        assert_eq!(terminal.child.wait().unwrap().signal(), Some(SIGINT));
        assert!(!folder.0.path().join("out.csv").exists());
    }
}
