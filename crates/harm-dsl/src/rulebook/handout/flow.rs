//! Blocks of steps: their `let`s, branches and loops.

use super::{
    Teller,
    fold::{as_number, truth},
    scope::Binding,
    told::Told,
};
use crate::{
    declare::{Steps, StepsPart},
    model::Type,
    rulebook::{
        expr::Reach,
        markdown::{capital, term},
        trees::size,
    },
    syntax::{Arm, Block, Each, Expr, Flow, Form, Step, Word},
};

/// The size of the largest formula that is said in place of a `let`.
const LONGEST_IN_PLACE_OF_A_LET: usize = 20;

impl Teller<'_> {
    /// The steps of one field. Their `let`s stay in scope, for the fields that see them.
    pub(super) fn steps(&mut self, steps: Option<&Steps>) -> Vec<Told> {
        let mut told = vec![];
        for part in steps.into_iter().flat_map(|steps| steps.iter()) {
            match &part.value {
                StepsPart::Code(code) => {
                    if let Some(block) = code.parsed(&self.book.model.limits).ok() {
                        told.extend(self.statements(block));
                    }
                }
                StepsPart::Note { words } => told.extend(self.note(words)),
                StepsPart::Nothing | StepsPart::Other => {}
            }
        }
        told
    }

    /// Forgets the names and the facts that `tell` brings in.
    pub(super) fn in_a_block<T>(&mut self, tell: impl FnOnce(&mut Self) -> T) -> T {
        let opening = self.scope.open();
        let told = tell(self);
        self.scope.close(opening);
        told
    }

    /// Tells ways of which play takes just one, so that none sees what another changes.
    pub(super) fn alternatives<W, T>(
        &mut self,
        ways: impl IntoIterator<Item = W>,
        mut tell: impl FnMut(&mut Self, W) -> T,
    ) -> Vec<T> {
        let start = self.scope.now;
        let mut end = start;
        let mut told = vec![];
        for way in ways {
            self.scope.now = start;
            told.push(self.in_a_block(|teller| tell(teller, way)));
            end = end.max(self.scope.now);
        }
        self.scope.now = end;
        told
    }

    /// Tells steps that are played only if a test holds. `None` is a test that cannot be told.
    pub(super) fn only_if(
        &mut self,
        test: Option<&Expr>,
        tell: impl FnOnce(&mut Self) -> Vec<Told>,
    ) -> Vec<Told> {
        let outcome = test.and_then(truth);
        if outcome == Some(false) {
            return vec![];
        }
        let head = self.condition(test);
        let body = self.in_a_block(|teller| {
            if let Some(test) = test {
                teller.learn(test, true);
            }
            tell(teller)
        });
        if outcome.is_some() || body.is_empty() {
            return body;
        }
        vec![Told::governed(&capital(&head), body)]
    }

    fn condition(&self, test: Option<&Expr>) -> String {
        match test {
            Some(test) => format!("if {}", self.book.expr(test)),
            None => "in some cases".into(),
        }
    }

    fn statements(&mut self, block: &Block<Step>) -> Vec<Told> {
        let mut told = vec![];
        for statement in block {
            self.steps_told += 1;
            told.extend(match &statement.flow {
                Flow::Simple(step) => self.step(step),
                Flow::Let(name, value) => self.naming(name, value),
                Flow::BrokenLet(_) => vec![],
                Flow::If { arms, otherwise } => {
                    self.in_a_block(|teller| teller.branches(arms, otherwise))
                }
                Flow::Repeat { count, until, body } => {
                    self.in_a_block(|teller| teller.repeat(count.as_ref(), until.as_ref(), body))
                }
                Flow::For { each, rank, body } => {
                    self.in_a_block(|teller| teller.for_each(each, rank.as_ref(), body))
                }
            });
        }
        told
    }

    /// A `let` keeps its name only if players meet it at the table: it is rolled, or reported.
    fn naming(&mut self, name: &Word, value: &Expr) -> Vec<Told> {
        if self.locals.is_heir(name.span)
            && let Some(heir) = value.name().and_then(|own| self.binding(own))
            && matches!(heir, Binding::Called(_))
        {
            self.scope.bind(&name.text, heir.clone());
            return vec![];
        }

        let plain = self.plain(value);
        let is_a_tally = truth(value).is_some() || as_number(value).is_some();
        let is_reported = !self.locals.is_private(name.span) && !is_a_tally;
        if is_reported || self.book.is_chancy(value) {
            let mut told = match plain {
                Some(_) => vec![],
                None => self.rolls_within([value]),
            };
            told.push(Told::Order(self.figure(name, plain.as_ref())));
            return told;
        }

        let binding = match plain {
            Some(plain)
                if !self.locals.is_changing(name.span)
                    && size(&plain) <= LONGEST_IN_PLACE_OF_A_LET =>
            {
                Binding::StandsFor(plain, self.scope.now)
            }
            _ => Binding::Hidden,
        };
        self.scope.bind(&name.text, binding);
        vec![]
    }

    fn figure(&mut self, name: &Word, value: Option<&Expr>) -> String {
        let called = term(&self.scope.call(&name.text, &[]));
        let Some(value) = value else {
            return format!("Work out the {called}.");
        };
        let words = self.book.expr(value);
        match &value.form {
            Form::Roll(_, dice) => {
                format!("For the {called}, roll {}.", self.book.expr(dice))
            }
            _ if self.book.type_of_local(name) == Some(Type::Flag) => {
                format!("Count it as {called} if {words}.")
            }
            _ => format!("Work out the {called}: {words}."),
        }
    }

    fn branches(&mut self, arms: &[Arm<Block<Step>>], otherwise: &Block<Step>) -> Vec<Told> {
        // Each way has its test in words, or none if it is the last.
        let mut ways: Vec<(Option<String>, Vec<Told>)> = vec![];
        let mut rolls = vec![];
        let mut last = otherwise;
        let mut end = self.scope.now;
        for Arm { condition, then } in arms {
            let test = self.plain_test(condition);
            match test.as_ref().and_then(truth) {
                Some(false) => continue,
                Some(true) => {
                    last = then;
                    break;
                }
                None if test.is_none() => rolls.extend(self.rolls_within([condition])),
                None => {}
            }

            let before = self.scope.now;
            let mut body = self.in_a_block(|teller| {
                if let Some(test) = &test {
                    teller.learn(test, true);
                }
                teller.statements(then)
            });
            end = end.max(self.scope.now);
            self.scope.now = before;
            if let Some(test) = &test {
                self.learn(test, false);
                if body.is_empty() && self.book.is_chancy(test) {
                    body.push(Told::Order("That bears on the outcome.".into()));
                }
            }
            ways.push((Some(self.condition(test.as_ref())), body));
        }
        ways.push((None, self.statements(last)));
        self.scope.now = end.max(self.scope.now);

        rolls.extend(chain_of_ways(ways));
        rolls
    }

    fn repeat(
        &mut self,
        count: Option<&Expr>,
        until: Option<&Expr>,
        body: &Block<Step>,
    ) -> Vec<Told> {
        let plain_count = count.map(|count| self.plain(count));
        // From the second pass on, the body has been played before.
        self.scope.note_a_change();
        let plain_until = until.map(|until| self.plain(until));

        let mut told = vec![];
        let head = if matches!(plain_count, Some(None)) || matches!(plain_until, Some(None)) {
            told = self.rolls_within(count.into_iter().chain(until));
            "Some number of times, perhaps none".into()
        } else {
            let count = plain_count.flatten();
            self.book
                .repeat(count.as_ref(), plain_until.flatten().as_ref())
        };
        told.extend(self.looped(&head, body));
        told
    }

    fn for_each(&mut self, each: &Each, rank: Option<&Expr>, body: &Block<Step>) -> Vec<Told> {
        // The filter is tested on each pass, when the body may have been played before.
        self.scope.note_a_change();
        let mut head = match self.plain_each(each) {
            Some(plain) => format!("For each {}", self.book.each(&plain)),
            None => format!("For some of {}", self.whole_of(&each.source)),
        };
        if let Some(rank) = rank.and_then(|rank| self.plain(rank)) {
            let rank = self.book.within(&rank, Reach::Sum);
            head += &format!(", in order of {rank} (highest first)");
        }
        self.looped(&head, body).into_iter().collect()
    }

    fn looped(&mut self, head: &str, body: &Block<Step>) -> Option<Told> {
        let body = self.statements(body);
        (!body.is_empty()).then(|| Told::governed(head, body))
    }
}

/// "If …", "Otherwise, if …" and "Otherwise", as far as the last way that does anything.
fn chain_of_ways(mut ways: Vec<(Option<String>, Vec<Told>)>) -> Vec<Told> {
    while ways.last().is_some_and(|(_, body)| body.is_empty()) {
        ways.pop();
    }
    let mut told = vec![];
    for (test, mut body) in ways {
        let head = match test {
            None if told.is_empty() => return body,
            None => "Otherwise".into(),
            Some(test) if told.is_empty() => capital(&test),
            Some(test) => format!("Otherwise, {test}"),
        };
        if body.is_empty() {
            body.push(Told::Order("Go on.".into()));
        }
        told.push(Told::governed(&head, body));
    }
    told
}
