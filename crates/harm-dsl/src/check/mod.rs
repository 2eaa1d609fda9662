//! Checks names, types and ranges, and lowers declarations and lines to the core.
//!
//! Declaring comes first and gives everything a name and a place. Then each piece of behaviour
//! is a [`Job`], checked when it is first needed, which is how cycles come to light.

mod declare;
mod expr;
mod extras;
mod frame;
mod hiding;
mod items;
mod jobs;
mod scenario;
mod steps;
mod work;

use std::{borrow::Cow, collections::BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use jobs::Job;
pub(crate) use scenario::{more_lines, reading, scenario};

use crate::{
    error::{Checked, Draft, Problems},
    ir::{Node, Program, Sources, Span, Texts, Type, key},
    limits::Limits,
    ron::{ExtraParameter, Item},
    syntax::{Expr, Parser, Snippet, Word},
};
use declare::Declarations;
use frame::Frame;

/// A checked expression.
#[derive(Clone, Debug)]
struct Typed {
    node: Node,
    ty: Type,
}

impl Typed {
    fn new(node: impl Into<Node>, ty: Type) -> Self {
        Self {
            node: node.into(),
            ty,
        }
    }
}

struct Checker<'a> {
    /// Owned while a ruleset is checked. A scenario only reads it.
    program: Cow<'a, Program>,
    problems: &'a mut Problems,
    limits: Limits,
    declared: Declarations<'a>,
    frame: Frame,
    /// Present while a scenario is checked.
    script: Option<scenario::Context<'a>>,
    /// The jobs, choices and moves that are being checked, outermost first.
    under_way: Vec<(Option<Job>, String)>,
    /// The names that something uses, each with its section.
    used: FxHashSet<(&'static str, String)>,
    /// A ruleset's `let`s.
    lets: Vec<Word>,
    /// Where each parameter or `let` that something reads is declared.
    used_locals: BTreeSet<Span>,
    /// For a scenario's top-level `let`, the latest `let` in a block that hid it.
    hidden_globals: FxHashMap<String, Word>,
    texts: Texts,
    pools: usize,
    depth: usize,
    work: work::Work,
}

/// Checks a ruleset's tree, with some of its settings changed.
pub(crate) fn ruleset(
    tree: &Item,
    extras: &[ExtraParameter],
    changes: &[(Word, Expr)],
    sources: &Sources,
    limits: &Limits,
    problems: &mut Problems,
) -> Program {
    let program = Program {
        sources: sources.clone(),
        limits: limits.clone(),
        ..Program::default()
    };
    let mut checker = Checker::new(Cow::Owned(program), problems);
    checker.declared.extras = extras;
    // What failed to be declared would be reported again at each use of its name.
    if checker.declare(tree, changes).is_ok()
        && checker.check_all().is_err()
        && !checker.problems.has_errors()
    {
        checker.problems.add(
            Draft::new(tree.head(), "this ruleset cannot be used")
                .help("this is a fault in harm: please report it"),
        );
    }
    let mut program = checker.program.into_owned();
    program.texts = checker.texts;
    program
}

impl<'a> Checker<'a> {
    fn new(program: Cow<'a, Program>, problems: &'a mut Problems) -> Self {
        Self {
            limits: program.limits.clone(),
            pools: program.pools.len(),
            work: work::Work::default(),
            program,
            problems,
            declared: Declarations::default(),
            frame: Frame::default(),
            script: None,
            under_way: vec![],
            used: FxHashSet::default(),
            lets: vec![],
            used_locals: BTreeSet::new(),
            hidden_globals: FxHashMap::default(),
            texts: Texts::default(),
            depth: 0,
        }
    }

    fn fail<T>(&mut self, draft: Draft) -> Checked<T> {
        // Advice is found by going through every name.
        self.charge(1_000);
        self.problems.fail(draft)
    }

    fn parser<'s>(&'s mut self, snippet: &'s Snippet) -> Parser<'s> {
        if self.script.is_none() {
            self.charge(6 * snippet.text.len());
        }
        Parser {
            snippet,
            limits: &self.limits,
            problems: self.problems,
        }
    }

    fn edit(&mut self) -> &mut Program {
        self.program.to_mut()
    }

    fn written(&self, span: Span) -> String {
        let sources = self
            .script
            .as_ref()
            .map_or(&self.program.sources, |script| &script.script.sources);
        let mut words = crate::text::reflow(sources.text(span));
        if let Some((at, _)) = words.char_indices().nth(120) {
            words.replace_range(at.., "…");
        }
        words
    }

    /// The key of `text`, whose spelling is then kept.
    fn intern(&mut self, text: &str) -> i64 {
        self.charge(1 + text.len() / 16);
        let key = key(text);
        self.texts.entry(key).or_insert_with(|| text.trim().into());
        key
    }

    fn spelling(&self, key: i64) -> String {
        self.texts
            .get(&key)
            .or(self.program.texts.get(&key))
            .map(|text| text.to_string())
            .unwrap_or_default()
    }

    fn show(&self, ty: Type, raw: i64) -> String {
        self.program
            .decode(ty, raw, &|key| self.texts.get(&key).cloned())
            .to_string()
    }
}

/// Every value, or the failure if there was one. Unlike `collect`, it checks them all.
fn all<T>(checked: impl IntoIterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    checked
        .into_iter()
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}
