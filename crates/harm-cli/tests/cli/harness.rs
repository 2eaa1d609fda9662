//! Runs the binary, and finds data files.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Ran {
    /// Its standard output, once it is known to have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.out, self.errors);
        self.out
    }
}

/// The repository's top folder.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .canonicalize()
        .unwrap()
}

/// Runs `harm` in the repository's top folder.
pub fn harm(arguments: &[&str]) -> Ran {
    harm_in(&root(), arguments, "")
}

/// `HARM_UNDER_TEST` names another build to run, such as that for Windows.
pub fn harm_in(folder: &Path, arguments: &[&str], input: &str) -> Ran {
    let program = std::env::var_os("HARM_UNDER_TEST");
    let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_harm").into()));
    command
        .args(arguments)
        .current_dir(folder)
        .env_remove("CLICOLOR_FORCE");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.to_owned();
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let ran = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: ran.status.code().expect("harm was killed"),
        out: text(ran.stdout),
        errors: text(ran.stderr),
    }
}

/// The files under `folder` with this extension, as paths from the top folder.
pub fn files(folder: &str, extension: &str) -> Vec<String> {
    let entries = walkdir::WalkDir::new(root().join(folder))
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let paths = entries
        .map(|entry| entry.into_path())
        .filter(|path| path.extension().is_some_and(|own| own == extension));
    let found: Vec<String> = paths
        .map(|path| {
            path.strip_prefix(root())
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/")
        })
        .collect();
    assert!(!found.is_empty(), "no .{extension} files in {folder}");
    found
}

/// Compares `text` with the insta snapshot that stands beside the data file at `path`.
#[track_caller]
pub fn assert_snapshot_beside(path: &str, text: &str) {
    let path = root().join(path);
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(path.parent().unwrap());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), text));
}

/// Compares `text` with the page of the docs at `path`, which `INSTA_UPDATE=always` writes afresh.
#[track_caller]
pub fn assert_page_is_current(path: &str, text: &str) {
    let file = root().join(path);
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(&file, text).unwrap();
    }
    assert!(
        std::fs::read_to_string(file).is_ok_and(|kept| kept == text),
        "{path} is out of date. Refresh every page with `INSTA_UPDATE=always cargo test -p harm-cli are_current`"
    );
}

/// Each scenario in `folder` must fail as its first line says ("Exit 2, at line 3"), in the words of its snapshot.
pub fn assert_errors_as_headed(folder: &str) {
    for path in files(folder, "harm") {
        let heading = first_line(&path);
        let test = harm(&["test", &path]);
        let run =
            (!heading.contains("under `harm test`")).then(|| harm(&["run", &path, "--seed", "1"]));
        for ran in run.iter().chain([&test]) {
            assert_eq!(ran.status, numbers_after(&heading, "Exit ")[0], "{path}");
            let line = numbers_after(&heading, "at line ")[0];
            assert!(
                ran.errors.contains(&format!("{path}:{line}:")),
                "{}",
                ran.errors
            );
        }
        assert_snapshot_beside(&path, &test.errors);
    }
}

/// The command that says whether the ruleset or scenario at `path` is right.
pub fn checking_command(path: &str) -> &'static str {
    if path.ends_with(".ron") {
        "check"
    } else {
        "test"
    }
}

pub fn first_line(path: &str) -> String {
    std::fs::read_to_string(root().join(path))
        .unwrap()
        .lines()
        .next()
        .unwrap()
        .into()
}

/// The number that follows `words`, and any more that are joined to it by "or".
pub fn numbers_after(text: &str, words: &str) -> Vec<i32> {
    let rest = text.split_once(words).unwrap().1;
    let listed = rest
        .split([' ', ',', ';', ':', '.'])
        .filter(|word| *word != "or");
    listed.map_while(|word| word.parse().ok()).collect()
}

/// Runs `harm` with the words of `line`, in a new folder that holds these files.
pub fn harm_on(files: &[(&str, &str)], line: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    harm_in(folder.path(), &line.split(' ').collect::<Vec<_>>(), "")
}

/// What `harm_on` prints with `--json`, once it has succeeded.
#[track_caller]
pub fn json_on(files: &[(&str, &str)], line: &str) -> serde_json::Value {
    serde_json::from_str(&harm_on(files, &format!("{line} --json")).ok()).unwrap()
}

#[track_caller]
pub fn assert_within(figure: &serde_json::Value, expected: f64, tolerance: f64) {
    let is_near = figure
        .as_f64()
        .is_some_and(|figure| (figure - expected).abs() <= tolerance);
    assert!(is_near, "{figure} is not {expected}");
}
