//! Steps and sheets, drawn for a terminal from the ruleset's declarations alone; and JSON.

mod json;
mod rows;
mod sheet;
mod steps;

use anstyle::Style;

pub use harm_findings::internals::{Naming, is_bare_character};
pub use json::json;
pub use rows::{Detail, rows, rows_in_order};
pub use sheet::{shared, sheet};
pub use steps::{more_steps, steps};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// A game with more characters than this has its sheets drawn as [`rows`].
pub const MOST_FULL_SHEETS: usize = 2;
const PAGE_WIDTH: usize = 80;
