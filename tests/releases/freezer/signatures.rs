//! A program that uses each public function and field at its type. It is compiled, and never run.
//!
//! cargo-semver-checks sees what is removed. It sees no change of type, and no item that one crate
//! re-exports from another.

use std::{collections::BTreeMap, ops::ControlFlow, time::Duration};

use harm_engine::{
    Argument, Asking, Call, CharacterId, DrawnAs, Error, EventOutline, Fact, FieldOutline,
    FieldState, Game, Kind, LevelState, Limits, ListOutline, ListState, LoadOptions, Loader,
    Location, Named, Offer, Outcome, Outline, Owner, Parameter, ParameterId, Part, Playthrough,
    Problem, Question, QuestionOutline, Reading, Report, Ruleset, Save, Scenario, SettingOutline,
    Severity, Sheet, Source, Step, TimerState, Value, ValueOutline, printable, transcript,
};
use harm_host::{Failure, Session};
use harm_odds::{Gm, Measure, Method, Progress, Sampling, Solving, Unsolved};

/// `fields!(Struct { name: Type, … })` compiles if each field has its type.
macro_rules! fields {
    ($owner:ty { $($field:ident: $type:ty),* $(,)? }) => {
        $(const _: fn($owner) -> $type = |owner| owner.$field;)*
    };
}

/// The same, for a variant of an enum.
macro_rules! variant {
    ($owner:ident::$variant:ident { $($field:ident: $type:ty),* $(,)? }) => {
        $(const _: fn($owner) -> Option<$type> = |owner| match owner {
            $owner::$variant { $field, .. } => Some($field),
            _ => None,
        };)*
    };
}

struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, path: &str, _from: &str) -> Result<Source, String> {
        Err(path.into())
    }
}

fn loading(name: &str, text: String) -> Result<(), Error> {
    let source: Source = Source::new(name, &text);
    let _: [&str; 2] = [source.name(), source.text()];
    let closure = |path: &str, _from: &str| -> Result<Source, String> { Err(path.into()) };
    let options: LoadOptions<'_> = LoadOptions::new()
        .loader(&NoFiles)
        .loader(&closure)
        .limits(Limits::default());
    let options = options
        .set(name, 1)
        .set(text, name)
        .set_stat(name, true)
        .rules(source.clone());

    let _: Vec<&'static str> = Ruleset::bundled_names().collect();
    let _: Result<Source, Error> = Ruleset::bundled_source(name);
    let _: Result<Ruleset, Error> = Ruleset::bundled(name);
    let rules: Ruleset = Ruleset::load(source.clone(), &options)?;
    let _: [&str; 2] = [rules.name(), rules.source_name()];
    let _: &[Problem] = rules.warnings();
    let _: Outline = rules.outline();
    let _: String = rules.rulebook();
    let handout: harm_findings::Handout = harm_findings::Handout::of(&rules);
    let _: [String; 2] = [handout.markdown(), handout.html()];
    let _: Vec<Part> = rules.parts();

    let scenario: Scenario = Scenario::load(source, &options)?;
    let _: &Ruleset = scenario.ruleset();
    let _: Vec<&str> = scenario.measures().collect();
    let _: [bool; 2] = [scenario.has_targets(), scenario.has_snapshot()];
    let _: Playthrough = Playthrough::new(&scenario, 0u64);
    let _: Vec<Part> = Playthrough::untraced(&scenario, 0u64).reached();
    Ok(())
}

fn errors(error: Error) {
    let _: &[Problem] = error.problems();
    let _: bool = error.is_failed_check();
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
}

fn values(name: &str, named: Named) {
    let _: [Value; 5] = [
        1i64.into(),
        1i32.into(),
        true.into(),
        name.into(),
        String::new().into(),
    ];
    let _: [Value; 2] = [Duration::ZERO.into(), [1, 2].into()];
    let _: [Value; 3] = [
        Value::Number(1i64),
        Value::Duration(1i64),
        Value::Flag(true),
    ];
    let _: String = Value::List(vec![Value::Text(String::new())]).literal();
    let _: std::borrow::Cow<'_, str> = printable(name);
    let _: Option<&Value> = named.get(name);
    let _: usize = named.iter().len();
    let _: Vec<(&str, &Value)> = named.iter().collect();
    let _: Named = [(String::new(), Value::Flag(true))].into_iter().collect();
}

fn playing(rules: &Ruleset, name: &str, value: Value) -> Result<(), Error> {
    let mut call: Call = Call::new(rules, name)?.with(name, 1)?.with(name, name)?;
    let parameter: ParameterId = call.parameter(name)?;
    let argument: Argument = call.argument(parameter, name)?;
    let _: [Result<(), Error>; 2] = [call.set(parameter, 1), call.put(&argument)];

    let mut game: Game = Game::new(rules, 0u64);
    let _: [(); 4] = [
        game.set_tracing(true),
        game.set_asking_rolls(true),
        game.set_asking_choices(true),
        game.cancel(),
    ];
    let who: CharacterId = game.add_character(name, &[(name, value.clone())])?;
    let _: Result<Outcome<'_>, Error> = game.apply(who, &call);
    let _: Result<Outcome<'_>, Error> = game.wait(name);
    let _: Result<Outcome<'_>, Error> = game.wait(Duration::ZERO);
    let _: Result<Outcome<'_>, Error> = game.pass(1u32, name);
    let _: Result<Outcome<'_>, Error> = game.play(name);
    let _: Result<Outcome<'_>, Error> = game.answer(value);
    let _: Result<Outcome<'_>, Error> = game.answer([1, 2]);
    let _: Result<Outcome<'_>, Error> = game.choose(0usize);
    let _: Result<Outcome<'_>, Error> = game.roll();
    Ok(())
}

fn reading(game: &Game, who: CharacterId, call: &Call, name: &str) -> Result<(), Error> {
    let rules: &Ruleset = game.ruleset();
    let _: Result<CharacterId, Error> = game.character(name);
    let _: usize = game.characters().len();
    let _: Vec<(CharacterId, &str)> = game.characters().collect();
    let _: Option<&Question> = game.question();
    let _: Result<Vec<&str>, Error> = game.legal_events(who);
    let _: Result<Option<String>, Error> = game.refusal(who, call);
    let _: Result<Value, Error> = game.value(who, name);
    let _: Result<Value, Error> = Reading::new(rules, name)?.get(game, who);
    let sheet: Sheet = game.sheet(who)?;
    let _: Option<&str> = sheet.fields[0].label();
    Ok(())
}

fn outcomes<'a>(outcome: Outcome<'a>, name: &str) {
    match outcome {
        Outcome::Done(report) => {
            let report: Report<'a> = report;
            let _: Option<Value> = report.result(name);
            let _: Named = report.results();
            let steps: &'a [Step] = report.trace();
            let _: bool = steps[0].starts_line();
            let _: Vec<String> = transcript(steps);
        }
        Outcome::Refused(reason) => drop::<String>(reason),
        Outcome::Asked(question) => drop::<Box<Question>>(question),
    }
}

fn saving(game: &Game, source: &Source, name: &str) {
    let save: Save = game.save().with_note(name, name);
    let _: &str = save.ruleset_name();
    let _: Option<&str> = save.note(name);
    let _: String = save.to_string();
    let _: Result<Save, Error> = Save::read(source);
    let _: Result<(Game, Vec<Problem>), Error> = Game::resume(game.ruleset(), &save);
}

fn odds(scenario: &Scenario, name: &str) -> Result<(), Unsolved> {
    let solving: Solving = Solving::new()
        .memory_limit(1u64)
        .horizon(1usize)
        .fractions(true);
    let solving = solving.minimize(name).maximize(String::new()).gm(Gm::Kind);
    let listen = |_: Progress| ControlFlow::Continue(());
    let solving: Solving = solving.work_limit(1f64).watch(listen);
    let progress = |_trials: u64| {};
    let sampling: Sampling<'_> = Sampling::new()
        .trials(1u64)
        .seed(1u64)
        .horizon(1usize)
        .progress(&progress)
        .watch(listen);
    let _: Result<harm_odds::Report, Unsolved> = harm_odds::sample(scenario, &sampling);
    let _: Result<Playthrough, Unsolved> = harm_odds::play(scenario, 1_u64, &solving);
    let report: harm_odds::Report = harm_odds::solve(scenario, &solving)?;
    let _: Option<&Measure> = report.measure(name);
    let _: Result<(), Error> = report.check_targets(scenario);
    let _: String = report.snapshot();
    let _: bool = report.measures[0].is_chance();
    let _: String = report.measures[0].show(0f64);
    let _: [fn(Error) -> Unsolved; 3] = [Unsolved::TooLarge, Unsolved::Failed, Unsolved::Cancelled];
    let _: fn(Unsolved) -> Error = Error::from;
    Ok(())
}

fn hosting(name: &str, request: &str, failure: Failure) -> Result<(), Failure> {
    let _: Result<String, Failure> = harm_host::call(name, request);
    let _: Result<String, Failure> =
        harm_host::call_watched(name, request, |_: &str| ControlFlow::Continue(()));
    let _: Result<String, Failure> = Session::open(request)?.call(name, request);
    let _: String = failure.to_json();
    Ok(())
}

fields!(Progress {
    states: usize,
    trials: u64,
    spent: f64
});
fields!(Limits {
    file_size: usize,
    ruleset_size: usize,
    scenario_length: usize,
    nesting: usize
});
fields!(Limits {
    expression_length: usize,
    name_length: usize,
    text_length: usize,
    dice: usize,
    list_length: usize
});
fields!(Limits {
    extends_depth: usize,
    cascade: usize,
    rule_size: usize,
    trace_length: usize
});
fields!(Limits {
    load_steps: u64,
    event_steps: u64,
    scenario_steps: u64
});
fields!(Location {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize
});
fields!(Problem { severity: Severity, message: String, help: Option<String>, label: Option<String> });
fields!(Problem { at: Option<Location>, related: Vec<Problem> });
fields!(Part { kind: &'static str, name: String, at: Location });

fields!(Outline { name: String, about: Option<String>, credit: Option<String>, settings: Vec<SettingOutline> });
fields!(Outline { fields: Vec<FieldOutline>, lists: Vec<ListOutline>, values: Vec<ValueOutline> });
fields!(Outline { events: Vec<EventOutline>, questions: Vec<QuestionOutline> });
fields!(Outline { results: Vec<String>, story_time: Vec<String> });
fields!(SettingOutline { name: String, about: Option<String>, ruling: Option<String>, kind: Kind, value: Value });
fields!(FieldOutline { name: String, family: Option<String>, about: Option<String>, is_stat: bool, kind: Kind });
fields!(ListOutline { name: String, about: Option<String>, fields: Vec<Parameter> });
fields!(ValueOutline { name: String, about: Option<String>, parameters: Vec<Parameter>, kind: Kind });
fields!(EventOutline { name: String, about: Option<String>, parameters: Vec<Parameter> });
fields!(QuestionOutline { name: String, about: Option<String>, owner: Option<Owner>, options: Vec<String> });
fields!(Parameter { name: String, about: Option<String>, kind: Kind, required: bool, default: Option<String> });
fields!(Parameter { about_options: BTreeMap<String, String> });
variant!(Kind::Number { min: Option<i64>, max: Option<i64> });
variant!(Kind::OneOf { options: Vec<String> });
variant!(Kind::SeveralOf { options: Vec<String> });
variant!(Kind::Entry { list: String });

fields!(Sheet { name: String, fields: Vec<FieldState>, lists: Vec<ListState>, values: Named, timers: Vec<TimerState> });
fields!(FieldState { name: String, family: Option<String>, is_stat: bool, value: Value, labels: Vec<String> });
fields!(FieldState { min: Option<i64>, max: Option<i64>, counts_down: bool, drawn_as: DrawnAs });
fields!(ListState { name: String, entries: Vec<Named>, levels: Vec<LevelState> });
fields!(LevelState { level: Value, slots: Option<i64> });
fields!(TimerState { name: String, of: Option<Value>, left: Value, unit: Option<String> });

fields!(Question { name: String, about: Option<String>, asking: Asking, trace: Vec<Step>, sheet: Sheet });
fields!(Offer { value: Value, about: Option<String> });
variant!(Asking::Choice { owner: Owner, options: Vec<Offer> });
variant!(Asking::Roll { dice: String, faces_only: bool, success_on: Option<i64> });

fields!(Playthrough { ruleset: String, seed: u64, steps: Vec<Step>, characters: Vec<Sheet> });
fields!(Playthrough { measures: Named, error: Option<Error> });
fields!(Step { fact: Fact, who: Option<String>, text: String, at: Option<Location> });
variant!(Fact::Character { values: Named });
variant!(Fact::Event {
    name: String,
    arguments: Named
});
variant!(Fact::Wait { length: Value, unit: Option<String> });
variant!(Fact::Let {
    name: String,
    value: Value
});
variant!(Fact::Measure {
    name: String,
    value: Value
});
variant!(Fact::Time { elapsed: Value, unit: Option<String> });
variant!(Fact::Rule { name: String });
variant!(Fact::Window { name: String, of: Option<Value> });
variant!(Fact::Armour {
    name: String,
    before: i64,
    by: i64,
    after: i64
});
variant!(Fact::Band {
    name: String,
    band: String,
    total: Value
});
variant!(Fact::Roll { name: Option<String>, dice: String, faces: Vec<i64>, total: i64 });
variant!(Fact::Choice { name: String, owner: Owner, offered: Vec<Value>, taken: Value });
variant!(Fact::Change {
    name: String,
    before: Value,
    after: Value
});
variant!(Fact::Added {
    list: String,
    entry: Named
});
variant!(Fact::Removed {
    list: String,
    name: Value
});
variant!(Fact::Result {
    name: String,
    value: Value
});
variant!(Fact::Refused { reason: String });

fields!(harm_odds::Report { method: Method, measures: Vec<Measure>, ended_by_round: Vec<f64> });
fields!(harm_odds::Report { never_ends: Option<f64>, remainder: Option<f64>, trials: Option<u64>, seed: Option<u64> });
fields!(harm_odds::Report { best_play: Option<Vec<String>> });
fields!(Measure { name: String, mean: Option<f64>, fraction: Option<String>, beyond: Option<f64> });
fields!(Measure { ci95: Option<[f64; 2]>, distribution: Vec<(Value, f64)> });
