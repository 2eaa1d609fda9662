//! Runs the snippets of `README.md` and every page under `docs/`.
//!
//! Each page gets a folder of its own, holding copies of `examples/`, `rulesets/` and `tests/`.
//! Its fences are then taken in order, by what follows the opening backticks:
//!
//! - `ron NAME.ron` is saved under that name, and must pass `harm check` with no warning.
//! - `harm NAME.harm` is saved likewise, and must pass `harm test`.
//! - With no name, either is still run. With `fails` after the name, it must not pass.
//! - If the name is one of the repository's files, the snippet must be an extract of it.
//! - `console` holds `$ harm …` lines, each followed by what it prints. A command may end with
//!   `< FILE`. One that is shown with no output need only succeed.
//!
//! In an extract or an output, a line of `…` or `// …` stands for any lines. Other fences are not run.

use std::{fs, path::Path};

use crate::harness::{files, harm_in, root};

#[test]
fn every_snippet_does_what_its_page_shows() {
    let readme = root()
        .join("README.md")
        .exists()
        .then(|| "README.md".to_owned());
    let mut faults = vec![];
    for page in files("docs", "md").into_iter().chain(readme) {
        let (text, folder) = (
            fs::read_to_string(root().join(&page)).unwrap(),
            tempfile::tempdir().unwrap(),
        );
        for path in ["examples", "rulesets", "tests"]
            .into_iter()
            .flat_map(data_files)
        {
            fs::create_dir_all(folder.path().join(&path).parent().unwrap()).unwrap();
            fs::copy(root().join(&path), folder.path().join(&path)).unwrap();
        }
        let mut lines = text.lines().zip(1..);
        while let Some((line, number)) = lines.next() {
            let Some(info) = line.trim_start().strip_prefix("```") else {
                continue;
            };
            let body: Vec<&str> = lines
                .by_ref()
                .map(|(line, _)| line)
                .take_while(|line| line.trim() != "```")
                .collect();
            let tried = match info.split_whitespace().collect::<Vec<_>>()[..] {
                ["ron" | "harm", name] if root().join(name).is_file() => extract(name, &body),
                [kind @ ("ron" | "harm")] => {
                    file(folder.path(), &format!("snippet.{kind}"), &body, true)
                }
                ["ron" | "harm", name] => file(folder.path(), name, &body, true),
                ["ron" | "harm", name, "fails"] => file(folder.path(), name, &body, false),
                ["console"] => body
                    .chunk_by(|_, next| !next.starts_with("$ "))
                    .try_for_each(|shown| command(folder.path(), shown)),
                ["ron" | "harm" | "console", ..] => {
                    Err("this fence follows no convention of docs.rs".into())
                }
                _ => Ok(()),
            };
            faults.extend(tried.err().map(|why| format!("{page}:{number}: {why}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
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

fn file(folder: &Path, name: &str, body: &[&str], passes: bool) -> Result<(), String> {
    fs::write(folder.join(name), body.join("\n") + "\n").unwrap();
    let ran = harm_in(
        folder,
        &[
            if name.ends_with(".ron") {
                "check"
            } else {
                "test"
            },
            name,
        ],
        "",
    );
    if (ran.status == 0 && ran.errors.is_empty()) == passes {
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
    let (printed, expected) = (ran.out + &ran.errors, shown[1..].join("\n"));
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

fn shows(shown: &[&str], lines: &[&str]) -> bool {
    match shown {
        [] => lines.is_empty(),
        [gap, rest @ ..] if matches!(gap.trim(), "…" | "// …") => {
            (0..=lines.len()).any(|at| shows(rest, &lines[at..]))
        }
        [first, rest @ ..] => lines.first() == Some(first) && shows(rest, &lines[1..]),
    }
}
