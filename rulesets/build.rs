//! Lists this folder's rulesets, so that no Rust has to name a game.

use std::{env, error::Error, fs, io, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");

    // An array of each name and text, which `lib.rs` includes.
    let mut rows = String::new();
    for name in ruleset_names()? {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/{name}.ron")"#);
        rows += &format!("({name:?}, include_str!({path})),");
    }
    let file = Path::new(&env::var("OUT_DIR")?).join("all.rs");
    fs::write(file, format!("[{rows}]"))?;
    Ok(())
}

/// The name of each `.ron` file, less that ending, in alphabetical order.
fn ruleset_names() -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(".")? {
        if let Some(file) = entry?.file_name().to_str()
            && let Some(name) = file.strip_suffix(".ron")
        {
            names.push(name.to_owned());
        }
    }
    names.sort();
    Ok(names)
}
