//! `--watch`, with files saved in the ways that editors save them.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use tempfile::TempDir;

use crate::harness::harm_on;

const SCENARIO: &str = "use \"rules/house.ron\"\ncharacter clock=5\nharm 1\nmeasure dead";

/// A miracle needs this on 2d6: 3 rolls in 36 make 11, and 10 make 9.
fn house_rule(miracle_on: &str) -> String {
    format!(
        r#"Ruleset(format: 1, name: "House", extends: "fortuna", settings: {{ "miracle_on": Change({miracle_on}) }})"#
    )
}

struct Watching {
    folder: TempDir,
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(line: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("rules")).unwrap();
        fs::write(folder.path().join("rules/house.ron"), house_rule("11")).unwrap();
        fs::write(folder.path().join("s.harm"), SCENARIO).unwrap();

        let (output, input) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_harm"));
        command
            .args(line.split(' '))
            .arg("--watch")
            .current_dir(&folder)
            .env_remove("CLICOLOR_FORCE");
        let child = command
            .stdout(input.try_clone().unwrap())
            .stderr(input)
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        Self {
            folder,
            child,
            lines,
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What it prints until it next waits, with each run of spaces as one.
    fn next_run(&self) -> String {
        let lines = std::iter::repeat_with(|| {
            self.lines
                .recv_timeout(Duration::from_secs(60))
                .expect("no run came")
        });
        let run: Vec<String> = lines
            .take_while(|line| !line.starts_with("Waiting for a save"))
            .collect();
        run.join(" ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn save(&self, name: &str, text: &str) -> String {
        fs::write(self.path(name), text).unwrap();
        self.next_run()
    }

    fn save_by_renaming(&self, name: &str, text: &str) -> String {
        let beside = self.path(&format!("{name}.swp"));
        fs::write(&beside, text).unwrap();
        fs::rename(beside, self.path(name)).unwrap();
        self.next_run()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[track_caller]
fn assert_has(run: &str, words: &str) {
    assert!(run.contains(words), "{run}");
}

#[test]
fn odds_show_their_change_since_the_last_good_run() {
    let watching = Watching::start("odds s.harm --svg odds.svg");
    assert_has(&watching.next_run(), "dead: 91.67%");
    assert_has(
        &watching.save("rules/house.ron", &house_rule("9")),
        "dead = true 91.67% 72.22% -19.44",
    );
    assert_has(
        &watching.save_by_renaming("rules/house.ron", &house_rule("nine")),
        "nothing is called `nine`",
    );
    assert_has(
        &watching.save_by_renaming("rules/house.ron", &house_rule("11")),
        "dead = true 72.22% 91.67% +19.44",
    );

    // A file that it did not read starts no run.
    fs::write(watching.path("notes.txt"), "…").unwrap();
    let run = watching.save("s.harm", &format!("{SCENARIO}\nmeasure clock"));
    assert!(
        run.starts_with("── s.harm has changed")
            && run.ends_with("No odds have moved since the last good run."),
        "{run}"
    );
}

#[test]
fn a_file_that_is_missing_is_waited_for() {
    let watching = Watching::start("check s.harm");
    assert_has(&watching.next_run(), "s.harm: ok");
    assert_has(
        &watching.save("s.harm", "use \"later/new.ron\""),
        "cannot read `later/new.ron`",
    );
    fs::create_dir(watching.path("later")).unwrap();
    assert_has(
        &watching.save_by_renaming("later/new.ron", &house_rule("7")),
        "s.harm: ok",
    );
    fs::remove_dir_all(watching.path("later")).unwrap();
    assert_has(&watching.next_run(), "cannot read `later/new.ron`");
}

#[test]
fn a_change_that_makes_no_event_is_seen() {
    let watching = Watching::start("odds s.harm");
    watching.next_run();
    let elsewhere = tempfile::tempdir_in(watching.folder.path()).unwrap();
    let other_name = elsewhere.path().join("same.ron");
    fs::hard_link(watching.path("rules/house.ron"), &other_name).unwrap();
    fs::File::options()
        .write(true)
        .open(other_name)
        .unwrap()
        .write_all(house_rule("12").as_bytes())
        .unwrap();
    assert_has(&watching.next_run(), "91.67% 97.22%");
}

#[test]
fn a_test_of_a_folder_finds_new_scenarios_and_is_not_set_off_by_its_own_snapshots() {
    let watching = Watching::start("test . --accept");
    assert_has(&watching.next_run(), "1 passed, 0 failed");
    assert_has(
        &watching.save_by_renaming("rules/more.harm", "measure 1d6\nsnapshot"),
        "(snapshot stored)",
    );
    assert_has(
        &watching.save("s.harm", &format!("{SCENARIO}\ntarget dead 0 to 0.5")),
        "1 passed, 1 failed",
    );
}

#[test]
fn every_analysis_can_be_watched() {
    for (line, change) in [
        (
            "sim s.harm --trials 100",
            "Since the last good run was now change dead = true",
        ),
        ("why s.harm dead", "91.67% 0.00%"),
        ("levers s.harm dead armor", "91.67% 0.00%"),
        (
            "sweep s.harm armor=0,1 --json",
            "Since the last good run, with armor=0",
        ),
        (
            "diff s.harm fortuna rules/house.ron",
            "Since the last good run, with rules/house.ron",
        ),
        (
            "dice miracle_on+1d6 --rules rules/house.ron",
            "14.5000 5.5000",
        ),
    ] {
        let watching = Watching::start(line);
        watching.next_run();
        assert_has(
            &watching.save_by_renaming("rules/house.ron", &house_rule("2")),
            change,
        );
    }

    let watching = Watching::start("tune s.harm miracle_on=7..12");
    assert_has(&watching.next_run(), "`target`");
    assert_has(
        &watching.save("s.harm", &format!("{SCENARIO}\ntarget dead 70% to 75%")),
        "One of the 6 tried",
    );
}

#[test]
fn with_no_file_there_is_nothing_to_watch() {
    let ran = harm_on(&[], "check fortuna --watch");
    assert_eq!(ran.status, 2);
    assert_has(&ran.errors, "`--watch` has nothing to watch");
}
