//! Steps and sheets, drawn for a terminal from the ruleset's declarations alone; and JSON.

mod json;
mod sheet;
mod steps;

use anstyle::Style;

pub use json::json;
pub use sheet::sheet;
pub use steps::{is_bare_character, more_steps, steps};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
