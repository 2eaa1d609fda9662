//! Runs the snippets of `README.md` and every page under `docs/`.
//!
//! Each page gets a folder of its own, holding copies of `examples/`, `rulesets/` and `tests/`.
//! Its fences are then taken in order, by what follows the opening backticks:
//!
//! - `ron NAME.ron` is saved under that name, and must pass `harm check` with no warning.
//! - `harm NAME.harm` is saved likewise, and must pass `harm test`.
//! - With no name, either is still run. With `fails` after the name, it must fail or warn.
//! - If the name is one of the repository's files, the snippet must be an extract of it.
//! - `console` holds `$ harm …` lines, each followed by what it prints. A command may end with
//!   `< FILE`. One that is shown with no output need only succeed.
//!
//! A picture that a page shows from `pictures/NAME.svg` must be what one of its commands wrote to
//! `NAME.svg`. `INSTA_UPDATE=always` stores it anew: look at it before you commit it.
//!
//! In an extract or an output, a line of `…` or `// …` stands for any lines. Other fences are not run.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::harness::{checking_command, files, harm_in, root};

#[test]
fn every_snippet_does_what_its_page_shows() {
    let mut pages = files("docs", "md");
    pages.push("README.md".into());

    let mut faults = vec![];
    for page in pages {
        let text = fs::read_to_string(root().join(&page)).unwrap();
        let folder = copy_of_the_data();
        for fence in fences(&text) {
            if let Err(why) = fence.check(folder.path()) {
                faults.push(format!("{page}:{}: {why}", fence.line));
            }
        }
        for name in pictures(&text) {
            if !is_current(name, folder.path()) {
                faults.push(format!(
                    "{page}: {name} is not what the page's commands draw"
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

fn pictures(page: &str) -> impl Iterator<Item = &str> {
    let links = page.split("](pictures/").skip(1);
    links.map(|rest| rest.split_once(')').unwrap().0)
}

fn is_current(picture: &str, folder: &Path) -> bool {
    let stored = root().join("docs/pictures").join(picture);
    let Ok(drawn) = fs::read_to_string(folder.join(picture)) else {
        return false;
    };
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        fs::write(&stored, &drawn).unwrap();
    }
    fs::read_to_string(stored).is_ok_and(|stored| stored.lines().eq(drawn.lines()))
}

struct Fence<'a> {
    /// The line of its opening backticks.
    line: usize,
    /// The words after them.
    info: Vec<&'a str>,
    body: Vec<&'a str>,
}

fn fences(page: &str) -> Vec<Fence<'_>> {
    let mut found = vec![];
    let mut lines = page.lines().zip(1..);
    while let Some((text, line)) = lines.next() {
        let Some(info) = text.trim_start().strip_prefix("```") else {
            continue;
        };
        let rest = lines.by_ref().map(|(text, _)| text);
        found.push(Fence {
            line,
            info: info.split_whitespace().collect(),
            body: rest.take_while(|text| text.trim() != "```").collect(),
        });
    }
    found
}

#[derive(PartialEq)]
enum Verdict {
    Passes,
    Fails,
}

impl Fence<'_> {
    fn check(&self, folder: &Path) -> Result<(), String> {
        let body = &self.body;
        match self.info[..] {
            ["ron" | "harm", name] if root().join(name).is_file() => extract(name, body),
            [kind @ ("ron" | "harm")] => {
                file(folder, &format!("snippet.{kind}"), body, Verdict::Passes)
            }
            ["ron" | "harm", name] => file(folder, name, body, Verdict::Passes),
            ["ron" | "harm", name, "fails"] => file(folder, name, body, Verdict::Fails),
            ["console"] => {
                for shown in body.chunk_by(|_, next| !next.starts_with("$ ")) {
                    command(folder, shown)?;
                }
                Ok(())
            }
            ["ron" | "harm" | "console", ..] => {
                Err("this fence follows no convention of docs.rs".into())
            }
            _ => Ok(()),
        }
    }
}

fn copy_of_the_data() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for path in ["examples", "rulesets", "tests"]
        .into_iter()
        .flat_map(data_files)
    {
        let copy = folder.path().join(&path);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(root().join(&path), copy).unwrap();
    }
    folder
}

fn data_files(folder: &str) -> Vec<String> {
    match folder {
        "rulesets" => files(folder, "ron"),
        _ => [files(folder, "ron"), files(folder, "harm")].concat(),
    }
}

fn extract(name: &str, body: &[&str]) -> Result<(), String> {
    let text = fs::read_to_string(root().join(name)).unwrap();
    let shown: Vec<&str> = ["…"]
        .into_iter()
        .chain(body.iter().map(|line| line.trim()))
        .chain(["…"])
        .collect();
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    if shows(&shown, &lines) {
        Ok(())
    } else {
        Err(format!("this is not an extract of {name}"))
    }
}

fn file(folder: &Path, name: &str, body: &[&str], expected: Verdict) -> Result<(), String> {
    fs::write(folder.join(name), body.join("\n") + "\n").unwrap();
    let ran = harm_in(folder, &[checking_command(name), name], "");
    let verdict = if ran.status == 0 && ran.errors.is_empty() {
        Verdict::Passes
    } else {
        Verdict::Fails
    };
    if verdict == expected {
        Ok(())
    } else {
        Err(ran.out + &ran.errors)
    }
}

fn command(folder: &Path, shown: &[&str]) -> Result<(), String> {
    let line = shown[0]
        .strip_prefix("$ harm")
        .ok_or("only `$ harm …` can be run: put other commands in an `sh` fence")?;
    let words = shlex::split(line).ok_or("this command has an unclosed quote")?;
    let ran = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [arguments @ .., "<", input] => harm_in(
            folder,
            arguments,
            &fs::read_to_string(folder.join(input)).unwrap(),
        ),
        arguments => harm_in(folder, arguments, ""),
    };
    let printed = ran.out + &ran.errors;
    let expected = shown[1..].join("\n");
    let holds = match expected.trim() {
        "" => ran.status == 0,
        _ => shows(&trimmed_lines(&expected), &trimmed_lines(&printed)),
    };
    if holds {
        Ok(())
    } else {
        Err(format!("`harm{line}` prints:\n{printed}"))
    }
}

fn trimmed_lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// Whether `shown` is `lines`, with each of its gaps standing for any number of them.
fn shows(shown: &[&str], lines: &[&str]) -> bool {
    match shown {
        [] => lines.is_empty(),
        [gap, rest @ ..] if matches!(gap.trim(), "…" | "// …") => {
            (0..=lines.len()).any(|at| shows(rest, &lines[at..]))
        }
        [first, rest @ ..] => lines.first() == Some(first) && shows(rest, &lines[1..]),
    }
}
