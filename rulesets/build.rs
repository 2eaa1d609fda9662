//! Lists this folder's rulesets, so that no Rust has to name a game.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");
    let mut names = Vec::new();
    for entry in fs::read_dir(".")? {
        let file = entry?.file_name();
        names.extend(
            file.to_str()
                .and_then(|f| f.strip_suffix(".ron"))
                .map(String::from),
        );
    }
    names.sort();
    let rows: String = names
        .iter()
        .map(|name| {
            format!(
                "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{name}.ron\"))),"
            )
        })
        .collect();
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("all.rs"),
        format!("[{rows}]"),
    )?;
    Ok(())
}
