//! Gives every name its meaning and every value its type. All errors of meaning are made here.
//!
//! Rulesets and scenarios share their expressions, which [`expr`] resolves. What differs between
//! the two is behind the [`Scope`] trait. Each then has what is its own: [`ruleset`] has
//! declarations and steps, and [`scenario`] has lines.
//!
//! A function that gives `Err(Reported)` has told its problem already. Its caller goes on with
//! whatever does not depend on it, so that one load finds as many mistakes as it can.

mod expr;
mod frame;
mod ruleset;
mod scenario;
mod scope;

use typed_index_collections::TiVec;

pub(crate) use ruleset::{SettingChange, resolve_ruleset};
pub(crate) use scenario::{
    Setup, resolve_expressions, resolve_more_lines, resolve_reading, resolve_scenario,
};

use self::{frame::Frame, scope::Scope};
use crate::{
    budget::Budget,
    error::{Checked, Draft, Problems, Reported},
    model::{Index, Meaning, Mention, Model, PoolId, Role, Texts, Type, decode},
    source::Span,
    syntax::Word,
    text::{Advice, CURSOR, key, reflow},
};

/// A message quotes at most this many characters of what was written.
const LONGEST_QUOTATION: usize = 120;
/// The steps that an error costs, since its advice is found by going through every name.
const COST_OF_AN_ERROR: usize = 1_000;

struct Resolver<'a, S> {
    scope: S,
    frame: Frame,
    problems: &'a mut Problems,
    budget: &'a mut Budget,
    index: Index,
    texts: Texts,
    /// For the dice that each `let` keeps, whether a step reads their faces.
    pools: TiVec<PoolId, bool>,
}

impl<'a, S: Scope> Resolver<'a, S> {
    fn new(scope: S, problems: &'a mut Problems, budget: &'a mut Budget) -> Self {
        Self {
            scope,
            frame: Frame::default(),
            problems,
            budget,
            index: Index::default(),
            texts: Texts::default(),
            pools: TiVec::new(),
        }
    }

    fn model(&self) -> &Model {
        self.scope.model()
    }

    fn report(&mut self, draft: Draft) -> Reported {
        self.budget.charge(COST_OF_AN_ERROR);
        self.problems.add(draft)
    }

    fn fail<T>(&mut self, draft: Draft) -> Checked<T> {
        Err(self.report(draft))
    }

    /// If `word` is an editor's cursor, notes that any of `names` could stand there.
    fn offer(&mut self, word: &Word, names: impl FnOnce(&Self) -> Vec<&str>) {
        if word.text == CURSOR {
            let advice = Advice::default().offering(CURSOR, names(self));
            self.problems
                .add(Draft::new(word.span, "the cursor is here").help(advice));
        }
    }

    /// Whether resolving may go on.
    fn afford(&mut self, span: Span) -> Checked<()> {
        self.budget.afford(span, self.problems)
    }

    /// Resolves something one level deeper.
    fn nested<T>(
        &mut self,
        span: Span,
        resolve: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.budget.charge(self.cost_of_a_lookup());
        self.budget.try_going_down(span, self.problems)?;
        let resolved = resolve(self);
        self.budget.come_up(1);
        resolved
    }

    /// A name may be looked for in each of these tables in turn.
    fn cost_of_a_lookup(&self) -> usize {
        let model = self.model();
        let lengths = [
            model.sets.len(),
            model.fields.len(),
            model.windows.len(),
            model.results.len(),
            model.questions.len(),
            self.frame.visible.len(),
            model.events.len(),
            self.scope.declarations_to_search(),
        ];
        lengths.iter().sum::<usize>() / 32
    }

    fn mention(&mut self, span: Span, meaning: Meaning, role: Role) {
        self.index.mentions.push(Mention {
            span,
            meaning,
            role,
            depth: self.frame.depth,
        });
    }

    /// What is written at `span`, on one line, for a message.
    fn written(&self, span: Span) -> String {
        let mut words = reflow(self.scope.sources().text(span));
        if let Some((cut, _)) = words.char_indices().nth(LONGEST_QUOTATION) {
            words.replace_range(cut.., "…");
        }
        words
    }

    /// The key of `text`, whose spelling is then kept.
    fn intern(&mut self, text: &str) -> i64 {
        self.budget.charge(1 + text.len() / 16);
        let key = key(text);
        self.texts.entry(key).or_insert_with(|| text.trim().into());
        key
    }

    fn spelling(&self, key: i64) -> String {
        self.show(Type::Text, key)
    }

    /// A value that is known before play, for a message.
    fn show(&self, ty: Type, raw: i64) -> String {
        let model = self.model();
        let spell = |key| self.texts.get(&key).or(model.texts.get(&key)).cloned();
        decode(ty, raw, &model.sets, &model.story_time, spell).to_string()
    }
}
