//! Warns of what is declared and never used, and checks the parts of it that no use would reach.

use super::super::{
    Checker,
    frame::{Frame, Mode},
};
use crate::{
    error::Draft,
    ir::{Name, Span},
    syntax::Word,
};

impl Checker<'_> {
    pub(in crate::check) fn check_unused(&mut self) {
        // With errors about, a use may only have been missed.
        let warns = !self.problems.has_errors();
        let mut unused: Vec<(Word, &str, &str)> = vec![];
        for (section, entries, help) in [
            ("moves", self.declared.moves, "use it in a rule with `make`"),
            (
                "choices",
                self.declared.choices,
                "use it in a rule with `ask`",
            ),
        ] {
            let words = entries
                .iter()
                .map(|entry| Word::new(&entry.key.text, entry.key.span));
            unused.extend(
                words
                    .filter(|word| !self.used.contains(&(section, word.key.clone())))
                    .map(|word| (word, section, help)),
            );
        }
        let armour = self.declared.armour.iter().map(|armour| {
            (
                armour.name.clone(),
                "armour",
                "armour applies to `inflict` and `after_armour`, and not to `mark`",
            )
        });
        let procedures = self
            .declared
            .actions
            .iter()
            .skip(self.program.events.len())
            .map(|action| {
                (
                    action.name.clone(),
                    "procedures",
                    "use it in a rule with `do`",
                )
            });
        unused.extend(
            armour
                .chain(procedures)
                .filter(|(word, section, _)| !self.used.contains(&(section, word.key.clone()))),
        );
        for (word, section, _) in &unused {
            self.check_alone(word, section);
        }
        unused.extend(
            self.unused_names()
                .into_iter()
                .map(|word| (word, "names", "no rule, value or event names it")),
        );
        unused.extend(self.unused_locals());
        if warns {
            self.check_unmarked();
        }
        for (word, _, help) in unused.into_iter().filter(|_| warns) {
            self.problems.warn(
                Draft::new(
                    word.span,
                    format!("`{}` is declared and never used", word.text),
                )
                .help(help),
            );
        }
    }

    /// A track that is only set or added to fires no `on_marking` rule and never overflows.
    fn check_unmarked(&mut self) {
        for rule in self
            .declared
            .rules
            .iter()
            .filter(|rule| !self.used.contains(&("rules", rule.part.to_string())))
        {
            let Some(events) = rule.item.field("during") else {
                continue;
            };
            let draft = Draft::new(
                events.span,
                "this rule never fires: nothing named here marks its track",
            );
            self.problems.warn(
                draft.help("a mark made inside a `do` belongs to the event or procedure that is done, so name that"),
            );
        }
        let is_marked = |field: usize| self.used.contains(&("marked", field.to_string()));
        let rules = self
            .declared
            .rules
            .iter()
            .filter(|rule| !rule.marks().iter().any(|track| is_marked(track.field)));
        let rules = rules.filter_map(|rule| {
            Some((
                rule.item.field("on_marking")?.span,
                "this rule never fires",
                rule.marks().first()?.field,
            ))
        });
        let fields = self
            .declared
            .fields
            .iter()
            .enumerate()
            .filter(|(field, _)| !is_marked(*field));
        let overflows = fields.filter_map(|(field, spec)| {
            Some((
                spec.item.field("overflow")?.span,
                "this never overflows",
                field,
            ))
        });
        for (span, what, field) in rules.chain(overflows) {
            let draft = Draft::new(
                span,
                format!(
                    "{what}: nothing marks `{}`",
                    self.program.fields[field].name
                ),
            );
            self.problems.warn(
                draft.help("use `mark` or `inflict` on it. `=`, `+=` and `-=` change a track without marking it"),
            );
        }
    }

    fn unused_locals(&self) -> Vec<(Word, &'static str, &'static str)> {
        let params = self
            .declared
            .actions
            .iter()
            .chain(&self.declared.values)
            .flat_map(|action| &action.params);
        let params = params.filter(|(name, _)| !self.is_withdrawn(name));
        let params = params.map(|(name, _)| {
            (
                name,
                "nothing reads this parameter, so its value makes no difference",
            )
        });
        let lets = self.lets.iter().map(|name| {
            (name, "`let` makes a new name, and does not change the sheet. To change a track, leave `let` out")
        });
        let unused = params
            .chain(lets)
            .filter(|(name, _)| !self.used_locals.contains(&name.span));
        unused
            .map(|(name, help)| (name.clone(), "locals", help))
            .collect()
    }

    fn check_alone(&mut self, name: &Word, section: &str) {
        self.frame = Frame::new(Mode::Acts);
        self.frame.lenient = true;
        // Only the problems matter, and they are recorded.
        let _ = match section {
            "moves" => self.make(name),
            "choices" => self.ask(name, None),
            "armour" => self.armour_alone(name),
            _ => return,
        };
    }

    fn unused_names(&self) -> Vec<Word> {
        let is_used = |key: &String| self.used.contains(&("names", key.clone()));
        let names = &self.program.names;
        let by_member = |field: usize| {
            names.iter().any(|(key, (name, _))| {
                matches!(name, Name::Member(of, _) if *of == field) && is_used(key)
            })
        };
        let is_unused = |(key, (name, _)): &(&String, &(Name, Span))| match name {
            // Values are there for scenarios and hosts to read.
            Name::Value(_) | Name::Member(..) => false,
            Name::Field(field) => !is_used(key) && !by_member(*field),
            _ => !is_used(key),
        };
        names
            .iter()
            .filter(is_unused)
            .map(|(_, (_, span))| Word::new(self.program.sources.text(*span), *span))
            .collect()
    }
}
