//! `--watch`: runs a command again whenever a file that it read is saved.

mod changes;
mod inputs;

use std::{io::Write, sync::mpsc, time::Duration};

use harm_engine::printable;
use notify::{Event, Watcher as _};

pub use changes::show_changes;
pub use inputs::{note_file, note_folder, note_own_write};

use self::inputs::Inputs;
use crate::{failure::Failure, show::DIM, signals};

/// An editor may save in several steps, and "save all" saves several files. They count as one save if they come this close together.
const QUIET: Duration = Duration::from_millis(60);
/// Some changes make no event, such as those on a network drive, or to a link further up. So the files are also looked at this often.
const PATIENCE: Duration = Duration::from_secs(1);
/// In a folder that is never quiet, no save waits for more than this many events.
const MOST_EVENTS: usize = 50;

/// The flag.
#[derive(clap::Args)]
pub struct Watch {
    /// Run again whenever a file that was read is saved, until Ctrl-C
    #[arg(long = "watch")]
    pub is_on: bool,
}

/// It returns only if there is nothing to watch, or no one to read the output.
pub fn repeat<W: Write>(
    out: &mut W,
    run: impl Fn(&mut W) -> Result<(), Failure>,
) -> Result<(), Failure> {
    loop {
        let (done, inputs) = inputs::noted_during(|| run(out));
        out.flush()?;
        match done {
            Err(failure @ Failure::Output(_)) => return Err(failure),
            Err(failure) if inputs.is_empty() => return Err(failure),
            Err(failure) => _ = failure.show(),
            Ok(()) if inputs.is_empty() => {
                let help =
                    "it is for a ruleset or a scenario of your own, and no file was read here";
                return Err(Failure::advised(
                    "`--watch` has nothing to watch".into(),
                    help,
                ));
            }
            Ok(()) => {}
        }
        let saved = wait_for_a_save(&inputs)
            .map_err(|error| Failure::Unplaced(format!("cannot watch the files: {error}")))?;
        tell(&format!("── {saved} has changed ──"));
    }
}

fn tell(news: &str) {
    _ = writeln!(anstream::stderr(), "\n{DIM}{}{DIM:#}", printable(news));
}

/// Gives the name of what changed.
///
/// It is folders that are watched, since many editors save by writing a new file and renaming it.
/// An event only says when to look: whether an input has changed is for that input to say. So a
/// save that came while the command was running is not missed, and other files in the folder do not count.
fn wait_for_a_save(inputs: &Inputs) -> notify::Result<String> {
    let (sender, events) = mpsc::channel();
    let on_event = move |event: notify::Result<Event>| {
        // Looking at the inputs opens them, which is an event too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            _ = sender.send(());
        }
    };
    // Files are written on each run, so the watcher's thread must leave Ctrl-C to this one.
    let mut watcher = signals::deferred(|| notify::recommended_watcher(on_event))?;
    let mut has_told = false;
    loop {
        // A folder that was missing may be there by now.
        for (folder, mode) in inputs.folders() {
            // One that has gone since will show as a change.
            watcher
                .watch(&folder, mode)
                .or_else(|error| if folder.exists() { Err(error) } else { Ok(()) })?;
        }
        if let Some(name) = inputs.changed() {
            return Ok(name);
        }
        if !std::mem::replace(&mut has_told, true) {
            tell("Waiting for a save. Ctrl-C stops.");
        }
        while events.recv_timeout(PATIENCE).is_err() && inputs.changed_file().is_none() {}
        for _ in 0..MOST_EVENTS {
            if events.recv_timeout(QUIET).is_err() {
                break;
            }
        }
    }
}
