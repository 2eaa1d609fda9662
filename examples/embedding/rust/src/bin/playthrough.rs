//! `playthrough SCENARIO SEED` prints what `harm run SCENARIO --seed SEED --json` does.

use std::{
    env, fs,
    path::{Component, Path, PathBuf},
    process::ExitCode,
};

use harm_engine::{LoadOptions, Playthrough, Scenario, Source};

fn main() -> ExitCode {
    play().unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::from(2)
    })
}

fn play() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let [_, path, seed] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: playthrough SCENARIO SEED".into());
    };
    let source = read(Path::new(path)).map_err(|why| format!("cannot read `{path}`: {why}"))?;
    let scenario = Scenario::load(source, &LoadOptions::new().loader(&beside))?;
    let played = Playthrough::new(
        &scenario,
        seed.parse()
            .map_err(|_| "a seed is a whole number of up to 64 bits")?,
    );
    println!("{}", serde_json::to_string_pretty(&played)?);
    let Some(error) = played.error else {
        return Ok(ExitCode::SUCCESS);
    };
    eprintln!("{error}");
    Ok(ExitCode::from(if error.is_failed_check() { 1 } else { 2 }))
}

/// The engine reads no files, so it asks for each one that `use` or `extends` names in `from`.
fn beside(path: &str, from: &str) -> Result<Source, String> {
    // One file should have one name, so `.` and `folder/..` are dropped.
    let mut tidy = PathBuf::new();
    for part in Path::new(from).with_file_name("").join(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => {
                drop(tidy.pop())
            }
            part => tidy.push(part),
        }
    }
    read(&tidy)
}

fn read(path: &Path) -> Result<Source, String> {
    Ok(Source::new(
        path.to_string_lossy(),
        fs::read_to_string(path).map_err(|why| why.to_string())?,
    ))
}
