//! What one run of a command read, and how each thing then stood.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::SystemTime,
};

use notify::RecursiveMode;

use crate::files::{behind_links, folder_of, scenarios_under};

/// Those of the run that is under way, if it is being watched.
static NOTED: Mutex<Option<Inputs>> = Mutex::new(None);

#[derive(Default)]
pub struct Inputs {
    files: BTreeMap<PathBuf, Option<Stamp>>,
    /// Each that was searched, with the scenarios in it.
    searched: BTreeMap<PathBuf, Vec<PathBuf>>,
}

/// What changes when a file is saved.
#[derive(PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    /// There is none if the file is missing.
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            modified: metadata.modified().ok(),
            length: metadata.len(),
        })
    }
}

fn with_noted<T>(act: impl FnOnce(&mut Option<Inputs>) -> T) -> T {
    act(&mut NOTED.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn noted_during<T>(run: impl FnOnce() -> T) -> (T, Inputs) {
    with_noted(|noted| *noted = Some(Inputs::default()));
    let done = run();
    (done, with_noted(Option::take).unwrap_or_default())
}

/// Call it before a file is read. It need not exist. A pipe or a device is never saved, and is passed over.
pub fn note_file(path: &Path) {
    with_noted(|noted| {
        if let Some(inputs) = noted.as_mut().filter(|_| path.is_file() || !path.exists()) {
            inputs
                .files
                .entry(path.into())
                .or_insert_with(|| Stamp::of(path));
        }
    });
}

/// Call it after writing a file, so that this is not taken for a save.
pub fn note_own_write(path: &Path) {
    with_noted(|noted| {
        if let Some(stamp) = noted.as_mut().and_then(|inputs| inputs.files.get_mut(path)) {
            *stamp = Stamp::of(path);
        }
    });
}

pub fn note_folder(folder: &Path, scenarios: &[PathBuf]) {
    with_noted(|noted| {
        if let Some(inputs) = noted {
            inputs.searched.insert(folder.into(), scenarios.into());
        }
    });
}

impl Inputs {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.searched.is_empty()
    }

    pub fn changed_file(&self) -> Option<&PathBuf> {
        let changed = self
            .files
            .iter()
            .find(|(path, stamp)| Stamp::of(path) != **stamp);
        changed.map(|(path, _)| path)
    }

    /// The name of one that is not as it was.
    pub fn changed(&self) -> Option<String> {
        let has_other_scenarios = |(folder, found): &(&PathBuf, &Vec<PathBuf>)| {
            scenarios_under(folder).unwrap_or_default() != **found
        };
        let changed = self
            .changed_file()
            .or_else(|| Some(self.searched.iter().find(has_other_scenarios)?.0))?;
        Some(changed.display().to_string())
    }

    /// The folders in which a change to any of them would show.
    pub fn folders(&self) -> BTreeMap<PathBuf, RecursiveMode> {
        let files = self
            .files
            .keys()
            .flat_map(|path| [path.clone(), behind_links(path)]);
        let nearest_folder = |file: PathBuf| {
            folder_of(&file)
                .ancestors()
                .chain([Path::new(".")])
                .find_map(|folder| folder.canonicalize().ok())
        };
        let searched: Vec<PathBuf> = self
            .searched
            .keys()
            .flat_map(|folder| folder.canonicalize())
            .collect();

        let others = files
            .filter_map(nearest_folder)
            .filter(|folder| !searched.iter().any(|outer| folder.starts_with(outer)));
        let mut folders: BTreeMap<_, _> = others
            .map(|folder| (folder, RecursiveMode::NonRecursive))
            .collect();
        folders.extend(
            searched
                .into_iter()
                .map(|folder| (folder, RecursiveMode::Recursive)),
        );
        folders
    }
}
