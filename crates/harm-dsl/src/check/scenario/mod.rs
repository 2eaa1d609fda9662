//! Scenarios: who is in them, what their names mean, and what they measure.

mod answers;
mod early_measures;
mod lines;
mod names;

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Checker, Typed,
    frame::{Frame, Message, Mode},
};
use crate::{
    Error, Source,
    error::{Checked, Draft, Problems, Reported},
    ir::{
        ABSENT, Addition, BinOp, Measure, Node, Place, Program, ROUNDS, Scope, Script, Sources,
        Span, Statement, Target, Type, fold,
    },
    syntax::{self, Block, Expr, Flow, Form, Line, Snippet, Word},
    text::{listed, suggest},
};
use names::{Loan, Names};

#[derive(Default)]
pub(super) struct Context<'a> {
    pub script: Script,
    pub scope: Names<'a>,
    /// Whose line this is.
    who: Who,
    /// Whether a line may bring in a character with no name, if it needs one and there is none.
    may_add_default: bool,
    needs_default: bool,
    in_loop: bool,
    /// `let`s that were wrong.
    broken: FxHashSet<String>,
    /// The first line of each wording, since the meaning of a name last changed.
    firsts: FxHashMap<String, Span>,
}

#[derive(Clone, Copy, Default)]
enum Who {
    #[default]
    Unsaid,
    Named(usize),
    /// An answer on a `wait` line: whoever is asked.
    Asked,
    /// A `character` line: there is no sheet yet.
    Nobody,
}

/// Checks a whole scenario, less its `use` line.
pub(crate) fn scenario(
    program: &Program,
    lines: &[syntax::Statement<Line>],
    whole: Span,
    problems: &mut Problems,
) -> Script {
    let mut checker =
        Checker::for_script(program, Names::default(), program.sources.clone(), problems);
    if !lines
        .iter()
        .any(|line| matches!(line.form, Flow::Simple(Line::Character(..))))
    {
        checker.add_default(whole.part(0, 0));
    }
    let is_report = |line: &&syntax::Statement<Line>| {
        matches!(
            line.form,
            Flow::Simple(Line::Measure(..) | Line::Target(..) | Line::Snapshot)
        )
    };
    lines
        .iter()
        .filter(|line| !is_report(line))
        .for_each(|line| checker.top_level(line));
    let mut reports: Vec<_> = lines.iter().filter(is_report).collect();
    reports.sort_by_key(|line| matches!(line.form, Flow::Simple(Line::Target(..))));
    let mut failed = false;
    for line in reports {
        // A target of a measure that was wrong would only repeat the error.
        failed |= (!failed || !matches!(line.form, Flow::Simple(Line::Target(..))))
            && checker.report_line(line).is_err();
    }
    let script = checker.into_script();
    if !problems.has_errors() {
        early_measures::warn(program, &script, problems);
    }
    script
}

pub(crate) fn more_lines(
    program: &Program,
    scope: &mut Scope,
    source: Source,
) -> Result<Script, Error> {
    check_text(program, Loan::of(scope).names(), source, |checker, text| {
        let lines: Block<Line> = checker.parser(text).lines();
        checker.context().may_add_default = true;
        lines.iter().for_each(|line| checker.top_level(line));
    })
}

pub(crate) fn reading(program: &Program, source: Source) -> Result<Script, Error> {
    let mut scope = Scope::default();
    scope.add(&Addition::Character(String::new()));
    check_text(program, Names::Own(scope), source, |checker, text| {
        let _recorded = checker
            .parser(text)
            .expression()
            .and_then(|expr| checker.measure(None, &expr, Mode::Reads));
    })
}

fn check_text(
    program: &Program,
    scope: Names<'_>,
    source: Source,
    check: impl FnOnce(&mut Checker, &Snippet),
) -> Result<Script, Error> {
    let (mut sources, mut problems) = (program.sources.clone(), Problems::default());
    let text = Snippet::plain(source.text(), sources.add(source.clone()));
    if text.text.len() > program.limits.file_size {
        return Err(Draft::limit(
            text.span.part(0, 0),
            "this text is too long",
            "file_size",
            program.limits.file_size,
        )
        .into_error(&sources));
    }
    let mut checker = Checker::for_script(program, scope, sources, &mut problems);
    check(&mut checker, &text);
    let script = checker.into_script();
    problems.finish(&script.sources).map(|_| script)
}

impl<'a> Checker<'a> {
    fn for_script(
        program: &'a Program,
        scope: Names<'a>,
        sources: Sources,
        problems: &'a mut Problems,
    ) -> Self {
        let script = Script {
            sources,
            ..Script::default()
        };
        let context = Context {
            script,
            scope,
            ..Context::default()
        };
        Self {
            script: Some(context),
            ..Self::new(Cow::Borrowed(program), problems)
        }
    }

    fn context(&mut self) -> &mut Context<'a> {
        self.script.get_or_insert_default()
    }

    fn into_script(mut self) -> Script {
        let texts = std::mem::take(&mut self.texts);
        Script {
            texts,
            ..std::mem::take(&mut self.context().script)
        }
    }

    fn top_level(&mut self, line: &syntax::Statement<Line>) {
        if self.afford(line.span).is_err() {
            return;
        }
        let statement = self.statement_of(line.span, Mode::Rolls, |this| this.top_line(line));
        if std::mem::take(&mut self.context().needs_default) {
            self.add_default(line.span);
        }
        match (statement, &line.form) {
            (Ok(statement), Flow::Simple(Line::Event(..) | Line::Wait(..))) => {
                let Context { script, firsts, .. } = self.context();
                let first = *firsts
                    .entry(script.sources.text(line.span).into())
                    .or_insert(line.span);
                self.push(Statement {
                    repeats: Some(first).filter(|first| *first != line.span),
                    ..statement
                });
            }
            (Ok(statement), _) => self.push(statement),
            (Err(_), Flow::Let(name, _) | Flow::BrokenLet(name)) => {
                self.context().broken.insert(name.key.clone());
            }
            // Later lines may still name this character, and need not be told again.
            (Err(_), Flow::Simple(Line::Character(name, _))) => {
                let name = name.as_ref().map_or("", |name| &name.text);
                if self.context().scope.character(name).is_none() {
                    self.context().scope.add(&Addition::Character(name.into()));
                }
            }
            _ => {}
        }
    }

    fn statement_of(
        &mut self,
        span: Span,
        mode: Mode,
        check: impl FnOnce(&mut Self) -> Checked<(Node, Option<Addition>)>,
    ) -> Checked<Statement> {
        self.frame = Frame::new(mode);
        let (node, adds) = check(self)?;
        self.measured(&node, span)?;
        Ok(Statement {
            node,
            locals: self.frame.locals,
            span,
            adds,
            repeats: None,
        })
    }

    fn push(&mut self, statement: Statement) {
        let context = self.context();
        let is_new = |addition: &Addition| match addition {
            Addition::Let(name, ty) => context
                .scope
                .binding(name)
                .is_none_or(|at| context.scope.lets[at].1 != *ty),
            Addition::Character(_) => true,
        };
        if statement.adds.as_ref().is_some_and(is_new) {
            context.firsts = FxHashMap::default();
        }
        statement
            .adds
            .iter()
            .for_each(|addition| context.scope.add(addition));
        context.script.statements.push(statement);
    }

    fn add_default(&mut self, span: Span) {
        if let Ok(statement) =
            self.statement_of(span, Mode::Rolls, |this| this.character(None, &[], span))
        {
            self.push(statement);
        }
    }

    fn report_line(&mut self, line: &syntax::Statement<Line>) -> Checked<()> {
        match &line.form {
            Flow::Simple(Line::Measure(name, value)) => {
                self.measure(name.as_ref(), value, Mode::Rolls)
            }
            Flow::Simple(Line::Target(name, low, high)) => {
                let measure = self.measure_named(name)?;
                self.context().script.targets.push(Target {
                    measure,
                    low: *low,
                    high: *high,
                    span: line.span,
                });
                Ok(())
            }
            _ => {
                self.context().script.snapshot = Some(line.span);
                Ok(())
            }
        }
    }

    fn measure(&mut self, name: Option<&Word>, value: &Expr, mode: Mode) -> Checked<()> {
        let own = self.context().script.sources.text(value.span).to_owned();
        let (name, span) = name.map_or((own, value.span), |name| (name.text.clone(), name.span));
        let most = self.limits.list_length;
        let measures = &self.context().script.measures;
        if measures.len() >= most {
            return self.fail(Draft::limit(
                span,
                "there are too many measures",
                "list_length",
                most,
            ));
        }
        if let Some(first) = measures
            .iter()
            .find(|measure| squeezed(&measure.name) == squeezed(&name))
            .map(|first| first.value.span)
        {
            return self.fail(
                Draft::new(span, format!("two measures are called `{name}`"))
                    .help("rename one, as in `measure other = …`")
                    .also(first, "here is the first"),
            );
        }
        let mut ty = Type::Number;
        let value = self.statement_of(value.span, mode, |this| {
            let typed = this.plain_value(value)?;
            ty = typed.ty;
            Ok((Node::Line(Box::new(typed.node), vec![], value.span), None))
        })?;
        self.context()
            .script
            .measures
            .push(Measure { name, ty, value });
        Ok(())
    }

    fn measure_named(&mut self, name: &Word) -> Checked<usize> {
        let count = self.context().script.measures.len();
        self.charge(count);
        self.afford(name.span)?;
        let measures = &self.context().script.measures;
        let is_named = |measure: &Measure| {
            [&name.text, name.text.trim_matches(['"', '“', '”'])]
                .iter()
                .any(|text| squeezed(text) == squeezed(&measure.name))
        };
        let draft = match measures.iter().position(is_named) {
            Some(at) if matches!(measures[at].ty, Type::Number | Type::Flag | Type::Duration) => {
                return Ok(at);
            }
            Some(_) => Draft::new(
                name.span,
                format!("`{}` is not a number, so it has no mean", name.text),
            )
            .help("measure a comparison of it, with `==`"),
            None if measures.is_empty() => {
                Draft::new(name.span, format!("no measure is called `{}`", name.text))
                    .help(format!("add the line `measure {}`", name.text))
            }
            None => Draft::new(name.span, format!("no measure is called `{}`", name.text)).help(
                suggest(&name.text, measures.iter().map(|measure| &measure.name)),
            ),
        };
        self.fail(draft)
    }

    /// A `let` from the top level of a scenario.
    pub(super) fn global(&self, word: &Word) -> Option<Checked<Typed>> {
        let context = self.script.as_ref()?;
        match context.scope.binding(&word.key) {
            Some(at) => Some(Ok(Typed::new(
                self.let_place(at).read(),
                context.scope.lets[at].1,
            ))),
            None => context.broken.contains(&word.key).then_some(Err(Reported)),
        }
    }

    fn let_place(&self, at: usize) -> Place {
        Place::Global(ROUNDS + 1 + self.program.results.len() + at)
    }

    pub(super) fn last_result(&mut self, word: &Word) -> Checked<Typed> {
        let Some(at) = self
            .program
            .results
            .iter()
            .position(|(name, _)| fold(name) == word.key)
        else {
            let help = suggest(
                &word.text,
                self.program.results.iter().map(|(name, _)| name),
            );
            return self.fail(
                Draft::new(word.span, format!("no event reports `{}`", word.text)).help(help),
            );
        };
        let value = Place::Global(ROUNDS + 1 + at).read();
        let missing = Message::new(format!("the latest event reported no `{}`", word.text)).fault(
            word.span,
            "`last` holds only what the latest accepted event reported",
        );
        Ok(Typed::new(
            Node::Block(vec![
                value.clone().with(BinOp::Eq, ABSENT).then(missing),
                value,
            ]),
            self.program.results[at].1,
        ))
    }

    /// The character that stands before a dot.
    pub(super) fn character_in(&self, expr: &Expr) -> Option<usize> {
        let scope = &self.script.as_ref()?.scope;
        match &expr.form {
            Form::Name(word)
                if self.frame.find(&word.key).is_none_or(|local| {
                    !matches!(local.ty, Some(Type::Entry(..) | Type::Option(_)))
                }) =>
            {
                scope.character(&word.key)
            }
            Form::Text(name) if !name.is_empty() => scope.character(name),
            _ => None,
        }
    }

    pub(super) fn no_character(&mut self, expr: &Expr) -> Reported {
        let name = self.written(expr.span);
        self.no_character_called(&Word::new(&name, expr.span))
    }

    fn no_character_called(&mut self, name: &Word) -> Reported {
        let known: Vec<&String> = self
            .script
            .iter()
            .flat_map(|context| &context.scope.characters)
            .filter(|name| !name.is_empty())
            .collect();
        let help = match known[..] {
            _ if self.script.is_none() => {
                "a rule sees only its own character, and a function is written `name(…)`".into()
            }
            [] => format!("add the line `character {}` above", name.text),
            _ => suggest(&name.text, known),
        };
        self.problems.add(
            Draft::new(name.span, format!("no character is called `{}`", name.text)).help(help),
        )
    }

    /// Whose sheet is meant: `who`, or else the line's own character. In a ruleset, nobody's.
    pub(super) fn owner(&mut self, who: Option<usize>, span: Span) -> Checked<Option<usize>> {
        let text = self.written(span);
        let Some(context) = self.script.as_mut() else {
            return Ok(None);
        };
        let (message, help) = match (who, context.who, &context.scope.characters[..]) {
            (Some(who), ..) | (_, Who::Named(who), _) => return Ok(Some(who)),
            (_, Who::Asked, _) => return Ok(None),
            (_, Who::Nobody, _) => (
                "a `character` line cannot read the sheet that it starts".into(),
                "give the value itself, or name it with `let` first".into(),
            ),
            (.., [_]) => return Ok(Some(0)),
            (.., []) if context.may_add_default => {
                context.needs_default = true;
                return Ok(Some(0));
            }
            (.., []) => (
                "there is no character yet".into(),
                "move the `character` line above this one".into(),
            ),
            _ if let Some(unnamed) = context.scope.character("") => return Ok(Some(unnamed)),
            (.., all @ [first, ..]) => (
                format!("there are several characters, so `{text}` must say whose it is"),
                format!(
                    "start an event's line with a name, as in `{first}: …`, and a value as in `{first}.NAME`. They are {}",
                    listed(all, "and")
                ),
            ),
        };
        self.fail(Draft::new(span, message as String).help(help as String))
    }

    pub(super) fn on_sheet(&mut self, who: Option<usize>, node: Node, span: Span) -> Checked<Node> {
        // What picks the member or row is already wrapped for whoever it belongs to.
        Ok(match self.owner(who, span)? {
            Some(who) => Node::As(who, Box::new(node)),
            None => node,
        })
    }
}

/// A measure's name, as targets compare it.
fn squeezed(name: &str) -> String {
    fold(name).split_whitespace().collect()
}
