//! Reading rulesets and scenarios from disk, and writing files whole or not at all.

mod errors;
mod folders;
mod loading;
mod locked;
mod paths;
mod reading;
mod streams;
mod writing;

pub use folders::{is_hidden, scenarios_under};
pub use loading::{Rules, Settings, ruleset_source, scenario_source, setting};
pub use locked::LockedFile;
pub use paths::{behind_links, folder_of, has_extension, looks_like_path};
pub use reading::{path_beside, read_beside, read_plain_file, source};
pub use streams::is_stream;
pub use writing::{Existing, write};
