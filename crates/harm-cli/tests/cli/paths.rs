//! Folders, links, pipes and endless devices, given where a file is wanted.

#![cfg(unix)]

use std::{
    fs,
    os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, symlink},
    process::Command,
};

use crate::harness::harm_in;

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("fight.harm"),
        "use fortuna \n harm 1 \n measure clock",
    )
    .unwrap();
    fs::create_dir(folder.path().join("folder.harm")).unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(folder.path().join("pipe.ron"))
            .status()
            .unwrap()
            .success()
    );
    folder
}

#[test]
fn what_is_no_file_is_refused_and_not_waited_for() {
    let folder = folder();
    fs::write(folder.path().join("piped.harm"), "use \"pipe.ron\"").unwrap();
    for (path, why) in [
        ("folder.harm", "it is a folder"),
        ("piped.harm", "it is not a file"),
        ("/dev/zero", "`file_size` limit"),
    ] {
        let ran = harm_in(folder.path(), &["run", path], "");
        assert!(
            ran.status == 2 && ran.errors.contains(why),
            "{}",
            ran.errors
        );
    }
}

#[test]
fn a_file_is_replaced_whole_and_keeps_its_links_and_permissions() {
    let folder = folder();
    let file = folder.path().join("odds.csv");
    let link = folder.path().join("link.csv");
    let write = || {
        harm_in(
            folder.path(),
            &["odds", "fight.harm", "--csv", "link.csv"],
            "",
        )
    };
    fs::write(&file, "old").unwrap();
    symlink(&file, &link).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o440)).unwrap();
    assert_eq!(
        (write().status, fs::read_to_string(&file).unwrap()),
        (2, "old".into())
    );

    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    let reader = fs::File::open(&file).unwrap();
    write().ok();
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    assert!(fs::read_to_string(&link).unwrap().contains("clock") && link.is_symlink());
    assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 5);
}

#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    let folder = folder();
    let pipe = folder.path().join("pipe.csv");
    fs::rename(folder.path().join("pipe.ron"), &pipe).unwrap();
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        || fs::read_to_string(pipe).unwrap()
    });
    harm_in(
        folder.path(),
        &["odds", "fight.harm", "--csv", "pipe.csv"],
        "",
    )
    .ok();
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
    assert!(reader.join().unwrap().contains("clock"));
}

#[test]
fn a_log_that_the_shell_has_opened_is_added_to() {
    let folder = folder();
    symlink("/dev/stdout", folder.path().join("link.csv")).unwrap();
    let log_after = |line: &str| {
        fs::write(folder.path().join("log"), "earlier\n").unwrap();
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line, env!("CARGO_BIN_EXE_harm")])
            .current_dir(folder.path());
        assert!(shell.output().unwrap().status.success(), "{line}");
        fs::read_to_string(folder.path().join("log")).unwrap()
    };
    let printed = |arguments: &[&str]| {
        harm_in(
            folder.path(),
            &[&["odds", "fight.harm"], arguments].concat(),
            "",
        )
        .ok()
    };
    let table = printed(&[]);
    for flag in ["--csv", "--svg"] {
        let text = printed(&[flag]);
        for (ending, expected) in [
            ("/dev/stdout >> log", format!("earlier\n{text}{table}")),
            ("/dev/stdout > log", format!("{text}{table}")),
            (
                "/dev/stdout | cat >> log",
                format!("earlier\n{text}{table}"),
            ),
            ("link.csv >> log", format!("earlier\n{text}{table}")),
            ("log >> log", format!("earlier\n{text}{table}")),
            ("/dev/stderr 2>> log", format!("earlier\n{text}")),
            ("/dev/fd/3 3>> log", format!("earlier\n{text}")),
        ] {
            assert_eq!(
                log_after(&format!("\"$0\" odds fight.harm {flag} {ending}")),
                expected,
                "{flag} {ending}"
            );
        }
    }
    let log = log_after("echo 'write /dev/stdout' | \"$0\" play fortuna --seed 1 >> log");
    assert!(
        log.starts_with("earlier\nFortuna, seed 1\nuse fortuna\nWrote /dev/stdout"),
        "{log}"
    );
}
