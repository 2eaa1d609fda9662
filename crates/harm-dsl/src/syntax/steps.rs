//! The simple steps of a rule.

use super::{
    Block, Parser, Step,
    blocks::{Clause, Simple},
    clauses::Breaks,
    parser::Rule,
};
use crate::{
    error::{Checked, Draft},
    ir::BinOp,
    text::nearest,
};

pub(super) const VERBS: [&str; 17] = [
    "mark", "inflict", "clear", "add", "remove", "do", "ask", "make", "report", "note", "refuse",
    "restart", "stop", "let", "if", "for", "repeat",
];

impl Parser<'_> {
    pub fn steps(&mut self) -> Block<Step> {
        self.statements()
    }
}

impl Simple for Step {
    const BREAKS: Breaks = Breaks::EndIfComplete;

    fn claims(parser: &Parser<'_>, clause: &Clause) -> bool {
        parser.starts(Rule::starts_assign, clause.all.clone())
    }

    fn read(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Self> {
        if Self::claims(parser, clause) {
            let mut parts = parser.parse(
                Rule::whole_assign,
                clause.all.clone(),
                "`clock = 5` or `scars += 1`, with `;` or a new line before the next step",
            )?;
            let place = parser.expr(parts.one()?)?;
            let op = match parts.one()?.as_str() {
                "=" => None,
                "+=" => Some(BinOp::Add),
                _ => Some(BinOp::Sub),
            };
            return Ok(Step::Assign(place, op, parser.expr(parts.one()?)?));
        }
        let (verb, rest) = (clause.keyword.as_str(), clause.rest.clone());
        match verb {
            "mark" | "inflict" | "clear" => {
                let mut parts = parser.parse(
                    Rule::whole_mark,
                    rest,
                    &format!("`{verb} clock 2`: the track, then the amount"),
                )?;
                let track = parser.expr(parts.one()?)?;
                let amount = parts.next().map(|amount| parser.expr(amount)).transpose()?;
                let step = match verb {
                    "mark" => Step::Mark,
                    "inflict" => Step::Inflict,
                    _ => Step::Clear,
                };
                Ok(step(track, amount))
            }
            "add" | "do" => {
                let parts = parser.parse(
                    Rule::whole_call,
                    rest,
                    &format!("`{verb} NAME value name=value`"),
                )?;
                let call = parser.call(parts)?;
                if let Some(who) = &call.who {
                    return parser.problems.fail(
                        Draft::new(who.span, "a rule acts only on its own character")
                            .help("take this name and its `:` out"),
                    );
                }
                Ok(if verb == "add" {
                    Step::Add(call)
                } else {
                    Step::Do(call)
                })
            }
            "remove" => {
                let part = parser
                    .parse(
                        Rule::whole_each,
                        rest,
                        "`remove wound` or `remove wound in wounds where …`",
                    )?
                    .one()?;
                parser.expr(part).map(Step::Remove)
            }
            "ask" => {
                let mut parts = parser.parse(
                    Rule::whole_ask,
                    rest,
                    "`ask NAME` or `ask NAME if CONDITION`",
                )?;
                let name = parser.word(&parts.one()?)?;
                Ok(Step::Ask(
                    name,
                    parts
                        .next()
                        .map(|condition| parser.expr(condition))
                        .transpose()?,
                ))
            }
            "make" => {
                let name = parser.parse(Rule::whole_name, rest, "`make NAME`")?.one()?;
                parser.word(&name).map(Step::Make)
            }
            "report" | "restart" => {
                let (rule, usage) = if verb == "report" {
                    (Rule::whole_report, "`report total = 3 + 4`")
                } else {
                    (
                        Rule::whole_restart,
                        "`restart WINDOW` or `restart WINDOW for wound`",
                    )
                };
                let mut parts = parser.parse(rule, rest, usage)?;
                let name = parser.word(&parts.one()?)?;
                let value = parts.last().map(|value| parser.expr(value)).transpose()?;
                Ok(if verb == "report" {
                    Step::Report(name, value)
                } else {
                    Step::Restart(name, value)
                })
            }
            "note" | "refuse" => {
                let part = parser
                    .parse(
                        Rule::whole_text,
                        rest,
                        &format!("`{verb} 'Some words.'`, in single quotes"),
                    )?
                    .one()?;
                let (range, text) = (parser.range(&part), part.as_str());
                let (open, close) = (
                    text.chars().next().map_or(0, char::len_utf8),
                    text.chars().next_back().map_or(0, char::len_utf8),
                );
                let words = parser.snippet.slice(range.start + open, range.end - close);
                Ok(if verb == "note" {
                    Step::Note(words)
                } else {
                    Step::Refuse(words)
                })
            }
            "stop" if parser.snippet.text[rest.clone()].trim().is_empty() => Ok(Step::Stop),
            _ => parser.problems.fail(not_a_step(parser, clause)),
        }
    }
}

fn not_a_step(parser: &Parser<'_>, clause: &Clause) -> Draft {
    let (verb, rest) = (
        clause.keyword.as_str(),
        &parser.snippet.text[clause.rest.clone()],
    );
    let length = parser.snippet.text[clause.all.start..clause.rest.start]
        .trim_end()
        .len();
    let word = parser
        .snippet
        .span_of(clause.all.start, clause.all.start + length);
    if rest.starts_with("==") {
        let sign = parser
            .snippet
            .span_of(clause.rest.start, clause.rest.start + 2);
        return Draft::new(sign, "`==` only compares, and a step must change something")
            .help("write a single `=`");
    }
    let is_sentence = rest.ends_with(['.', '!']) && !rest.contains('=');
    let help = match (verb, nearest(verb, &VERBS)) {
_ if is_sentence => {
let help = format!("to tell the table, write `note '{}'`. To change the sheet, write steps such as `mark TRACK 1` or `NAME = true`", &parser.snippet.text[clause.all.clone()]);
return Draft::new(clause.span, "this is a sentence, not a step").help(help); }
        ("roll", _) => "a roll gives a number, so name it or test it: `let result = roll save 1d20`".into(),
        ("stop" | "return" | "break", _) => "`stop`, on its own, skips the rest of the steps".into(),
        ("heal", _) => "to take marks off a track, write `clear TRACK 1`".into(),
        (_, Some(near)) if !rest.is_empty() => format!("did you mean `{near}`?"),
        _ if rest.is_empty() => format!("to set a flag write `{verb} = true`; to use an event or procedure write `do {verb}`"),
        _ => "a step is `NAME = value`, or starts with `mark`, `inflict`, `clear`, `add`, `remove`, `do`, `ask`, `make`, `report`, `note`, `refuse`, `restart`, `stop`, `let`, `if`, `for` or `repeat`".into(),
    };
    match verb {
        "" => Draft::new(clause.span, "this is not a step").help(help),
        _ => Draft::new(word, format!("no step starts with `{verb}`")).help(help),
    }
}
