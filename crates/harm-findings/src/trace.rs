//! A trace: each line of a scenario after `>`, with what it did under it.

use harm_engine::{Fact, Step, printable};

const UNDER_LINE: &str = "  ";
/// For what happens at some moment of a wait.
const UNDER_MOMENT: &str = "    ";
const THE_TABLE: &str = "the table";

/// Which of the steps under a line start with their character's name.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// For a game of several characters.
    Always,
    /// For a game of one, where a line that names them says enough.
    UnlessLineDoes,
}

impl Naming {
    /// `Always`, if the steps themselves are about several characters.
    pub fn for_steps(steps: &[Step]) -> Self {
        let mut names = steps.iter().filter_map(|step| step.who.as_deref());
        let first = names.next();
        if names.any(|name| Some(name) != first) {
            Self::Always
        } else {
            Self::UnlessLineDoes
        }
    }
}

/// One line of a trace.
pub struct TraceLine {
    /// It is safe to print.
    pub text: String,
    /// How a terminal shows it.
    pub emphasis: Emphasis,
}

/// How much a line of a trace stands out.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Emphasis {
    Strong,
    Plain,
    Faint,
}

impl Emphasis {
    fn on(self, text: String) -> TraceLine {
        TraceLine {
            text,
            emphasis: self,
        }
    }
}

/// The first `shown` steps have been drawn already. Unless `finished`, more will follow the last.
pub fn lay_out(steps: &[Step], naming: Naming, shown: usize, finished: bool) -> Vec<TraceLine> {
    let mut lines = vec![];
    let mut layout = Layout {
        indent: UNDER_LINE,
        naming,
        subject: None,
    };
    for (index, step) in steps.iter().enumerate() {
        let has_entries = steps
            .get(index + 1)
            .is_some_and(|next| matches!(next.fact, Fact::Added { .. }));
        if matches!(step.fact, Fact::Character { .. }) && is_bare_character(step) && !has_entries {
            continue;
        }
        // A step that has been drawn still decides how the later ones are laid out.
        let line = layout.line_for(step);
        if index < shown {
            continue;
        }

        lines.push(line);
        if finished && is_idle_event(step, &steps[index + 1..]) {
            lines.push(Emphasis::Plain.on(format!("{UNDER_LINE}Nothing changes")));
        }
    }
    lines
}

/// Whether it makes a character with no name and no values, which is not worth a line.
pub fn is_bare_character(step: &Step) -> bool {
    step.text == "character"
}

/// What the steps so far mean for the next one.
struct Layout<'a> {
    indent: &'static str,
    naming: Naming,
    /// Whom the current line is about.
    subject: Option<&'a str>,
}

impl<'a> Layout<'a> {
    fn line_for(&mut self, step: &'a Step) -> TraceLine {
        let text = printable(&step.text);
        if step.starts_line() {
            self.indent = UNDER_LINE;
            self.subject = step.who.as_deref();
            return Emphasis::Strong.on(format!("> {text}"));
        }

        Emphasis::Plain.on(match step.fact {
            // A scenario's own dice are rolled before the line that uses them.
            Fact::Roll { name: None, .. } => return Emphasis::Faint.on(format!("(rolled {text})")),
            Fact::Measure { .. } => text.into(),
            Fact::Time { .. } => {
                self.indent = UNDER_MOMENT;
                format!("{UNDER_LINE}{text}")
            }
            _ => match self.owner_to_name(step) {
                Some(who) => format!("{}{}: {text}", self.indent, printable(who)),
                None => format!("{}{text}", self.indent),
            },
        })
    }

    fn owner_to_name(&self, step: &'a Step) -> Option<&'a str> {
        if step.shared {
            return Some(THE_TABLE);
        }
        let who = step.who.as_deref();
        who.filter(|_| self.naming == Naming::Always || who != self.subject)
    }
}

/// Whether `step` is an event that has no steps of its own among those that follow it.
fn is_idle_event(step: &Step, following: &[Step]) -> bool {
    if !matches!(step.fact, Fact::Event { .. }) {
        return false;
    }
    following
        .iter()
        .take_while(|next| !next.starts_line())
        .all(stands_between_lines)
}

fn stands_between_lines(step: &Step) -> bool {
    matches!(
        step.fact,
        Fact::Roll { name: None, .. } | Fact::Measure { .. }
    )
}
