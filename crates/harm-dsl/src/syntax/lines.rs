//! The simple lines of a scenario.

use super::{
    Block, Call, Line, Parser,
    blocks::{Clause, Simple},
    clauses::Breaks,
    parser::{Part, Parts, Rule},
};
use crate::{
    error::{Checked, Draft},
    ir::Attempt,
};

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

    pub fn lines(&mut self) -> Block<Line> {
        self.statements()
    }
}

impl Simple for Line {
    const BREAKS: Breaks = Breaks::End;

    fn claims(parser: &Parser<'_>, clause: &Clause) -> bool {
        parser.snippet.text[clause.rest.clone()].starts_with(':')
            && parser.starts(Rule::starts_who, clause.all.clone())
    }

    fn read(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Self> {
        let rest = clause.rest.clone();
        let keyword = if Self::claims(parser, clause) {
            ""
        } else {
            clause.keyword.as_str()
        };
        match keyword {
            "use" | "character" => {
                let usage = if keyword == "use" {
                    "`use NAME` or `use \"path.ron\"`, then `setting=value`"
                } else {
                    "`character NAME stat=value`, with quotes around a name that is not one word"
                };
                let mut parts = parser.parse(Rule::whole_use, rest, usage)?;
                let name = parts
                    .take_if(Rule::name)
                    .or_else(|| parts.take_if(Rule::text))
                    .map(|name| parser.word(&name))
                    .transpose()?;
                match (name, parser.named(parts)?) {
                    (name, stats) if keyword == "character" => Ok(Line::Character(name, stats)),
                    (Some(name), settings) => Ok(Line::Use(name, settings)),
                    (None, _) => parser.problems.fail(
                        Draft::new(clause.span, "this `use` names no ruleset")
                            .help(format!("it is written like {usage}")),
                    ),
                }
            }
            "wait" => {
                let mut parts = parser.parse(
                    Rule::whole_time,
                    rest,
                    "`wait 2h`, then any answers as `name=value`",
                )?;
                Ok(Line::Wait(
                    parser.read_time(&mut parts)?,
                    parser.named(parts)?,
                ))
            }
            "expect" => {
                let part = parser.parse(Rule::whole_expr, rest, "")?.one()?;
                parser.expr(part).map(Line::Expect)
            }
            "measure" => {
                let mut parts = parser.parse(
                    Rule::whole_measure,
                    rest,
                    "`measure dead` or `measure survives = not dead`",
                )?;
                let name = parts
                    .take_if(Rule::name)
                    .or_else(|| parts.take_if(Rule::text))
                    .map(|name| parser.word(&name))
                    .transpose()?;
                Ok(Line::Measure(name, parser.expr(parts.one()?)?))
            }
            "target" => {
                let mut parts =
                    parser.parse(Rule::whole_target, rest, "`target dead 5% to 40%`")?;
                let name = parser.word(&parts.one()?)?;
                let (low, high) = (bound(parser, parts.one()?)?, bound(parser, parts.one()?)?);
                if low > high {
                    return parser.problems.fail(
                        Draft::new(clause.span, "this range runs backwards")
                            .help("put the lower end first"),
                    );
                }
                Ok(Line::Target(name, low, high))
            }
            "" if parser.snippet.text[rest.clone()].starts_with("//") => parser.problems.fail(
                Draft::new(
                    parser.snippet.span_of(rest.start, rest.start + 2),
                    "a comment in a scenario starts with `#`",
                )
                .help("write `#` in place of `//`"),
            ),
            "snapshot" if rest.is_empty() => Ok(Line::Snapshot),
            "snapshot" => parser.problems.fail(
                Draft::new(clause.span, "`snapshot` stands alone on its line")
                    .help("take out what follows it"),
            ),
            _ => {
                let mut parts = parser.parse(
                    Rule::whole_event,
                    clause.all.clone(),
                    "`EVENT value name=value`, with the bare values first",
                )?;
                let (before, who, after) = (
                    parts.take_if(Rule::attempt),
                    parts.take_if(Rule::who),
                    parts.take_if(Rule::attempt),
                );
                let attempt = match before.or(after) {
                    None => Attempt::Must,
                    Some(word) if word.as_str().eq_ignore_ascii_case("try") => Attempt::Try,
                    Some(_) => Attempt::Refused,
                };
                let who = who
                    .map(|who| parser.word(&Parts::of(who).one()?))
                    .transpose()?;
                parser
                    .call(parts)
                    .map(|call| Line::Event(attempt, Call { who, ..call }))
            }
        }
    }
}

fn bound(parser: &mut Parser<'_>, part: Part<'_>) -> Checked<f64> {
    let span = parser.span(&part);
    let mut parts = Parts::of(part);
    let number = parts
        .one()?
        .as_str()
        .replace(['−', '–'], "-")
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite());
    let scale = if parts.next().is_some() { 100.0 } else { 1.0 };
    number.map(|number| number / scale).ok_or_else(|| {
        parser
            .problems
            .add(Draft::new(span, "this number is too large"))
    })
}
