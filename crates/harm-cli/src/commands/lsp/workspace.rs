//! The files as they stand at one moment: the editor's unsaved texts, over what is on disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, LazyLock, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use gen_lsp_types::{self as lsp, Uri};
use harm_editor::{Document, Language};
use harm_engine::{Loader, Location, Ruleset, Source};
use walkdir::{DirEntry, WalkDir};

use super::positions::Positions;
use crate::{
    files::{behind_links, has_extension, is_hidden, path_beside, read_plain_file},
    origin::bundled_name,
};

/// Folders that hold what a build or a package manager made.
const NOT_THE_USERS: [&str; 2] = ["node_modules", "target"];

#[derive(Clone)]
pub struct Workspace {
    folders: Vec<PathBuf>,
    /// By [name](name_of).
    open: BTreeMap<String, Arc<OpenFile>>,
}

/// One version of a file that the editor has open.
pub struct OpenFile {
    pub uri: Uri,
    pub version: i32,
    pub source: Source,
    pub positions: Positions,
    language: Language,
    /// Whether it has been edited or closed since.
    pub is_outdated: Arc<AtomicBool>,
}

impl OpenFile {
    fn new(uri: &Uri, version: i32, text: &str, language: Language) -> Self {
        let source = Source::new(name_of(uri), text);
        Self {
            uri: uri.clone(),
            version,
            positions: Positions::in_editor(&source, text),
            source,
            language,
            is_outdated: Arc::default(),
        }
    }

    pub fn document<'a>(&self, loader: &'a dyn Loader) -> Document<'a> {
        Document::new(self.source.clone(), loader).language(self.language)
    }
}

/// What a file's source is called: its path, or its address if it has never been saved.
pub fn name_of(uri: &Uri) -> String {
    match uri.to_file_path() {
        Ok(path) => path.to_string_lossy().into(),
        Err(()) => uri.to_string(),
    }
}

/// Whether two names are of one file, perhaps through a link.
pub fn is_same_file(one: &str, other: &str) -> bool {
    one == other || same_file::is_same_file(one, other).unwrap_or(false)
}

impl Workspace {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self {
            folders,
            open: BTreeMap::new(),
        }
    }

    pub fn open(&mut self, file: &lsp::TextDocumentItem) {
        let language = match file.language_id.as_str() {
            "ron" | "harm-ruleset" => Language::Ruleset,
            _ => Language::of_file(file.uri.path()),
        };
        self.put(OpenFile::new(&file.uri, file.version, &file.text, language));
    }

    pub fn edit(&mut self, uri: &Uri, version: i32, text: &str) {
        if let Some(old) = self.file(uri) {
            self.put(OpenFile::new(uri, version, text, old.language));
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(old) = self.open.remove(&name_of(uri)) {
            old.is_outdated.store(true, Relaxed);
        }
    }

    fn put(&mut self, file: OpenFile) {
        self.close(&file.uri);
        self.open.insert(file.source.name().into(), Arc::new(file));
    }

    pub fn file(&self, uri: &Uri) -> Option<&OpenFile> {
        self.open.get(&name_of(uri)).map(Arc::as_ref)
    }

    fn source_at(&self, path: &Path) -> Result<Source, String> {
        let name = path.to_string_lossy();
        let mut open = self.open.values();
        match open.find(|file| is_same_file(file.source.name(), &name)) {
            Some(file) => Ok(file.source.clone()),
            None => read_plain_file(path).map(under_its_own_name),
        }
    }

    /// Every ruleset and scenario that might use a name in `file`: those that are open, those in the
    /// editor's folders, and those in the file's own.
    pub fn sources_around(&self, file: &OpenFile) -> Vec<Source> {
        let own_folder = Path::new(file.source.name())
            .parent()
            .filter(|folder| folder.is_absolute());
        let folders: BTreeSet<&Path> = self
            .folders
            .iter()
            .map(PathBuf::as_path)
            .chain(own_folder)
            .collect();
        let mut paths = BTreeSet::new();
        for folder in folders {
            let entries = WalkDir::new(folder)
                .into_iter()
                .filter_entry(is_the_users)
                .flatten();
            paths.extend(
                entries
                    .map(DirEntry::into_path)
                    .filter(|path| has_extension(path, "ron") || has_extension(path, "harm")),
            );
        }

        let on_disk = paths.iter().filter_map(|path| self.source_at(path).ok());
        on_disk
            .chain(self.open.values().map(|file| file.source.clone()))
            .collect()
    }

    pub fn locator(&self) -> Locator<'_> {
        Locator {
            workspace: self,
            on_disk: BTreeMap::new(),
        }
    }
}

/// Gives places in any file as the editor would. A file that is not open is read only once.
pub struct Locator<'a> {
    workspace: &'a Workspace,
    /// By name. There is none for a file that could not be read.
    on_disk: BTreeMap<String, Option<(Uri, Positions)>>,
}

impl Locator<'_> {
    pub fn location(&mut self, at: &Location) -> Option<lsp::Location> {
        if let Some(file) = self.workspace.open.get(&at.file) {
            return Some(lsp::Location::new(
                file.uri.clone(),
                file.positions.range(at),
            ));
        }
        let file = self
            .on_disk
            .entry(at.file.clone())
            .or_insert_with(|| read_unopened(&at.file));
        let (uri, positions) = file.as_ref()?;
        Some(lsp::Location::new(uri.clone(), positions.range(at)))
    }
}

fn read_unopened(name: &str) -> Option<(Uri, Positions)> {
    let path = copy_of_bundled(name).unwrap_or_else(|| name.into());
    let positions = Positions::in_source(&read_plain_file(&path).ok()?);
    Some((Uri::from_file_path(path).ok()?, positions))
}

impl Loader for Workspace {
    fn load(&self, path: &str, from: &str) -> Result<Source, String> {
        self.source_at(&path_beside(path, from))
    }
}

/// So that a file and a link to it are one. A ruleset that extends another must keep the link's name, since its path starts from there.
fn under_its_own_name(source: Source) -> Source {
    let path = Path::new(source.name());
    if !path.is_symlink() || source.text().contains("extends") {
        return source;
    }
    let target = path_beside(&behind_links(path).to_string_lossy(), "");
    Source::new(target.to_string_lossy(), source.with_separators())
}

fn is_the_users(entry: &DirEntry) -> bool {
    let is_made = entry.depth() > 0 && NOT_THE_USERS.iter().any(|name| entry.file_name() == *name);
    !is_made && !is_hidden(entry)
}

/// An editor can only show a file, so a bundled ruleset is written to one when a place in it is wanted.
/// The editor may still have that open when the server has ended, so it is left among the system's temporary files.
fn copy_of_bundled(source_name: &str) -> Option<PathBuf> {
    static FOLDER: LazyLock<Mutex<Option<PathBuf>>> = LazyLock::new(|| {
        let folder = tempfile::Builder::new().prefix("harm-bundled-").tempdir();
        Mutex::new(folder.ok().map(tempfile::TempDir::keep))
    });

    let name = bundled_name(source_name)?;
    let folder = FOLDER.lock().ok()?;
    let path = folder.as_ref()?.join(format!("{name}.ron"));
    if !path.exists() {
        fs::write(&path, Ruleset::bundled_source(name).ok()?.text()).ok()?;
        let mut permissions = path.metadata().ok()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).ok()?;
    }
    Some(path)
}
