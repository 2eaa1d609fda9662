//! The simple lines of a scenario: an event, or a keyword and what follows it.

use super::{
    Attempt, Block, Case, Line, Parser, Word,
    ast::{Measure, Side},
    blocks::Simple,
    clauses::{Breaks, Clause},
    parser::Rule,
    parts::{Part, Parts},
    slips::advice_on_event_line,
    steps::assignment,
};
use crate::error::{Checked, Draft};

impl Parser<'_> {
    /// The words that start a line, and so cannot name an event.
    pub const LINE_KEYWORDS: [&'static str; 13] = [
        "use",
        "character",
        "wait",
        "refused",
        "try",
        "let",
        "if",
        "else",
        "repeat",
        "expect",
        "measure",
        "target",
        "snapshot",
    ];

    /// The other words that start a line. An event of the same name hides each.
    pub const LINE_WORDS: [&'static str; 7] =
        ["characters", "side", "gm", "for", "set", "reset", "leave"];

    /// The lines of a scenario. Those that cannot be read are reported and left out.
    pub fn lines(&mut self) -> Block<Line> {
        self.statements()
    }
}

impl Simple for Line {
    const BREAKS: Breaks = Breaks::End;
    const RESERVES_FOR: bool = false;
    const AS_SIDE: Option<fn(Side<Self>) -> Self> = Some(Self::Side);
    const AS_CASE: Option<fn(Case<Self>) -> Self> = Some(Self::Case);

    /// `target: hit 3` is an event for a character called `target`, and `target = bo` changes a `let`.
    fn read_without_keyword(parser: &mut Parser<'_>, clause: &Clause) -> Option<Checked<Self>> {
        let rest = parser.text(&clause.rest);
        if rest.starts_with([':', ',', '.']) && parser.starts(Rule::starts_who, &clause.all) {
            return Some(event(parser, clause));
        }
        let is_assignment = rest.starts_with(['=', '+', '-', '−', '.'])
            && parser.starts(Rule::starts_assign, &clause.all);
        is_assignment.then(|| assignment(parser, clause, Line::Assign))
    }

    fn read(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Self> {
        match clause.keyword.as_str() {
            "use" => use_ruleset(parser, clause),
            "character" => character(parser, clause),
            "wait" => wait(parser, clause),
            "expect" => expect(parser, clause),
            "measure" => measure(parser, clause),
            "target" => target(parser, clause),
            "snapshot" => snapshot(parser, clause),
            "" if parser.text(&clause.rest).starts_with("//") => {
                let start = clause.rest.start;
                let slashes = parser.snippet.span_of(start, start + "//".len());
                let draft = Draft::new(slashes, "a comment in a scenario starts with `#`")
                    .help("write `#` in place of `//`");
                parser.problems.fail(draft)
            }
            _ => event(parser, clause),
        }
    }
}

fn use_ruleset(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Line> {
    let usage = "`use NAME` or `use \"path.ron\"`, then `setting=value`";
    let mut parts = parser.parse(Rule::whole_use, &clause.rest, Some(usage))?;
    let name = optional_name(parser, &mut parts)?;
    let settings = parser.named_values(parts)?;
    let Some(name) = name else {
        let draft = Draft::new(clause.span, "this `use` names no ruleset")
            .help(format!("it is written like {usage}"));
        return parser.problems.fail(draft);
    };
    Ok(Line::Use(name, settings))
}

fn character(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Line> {
    let usage = "`character NAME stat=value`, with quotes around a name that is not one word";
    let mut parts = parser.parse(Rule::whole_character, &clause.rest, Some(usage))?;
    let name = optional_name(parser, &mut parts)?;
    let stats = parser.named_values(parts)?;
    Ok(Line::Character(name, stats))
}

fn wait(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Line> {
    let usage = "`wait 2h`, then any answers as `name=value`";
    let mut parts = parser.parse(Rule::whole_time, &clause.rest, Some(usage))?;
    let time = parser.next_expr(&mut parts)?;
    let answers = parser.named_values(parts)?;
    Ok(Line::Wait(time, answers))
}

fn expect(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Line> {
    let mut parts = parser.parse(Rule::whole_expr, &clause.rest, None)?;
    parser.next_expr(&mut parts).map(Line::Expect)
}

fn measure(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Line> {
    let usage = "`measure dead` or `measure survives = not dead`, and then any \
                 `given CONDITION` or `each round`";
    let mut parts = parser.parse(Rule::whole_measure, &clause.rest, Some(usage))?;
    let name = optional_name(parser, &mut parts)?;
    let value = parser.next_expr(&mut parts)?;
    let before_given = parts.take_if(Rule::each_round);
    let given = parts
        .take_if(Rule::given_)
        .map(|_| parser.next_expr(&mut parts))
        .transpose()?;
    let each_round = parts.take_if(Rule::each_round).or(before_given);
    Ok(Line::Measure(Box::new(Measure {
        name,
        value,
        given,
        each_round: each_round.map(|words| parser.span(&words)),
    })))
}

fn target(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Line> {
    let usage = "`target dead 5% to 40%`";
    let mut parts = parser.parse(Rule::whole_target, &clause.rest, Some(usage))?;
    let name = parser.next_word(&mut parts)?;
    let low = bound(parser, parts.one()?)?;
    let high = bound(parser, parts.one()?)?;
    if low > high {
        let draft = Draft::new(clause.span, "this range runs backwards");
        return parser.problems.fail(draft.help("put the lower end first"));
    }
    Ok(Line::Target {
        measure: name,
        low,
        high,
    })
}

/// One end of a target: a decimal, or a percentage.
fn bound(parser: &mut Parser<'_>, part: Part<'_>) -> Checked<f64> {
    let span = parser.span(&part);
    let mut parts = Parts::of(part);
    let written = parts.one()?.as_str().replace(['−', '–'], "-");
    let is_percentage = parts.take_if(Rule::percent).is_some();
    match written.parse::<f64>() {
        Ok(number) if number.is_finite() && is_percentage => Ok(number / 100.0),
        Ok(number) if number.is_finite() => Ok(number),
        _ => parser
            .problems
            .fail(Draft::new(span, "this number is too large")),
    }
}

fn snapshot(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Line> {
    if clause.rest.is_empty() {
        return Ok(Line::Snapshot);
    }
    let draft = Draft::new(clause.span, "`snapshot` stands alone on its line");
    parser.problems.fail(draft.help("take out what follows it"))
}

/// `[WHO, …:] EVENT …`, with any `try` or `refused` on either side of `WHO:`.
fn event(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Line> {
    if let Some(advice) = advice_on_event_line(parser.text(&clause.all)) {
        let draft = Draft::new(clause.span, "this line cannot be read as it stands");
        return parser.problems.fail(draft.help(advice));
    }
    let usage = "`EVENT value name=value`, with the bare values first";
    let mut parts = parser.parse(Rule::whole_event, &clause.all, Some(usage))?;
    let attempt_before = parts.take_if(Rule::attempt);
    let subjects = parts
        .take_if(Rule::subjects)
        .into_iter()
        .flat_map(Parts::of);
    let who = subjects
        .map(|subject| parser.expr(subject))
        .collect::<Checked<_>>()?;
    let attempt_after = parts.take_if(Rule::attempt);
    let attempt = match attempt_before.or(attempt_after) {
        None => Attempt::Must,
        Some(word) if word.as_str().eq_ignore_ascii_case("try") => Attempt::Try,
        Some(_) => Attempt::Refused,
    };
    Ok(Line::Event(attempt, parser.call(who, parts)?))
}

/// The next of `parts`, if it is a name or a name in quotes.
pub(super) fn optional_name(
    parser: &mut Parser<'_>,
    parts: &mut Parts<'_>,
) -> Checked<Option<Word>> {
    let name = parts
        .take_if(Rule::name)
        .or_else(|| parts.take_if(Rule::text));
    parser.optional_word(name)
}
