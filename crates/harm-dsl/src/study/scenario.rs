//! The study of a scenario's file.

use rustc_hash::FxHashMap;

use super::{Heading, Sort, Study, facts, recovery::Need, symbols::Symbols, tokens::Tokens};
use crate::{
    budget::Budget,
    error::{Checked, Problems},
    load::{Loading, no_ruleset},
    model::{CastChange, Meaning, Model, Name, Role, ScenarioModel, Type},
    resolve::{Setup, resolve_scenario},
    scenario::ParsedScenario,
    source::{Location, Source, Sources, Span},
    syntax::{Block, Breaks, Flow, Line, Named, Snippet, Statement, Word},
    text::{CURSOR, reflow},
};

pub(super) fn study(source: &Source, loading: &mut Loading<'_>, study: &mut Study) -> Checked<()> {
    let parsed = loading.parse_scenario(source.clone())?;
    let model = ruleset_of(&parsed, loading);
    let sources = &loading.sources;
    study.base = parsed
        .use_line
        .as_ref()
        .map(|line| sources.locate(line.ruleset.span));

    let mut symbols = Symbols::new(sources);
    let mut outline = Outline {
        symbols: &mut symbols,
        measures: &mut study.measures,
    };
    study.headings = outline.of_lines(&parsed.lines);
    for case in &parsed.cases {
        let whole = case
            .name
            .span
            .to(case.lines.last().map_or(case.name.span, |line| line.span));
        let children = outline.of_lines(&case.lines);
        if !case.name.text.is_empty() {
            study
                .headings
                .push(heading(&case.name, Sort::Case, whole, children, sources));
        }
    }

    if let Ok(model) = model {
        symbols.add_ruleset(&model);
        let changes = parsed.use_line.iter().flat_map(|line| &line.settings);
        for change in changes.chain(parsed.cases.iter().flat_map(|case| &case.settings)) {
            symbols.join_global(change.name.span);
            study.choices.extend(choices_in_change(change, &model));
        }
        for scenario in resolve_each_case(&parsed, &model, sources, &mut study.choices) {
            add_variables(&scenario, &model, &mut symbols);
            symbols.add_mentions(&scenario.index, &model);
        }
    }

    let mut tokens = Tokens::new(&mut symbols);
    tokens.code(&Snippet::plain(source.text(), parsed.span), Breaks::End);
    tokens.finish(study);
    symbols.finish(study);
    Ok(())
}

/// With the ruleset's own settings, whatever the scenario changes.
fn ruleset_of(parsed: &ParsedScenario, loading: &mut Loading<'_>) -> Checked<Model> {
    let source = match &parsed.use_line {
        Some(line) => loading.find(&line.ruleset.text, line.ruleset.span)?,
        None => no_ruleset(),
    };
    let trees = loading.salvaged_trees(source)?;
    loading.recovered_model(trees, Need::NoErrors, &mut vec![])
}

/// What could stand at an editor's cursor, if that is in this `setting=value`.
fn choices_in_change(change: &Named, model: &Model) -> Vec<String> {
    if change.name.text == CURSOR {
        return model
            .settings
            .iter()
            .map(|setting| setting.name.clone())
            .collect();
    }
    match model.name(&change.name.key) {
        Some(Name::Setting(setting)) if change.value.mentions(CURSOR) => {
            match model.settings[setting].ty {
                Type::Flag => vec!["true".into(), "false".into()],
                Type::Option(set) => model.sets[set].names().map(String::from).collect(),
                _ => vec![],
            }
        }
        _ => vec![],
    }
}

fn resolve_each_case(
    parsed: &ParsedScenario,
    model: &Model,
    sources: &Sources,
    choices: &mut Vec<String>,
) -> Vec<ScenarioModel> {
    // The cases share one budget, so that many of them cannot keep an editor waiting.
    let budget = &mut Budget::for_scenario(&model.limits);
    let mut resolve = |lines: &Block<Line>| {
        let problems = &mut Problems::default();
        let setup = Setup {
            model,
            sources: sources.clone(),
            problems,
            budget,
        };
        let scenario = resolve_scenario(setup, lines, parsed.span);
        choices.extend(problems.choices().cloned());
        scenario
    };
    if parsed.cases.is_empty() {
        return vec![resolve(&parsed.lines)];
    }
    parsed
        .cases
        .iter()
        .map(|case| resolve(&[&parsed.lines[..], &case.lines].concat()))
        .collect()
}

/// A `let` at the top level is one name to the end, though another `let` may give it a new value.
fn add_variables(scenario: &ScenarioModel, model: &Model, symbols: &mut Symbols<'_>) {
    let mut lets = scenario.lines.iter().filter_map(|line| match &line.change {
        Some(CastChange::Let(name, ty)) => Some(facts::typed(model, name, Sort::Variable, *ty)),
        _ => None,
    });
    let mut variables = FxHashMap::default();
    for mention in &scenario.index.mentions {
        let Meaning::Variable(variable) = mention.meaning else {
            continue;
        };
        if mention.role == Role::Declares
            && let Some(symbol) = lets.next()
        {
            variables
                .entry(variable)
                .or_insert_with(|| symbols.declare(mention.span, symbol));
        }
        if let Some(symbol) = variables.get(&variable) {
            symbols.note_use(mention.span, *symbol);
        }
    }
}

/// Finds the lines that name something, and declares the characters, sides and measures among them.
struct Outline<'s, 'a> {
    symbols: &'s mut Symbols<'a>,
    measures: &'s mut Vec<Location>,
}

impl Outline<'_, '_> {
    fn of_lines(&mut self, lines: &Block<Line>) -> Vec<Heading> {
        lines.iter().filter_map(|line| self.of_line(line)).collect()
    }

    fn of_line(&mut self, line: &Statement<Line>) -> Option<Heading> {
        let sources = self.symbols.sources;
        let mut whole = line.span;
        let mut children = vec![];
        let (name, sort) = match &line.flow {
            Flow::Let(name, _) => {
                return Some(heading(name, Sort::Variable, whole, children, sources));
            }
            Flow::Simple(Line::Character(name, _)) => (name.clone()?, Sort::Character),
            Flow::Simple(Line::Event(_, call)) if call.name.key == "characters" => {
                (call.bare.get(1)?.as_word()?, Sort::Character)
            }
            Flow::Simple(Line::Side(side)) => {
                children = self.of_lines(&side.lines);
                whole = whole.to(side.lines.last().map_or(whole, |last| last.span));
                (side.name.clone(), Sort::Side)
            }
            Flow::Simple(Line::Measure(measure)) => {
                self.measures.push(sources.locate(whole));
                let Some(name) = &measure.name else {
                    let words = Word::new(&reflow(sources.text(measure.span())), measure.span());
                    return Some(heading(&words, Sort::Measure, whole, children, sources));
                };
                (name.clone(), Sort::Measure)
            }
            _ => return None,
        };
        self.symbols
            .declare(name.span, facts::bare(&name.text, sort, None));
        (!name.text.is_empty()).then(|| heading(&name, sort, whole, children, sources))
    }
}

fn heading(
    name: &Word,
    sort: Sort,
    whole: Span,
    children: Vec<Heading>,
    sources: &Sources,
) -> Heading {
    Heading {
        name: name.text.clone(),
        sort,
        at: sources.locate(name.span),
        whole: sources.locate(whole),
        children,
    }
}
