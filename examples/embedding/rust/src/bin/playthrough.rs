//! `playthrough SCENARIO SEED` prints what `harm run SCENARIO --seed SEED --json` does.

use std::{
    env, fs,
    path::{Component, Path, PathBuf},
    process::ExitCode,
};

use harm_engine::{LoadOptions, Playthrough, Scenario, Source};

/// The exit statuses of `harm run`.
const CHECK_FAILED: u8 = 1;
const WRONG_INPUT: u8 = 2;

fn main() -> ExitCode {
    play().unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::from(WRONG_INPUT)
    })
}

fn play() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments: Vec<String> = env::args().collect();
    let [_, path, seed] = &arguments[..] else {
        return Err("usage: playthrough SCENARIO SEED".into());
    };
    let source = read(Path::new(path)).map_err(|why| format!("cannot read `{path}`: {why}"))?;
    let scenario = Scenario::load(source, &LoadOptions::new().loader(&read_beside))?;
    let Ok(seed) = seed.parse() else {
        return Err("a seed is a whole number of up to 64 bits".into());
    };

    let played = Playthrough::new(&scenario, seed);
    println!("{}", serde_json::to_string_pretty(&played)?);
    match played.error {
        None => Ok(ExitCode::SUCCESS),
        Some(error) if error.is_failed_check() => {
            eprintln!("{error}");
            Ok(ExitCode::from(CHECK_FAILED))
        }
        Some(error) => Err(error.into()),
    }
}

/// The engine reads no files, so it asks for each one that `use` or `extends` names in `from`.
fn read_beside(path: &str, from: &str) -> Result<Source, String> {
    let folder = Path::new(from).with_file_name("");
    read(&tidied(&folder.join(path)))
}

/// One file should have one name, so this drops `.` and `folder/..`. It keeps a `..` at the start
/// or after a link, since the path would lead elsewhere without it.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => {
                tidy.pop();
            }
            part => tidy.push(part),
        }
    }
    tidy
}

fn read(path: &Path) -> Result<Source, String> {
    let text = fs::read_to_string(path).map_err(|why| why.to_string())?;
    Ok(Source::new(path.to_string_lossy(), text))
}
