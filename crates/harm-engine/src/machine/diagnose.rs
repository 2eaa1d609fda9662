//! A fault as an error for the user: in words, and at the right place.

use harm_dsl::{
    Error, Severity, Value,
    ir::{ABSENT, Draft, Sign, Span, StopKind, listed},
};

use super::{
    code::Code,
    fault::Fault,
    op::{ListReg, Op},
    run::Machine,
    speller::Speller,
};

const ENDLESS_HELP: &str = "if this is a loop that never ends, look at what should stop it";
const SETS_HELP: &str = "each option of a `Several` doubles them. Bound their count in its `if`, \
    as in `count(used) <= 2 and …`, or ask for one at a time with `Each` inside `repeat`";

impl Speller<'_> {
    /// The fault at which `machine` stands.
    pub fn error(&self, code: &Code, machine: &Machine, fault: Fault) -> Error {
        self.draft(code, machine, fault).into_error(self.sources)
    }

    /// As [`error`](Self::error), for a driver that has more to add.
    pub fn draft(&self, code: &Code, machine: &Machine, fault: Fault) -> Draft {
        // The scenario's line comes first, as the thing that was being done, and the rule second.
        let site = code.sites[machine.at];
        let line = site.line.filter(|line| !line.holds(site.span));
        let diagnosis = Diagnosis {
            speller: *self,
            code,
            machine,
            span: line.unwrap_or(site.span),
        };
        let draft = diagnosis.of(fault);
        if line.is_some() && fault != Fault::TraceLength {
            draft.also(site.span, "in this rule")
        } else {
            draft
        }
    }
}

/// A machine that has stopped at a fault, and the place to blame.
struct Diagnosis<'a> {
    speller: Speller<'a>,
    code: &'a Code,
    machine: &'a Machine,
    span: Span,
}

impl Diagnosis<'_> {
    fn of(&self, fault: Fault) -> Draft {
        let limits = &self.speller.program.limits;
        match (fault, self.code.ops[self.machine.at]) {
            (Fault::Stop, Op::Stop { stop }) => self.stop(stop),
            (Fault::Impossible(total), Op::Given { roll, .. } | Op::Roll { roll, .. }) => {
                self.impossible_roll(roll, total)
            }
            (Fault::NotOffered, Op::Offered { ask, offers, .. }) => self.not_offered(ask, offers),
            (Fault::Dice, Op::CheckDice { roll }) => self.bad_dice(roll),
            (Fault::DivisionByZero, _) => Draft::new(self.span, "this divides by zero")
                .help("hold the divisor at 1 or more with `max(1, …)`"),
            (Fault::Steps, _) => {
                let message = "this takes too many steps";
                Draft::limit(self.span, message, "scenario_steps", limits.scenario_steps)
                    .help(ENDLESS_HELP)
            }
            (Fault::EventSteps, _) if self.is_trying_sets() => {
                let message = "this choice has too many sets to try";
                Draft::limit(self.span, message, "event_steps", limits.event_steps).help(SETS_HELP)
            }
            (Fault::EventSteps, _) => {
                let message = "this event takes too many steps";
                Draft::limit(self.span, message, "event_steps", limits.event_steps)
                    .help(ENDLESS_HELP)
            }
            (Fault::TraceLength, _) => {
                let message = "there are too many steps to explain";
                Draft::limit(self.span, message, "trace_length", limits.trace_length)
                    .help(ENDLESS_HELP)
            }
            (Fault::ListLength, _) => {
                let message = "this makes a list too long";
                Draft::limit(self.span, message, "list_length", limits.list_length)
                    .help("take entries out of the list, or have the choice offer fewer options")
            }
            _ => Draft::new(
                self.span,
                "a number here overflows: it is too large to keep",
            )
            .help("a number has at most 18 digits"),
        }
    }

    fn stop(&self, stop: u32) -> Draft {
        let here = &self.code.stops[stop as usize];
        let values = here.values.iter().map(|reg| self.machine.get(*reg));
        let text = self.speller.fill(&here.stop.text, values);
        match (here.stop.kind, &here.stop.help) {
            (StopKind::Fault, Some(help)) => Draft::new(self.span, text).help(help),
            (StopKind::Fault, None) => Draft::new(self.span, text),
            (StopKind::Failure, _) => Draft::new(self.span, text).severity(Severity::Failure),
            (StopKind::Refusal, _) => {
                Draft::new(self.span, format!("the rules refuse this: {text}")).help(
                    "if that is expected, start the line with `refused`, or with `try` to skip it",
                )
            }
        }
    }

    /// `total` is absent if it is the machine's faces that were given.
    fn impossible_roll(&self, roll: u32, total: i64) -> Draft {
        let throw = self.machine.throw(self.code, roll);
        let faces = &self.machine.faces;
        let (given, checked) = match total {
            ABSENT => (format!("{faces:?}"), throw.check_faces(faces)),
            _ => (total.to_string(), throw.check_total(total)),
        };
        let why = checked.err().unwrap_or_default();
        let name = match self.code.rolls[roll as usize].roll.question {
            Some(question) => &self.speller.program.questions[question].name,
            None => "",
        };
        let help = if throw.groups().any(|group| group.explodes()) {
            "on a top face roll again, and give the whole sum or every face, before any modifier"
        } else if throw.groups().any(|group| group.sign == Sign::Minus) {
            "give what the dice came to, with a minus for those that are taken away; or their faces, in square brackets"
        } else {
            "give what the dice came to, before any modifier"
        };
        Draft::new(self.span, format!("`{name}` cannot be {given}: {why}")).help(help)
    }

    fn not_offered(&self, ask: u32, offers: ListReg) -> Draft {
        let ask = &self.code.asks[ask as usize].ask;
        let question = &self.speller.program.questions[ask.question];
        let name = &question.name;
        let labels = self.speller.offers(ask, self.machine.list(offers));
        let offered = listed(labels.iter().map(Value::to_string), "and");
        let message = format!("this is not among the options that `{name}` offers now: {offered}");
        let help = if question.asks_in_turns {
            format!(
                "this choice takes several different options. Answer each pick, as in `{name}=[a, b]`"
            )
        } else {
            "those are the options, so name one of them. `prefer(a, b)` takes the first that is offered".into()
        };
        Draft::new(self.span, message).help(help)
    }

    fn bad_dice(&self, roll: u32) -> Draft {
        let throw = self.machine.throw(self.code, roll);
        if throw.count() > self.code.most_dice {
            let message = format!("this rolls {} dice", throw.count());
            return Draft::limit(
                self.span,
                &message,
                "dice",
                self.speller.program.limits.dice,
            );
        }
        Draft::new(self.span, format!("{} cannot be rolled", throw.notation()))
            .help("the count must be 0 or more, and a die needs a side, or two to explode")
    }

    /// Whether the machine stands inside the loop in which a `Several` tries its sets.
    fn is_trying_sets(&self) -> bool {
        let at = self.machine.at;
        let mut later_ops = self.code.ops.iter().zip(&self.code.sites).skip(at);
        later_ops.any(|(op, site)| {
            let encloses = matches!(op, Op::Again { target, .. } if *target as usize <= at);
            encloses && self.speller.program.set_searches.contains(&site.span)
        })
    }
}
