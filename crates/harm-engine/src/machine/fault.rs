//! Why play cannot go on, in words and at the right place.

use std::sync::Arc;

use harm_dsl::{
    Error, Severity, Value,
    ir::{
        ABSENT, Ask, Draft, OFFER_GROUP, OFFER_LABEL, OFFER_WIDTH, Piece, Program, Sources,
        StopKind, Template, Type, listed,
    },
};

use super::{Code, Machine, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    /// A rule's own error or refusal, or a failed expectation.
    Stop,
    Overflow,
    DivisionByZero,
    Steps,
    EventSteps,
    TraceLength,
    ListLength,
    Dice,
    /// The dice cannot give this total or, if it is absent, the machine's faces.
    Impossible(i64),
    NotOffered,
}

/// Turns raw numbers back into words.
#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    /// The texts that the ruleset does not know.
    pub spell: &'a dyn Fn(i64) -> Option<Arc<str>>,
}

impl Speller<'_> {
    pub fn value(&self, ty: Type, raw: i64) -> Value {
        self.program.decode(ty, raw, self.spell)
    }

    pub fn fill(&self, template: &Template, values: impl IntoIterator<Item = i64>) -> String {
        let mut values = values.into_iter();
        let mut joints = std::iter::once(": ").chain(std::iter::repeat(", and "));
        self.join(template.0.iter().filter_map(|piece| match piece {
            Piece::Text(words) => Some(words.clone()),
            Piece::Value(ty) => Some(self.value(*ty, values.next()?).to_string()),
            Piece::Labelled(words, ty) => {
                let value = self.value(*ty, values.next().filter(|raw| *raw != ABSENT)?);
                Some(format!("{}{words}{value}", joints.next()?))
            }
        }))
    }

    /// Cuts the whole short if it is too long: a few words that show a long text many times could fill the memory.
    pub fn join(&self, pieces: impl Iterator<Item = String>) -> String {
        let most = self.program.limits.text_length.saturating_mul(10);
        let mut text = String::new();
        for piece in pieces {
            text += &piece;
            if text.len() > most {
                text.truncate(text.floor_char_boundary(most));
                return text + "…";
            }
        }
        text
    }

    /// What each row of a choice's offers is called.
    pub fn offers(&self, ask: &Ask, offers: &[i64]) -> Vec<Value> {
        offers
            .chunks_exact(OFFER_WIDTH)
            .map(|offer| {
                self.value(
                    ask.groups[offer[OFFER_GROUP] as usize].label,
                    offer[OFFER_LABEL],
                )
            })
            .collect()
    }

    /// The kind and the words of the `Stop` op in hand, if it is one.
    pub fn stop(&self, code: &Code, machine: &Machine) -> Option<(StopKind, String)> {
        let Op::Stop { stop } = code.ops[machine.at] else {
            return None;
        };
        let (stop, values) = &code.stops[stop as usize];
        Some((
            stop.kind,
            self.fill(
                &stop.text,
                values.iter().map(|reg| machine.memory[*reg as usize]),
            ),
        ))
    }

    /// Whether the op at `at` is inside the loop in which a `Several` tries its sets.
    fn is_trying_sets(&self, code: &Code, at: usize) -> bool {
        code.ops.iter().zip(&code.sites).skip(at).any(|(op, site)| {
            matches!(op, Op::Again { target, .. } if *target as usize <= at)
                && self.program.set_searches.contains(&site.span)
        })
    }

    pub fn error(&self, code: &Code, machine: &Machine, fault: Fault) -> Error {
        self.draft(code, machine, fault).into_error(self.sources)
    }

    pub fn draft(&self, code: &Code, machine: &Machine, fault: Fault) -> Draft {
        let (site, op, limits) = (
            code.sites[machine.at],
            code.ops[machine.at],
            &self.program.limits,
        );
        // The scenario's line comes first, as the thing that was being done, and the rule second.
        let line = site.line.filter(|line| !line.holds(site.span));
        let span = line.unwrap_or(site.span);
        let endless = "if this is a loop that never ends, look at what should stop it";
        let draft = match (fault, op) {
            (Fault::Stop, Op::Stop { stop }) if let Some((kind, text)) = self.stop(code, machine) => match kind {
                StopKind::Fault => code.stops[stop as usize].0.help.iter().fold(Draft::new(span, text), Draft::help),
                StopKind::Failure => Draft::new(span, text).severity(Severity::Failure),
                StopKind::Refusal => Draft::new(span, format!("the rules refuse this: {text}"))
                    .help("if that is expected, start the line with `refused`, or with `try` to skip it"),
            },
            (Fault::Impossible(total), Op::Given { roll, .. } | Op::Roll { roll, .. }) => {
                let throw = machine.throw(code, roll);
                let (given, why) = match total {
                    ABSENT => (format!("{:?}", machine.faces), throw.check_faces(&machine.faces)),
                    _ => (total.to_string(), throw.check_total(total)),
                };
                let name = code.rolls[roll as usize]
                    .roll
                    .question
                    .map_or("", |question| &self.program.questions[question].name);
                Draft::new(span, format!("`{name}` cannot be {given}: {}", why.err().unwrap_or_default())).help(
                    match throw.explodes {
                        true => "on a top face roll again, and give the whole sum or every face, before any modifier",
                        false => "give what the dice came to, before any modifier",
                    },
                )
            }
            (Fault::NotOffered, Op::Offered { ask, offers, .. }) => {
                let ask = &code.asks[ask as usize];
                let offered =
                    listed(self.offers(ask, &machine.lists[offers as usize]).iter().map(Value::to_string), "and");
                let message = format!(
                    "this is not among the options that `{}` offers now: {offered}",
                    self.program.questions[ask.question].name
                );
                Draft::new(span, message).help("name one of those. `prefer(a, b)` takes the first that is offered")
            }
            (Fault::Dice, Op::CheckDice { roll }) => match machine.throw(code, roll) {
                throw if throw.count > code.most_dice => {
                    Draft::limit(span, &format!("this rolls {} dice", throw.count), "dice", limits.dice)
                }
                throw => Draft::new(span, format!("{} cannot be rolled", throw.notation()))
                    .help("the count must be 0 or more, and a die needs a side, or two to explode"),
            },
            (Fault::DivisionByZero, _) => {
                Draft::new(span, "this divides by zero").help("hold the divisor at 1 or more with `max(1, …)`")
            }
            (Fault::Steps, _) => {
                Draft::limit(span, "this takes too many steps", "scenario_steps", limits.scenario_steps).help(endless)
            }
            (Fault::EventSteps, _) if self.is_trying_sets(code, machine.at) => {
                Draft::limit(span, "this choice has too many sets to try", "event_steps", limits.event_steps).help(
                    "each option of a `Several` doubles them. Bound their count in its `if`, as in `count(used) <= 2 and …`, or ask for one at a time with `Each` inside `repeat`",
                )
            }
            (Fault::EventSteps, _) => {
                Draft::limit(span, "this event takes too many steps", "event_steps", limits.event_steps).help(endless)
            }
            (Fault::TraceLength, _) => {
                Draft::limit(span, "there are too many steps to explain", "trace_length", limits.trace_length)
                    .help(endless)
            }
            (Fault::ListLength, _) => {
                Draft::limit(span, "this makes a list too long", "list_length", limits.list_length)
                    .help("take entries out of the list, or have the choice offer fewer options")
            }
            _ => Draft::new(span, "a number here overflows: it is too large to keep")
                .help("a number has at most 18 digits"),
        };
        if line.is_some() && fault != Fault::TraceLength {
            draft.also(site.span, "in this rule")
        } else {
            draft
        }
    }
}
