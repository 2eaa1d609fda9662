//! The simple steps of a rule: an assignment, or a verb and what it acts on.

use super::{
    Block, Call, Expr, Parser, Snippet, Step,
    blocks::Simple,
    clauses::{Breaks, Clause},
    literals::inside_quotes,
    parser::Rule,
    parts::Parts,
};
use crate::{
    error::{Checked, Draft},
    operator::BinOp,
    text::{Advice, listed, nearest},
};

/// Every word that can start a step.
pub(crate) const VERBS: [&str; 17] = [
    "mark", "inflict", "clear", "add", "remove", "do", "ask", "make", "report", "note", "refuse",
    "restart", "stop", "let", "if", "for", "repeat",
];

impl Parser<'_> {
    /// The steps of a rule. Those that cannot be read are reported and left out.
    pub fn steps(&mut self) -> Block<Step> {
        self.statements()
    }
}

impl Simple for Step {
    const BREAKS: Breaks = Breaks::EndIfComplete;
    const RESERVES_FOR: bool = true;

    /// `mark = 1` sets something called `mark`.
    fn read_without_keyword(parser: &mut Parser<'_>, clause: &Clause) -> Option<Checked<Self>> {
        if clause.keyword == "let" && parser.starts(Rule::starts_let_add, &clause.rest) {
            return Some(named_addition(parser, clause));
        }
        let is_assignment = parser.starts(Rule::starts_assign, &clause.all);
        is_assignment.then(|| assignment(parser, clause, Step::Assign))
    }

    fn read(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Self> {
        match clause.keyword.as_str() {
            "mark" => track_step(parser, clause, Step::Mark),
            "inflict" => track_step(parser, clause, Step::Inflict),
            "clear" => track_step(parser, clause, Step::Clear),
            "add" => call(parser, clause).map(|call| Step::Add(call, None)),
            "do" => call(parser, clause).map(Step::Do),
            "remove" => remove(parser, clause),
            "ask" => ask(parser, clause),
            "make" => make(parser, clause),
            "report" => report(parser, clause),
            "restart" => restart(parser, clause),
            "note" => quoted_words(parser, clause).map(Step::Note),
            "refuse" => quoted_words(parser, clause).map(Step::Refuse),
            "stop" if clause.rest.is_empty() => Ok(Step::Stop),
            _ => parser.problems.fail(not_a_step(parser, clause)),
        }
    }
}

/// `PLACE = VALUE` or its like, from which `statement` makes a step or a line.
pub(super) fn assignment<A>(
    parser: &mut Parser<'_>,
    clause: &Clause,
    statement: fn(Expr, Option<BinOp>, Expr) -> A,
) -> Checked<A> {
    let usage = "`clock = 5` or `scars += 1`, with `;` or a new line before the next step";
    let mut parts = parser.parse(Rule::whole_assign, &clause.all, Some(usage))?;
    let place = parser.next_expr(&mut parts)?;
    let op = match parts.one()?.as_str() {
        "=" => None,
        "+=" => Some(BinOp::Add),
        _ => Some(BinOp::Sub),
    };
    let value = parser.next_expr(&mut parts)?;
    Ok(statement(place, op, value))
}

/// `VERB TRACK [AMOUNT]`, from which `step` makes the step.
fn track_step(
    parser: &mut Parser<'_>,
    clause: &Clause,
    step: fn(Expr, Option<Expr>) -> Step,
) -> Checked<Step> {
    let usage = format!("`{} clock 2`: the track, then the amount", clause.keyword);
    let mut parts = parser.parse(Rule::whole_mark, &clause.rest, Some(&usage))?;
    let track = parser.next_expr(&mut parts)?;
    let amount = parser.optional_expr(parts.next())?;
    Ok(step(track, amount))
}

fn call(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Call> {
    let usage = format!("`{} NAME value name=value`", clause.keyword);
    let mut parts = parser.parse(Rule::whole_call, &clause.rest, Some(&usage))?;
    let who = parts
        .take_if(Rule::who)
        .and_then(|who| Parts::of(who).next());
    let who = parser.optional_word(who)?;
    let call = parser.call(vec![], parts)?;
    if let Some(who) = who {
        let help = format!("write `{} {}.{}`", clause.keyword, who.text, call.name.text);
        let draft = Draft::new(
            who.span,
            "in a rule, a dot follows a character, and not a `:`",
        );
        return parser.problems.fail(draft.help(help));
    }
    Ok(call)
}

/// `let NAME = add LIST …`
fn named_addition(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Step> {
    let usage = "`let wound = add wounds value name=value`";
    let mut parts = parser.parse(Rule::whole_let_add, &clause.rest, Some(usage))?;
    let name = parser.next_word(&mut parts)?;
    parts.take_if(Rule::add_);
    Ok(Step::Add(parser.call(vec![], parts)?, Some(name)))
}

fn remove(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Step> {
    let usage = "`remove wound` or `remove wound in wounds where …`";
    let mut parts = parser.parse(Rule::whole_each, &clause.rest, Some(usage))?;
    parser.next_expr(&mut parts).map(Step::Remove)
}

fn ask(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Step> {
    let usage = "`ask NAME` or `ask NAME if CONDITION`";
    let mut parts = parser.parse(Rule::whole_ask, &clause.rest, Some(usage))?;
    let name = parser.next_word(&mut parts)?;
    let condition = parser.optional_expr(parts.next())?;
    Ok(Step::Ask(name, condition))
}

fn make(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Step> {
    let mut parts = parser.parse(Rule::whole_name, &clause.rest, Some("`make NAME`"))?;
    parser.next_word(&mut parts).map(Step::Make)
}

fn report(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Step> {
    let usage = "`report total = 3 + 4`";
    let mut parts = parser.parse(Rule::whole_report, &clause.rest, Some(usage))?;
    let name = parser.next_word(&mut parts)?;
    let value = parser.optional_expr(parts.next())?;
    Ok(Step::Report(name, value))
}

fn restart(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Step> {
    let usage = "`restart WINDOW`, perhaps with `for wound`, and then perhaps `after=2h`";
    let mut parts = parser.parse(Rule::whole_restart, &clause.rest, Some(usage))?;
    let window = parser.next_word(&mut parts)?;
    parts.take_if(Rule::for_);
    let one = parser.optional_expr(parts.take_if(Rule::expr))?;
    let length = match parser.named_values(parts)?.pop() {
        Some(named) if named.name.key != "after" || named.member.is_some() => {
            let message = format!("`restart` takes nothing called `{}`", named.name.text);
            let draft = Draft::new(named.name.span, message)
                .help(Advice::did_you_mean(&named.name.text, "after"));
            return parser.problems.fail(draft);
        }
        named => named.map(|named| named.value),
    };
    Ok(Step::Restart {
        window,
        one,
        length,
    })
}

/// What stands between the quotes, as written. It stays a snippet because the `{…}` in it are
/// expressions, which are parsed later.
fn quoted_words(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Snippet> {
    let usage = format!("`{} 'Some words.'`, in single quotes", clause.keyword);
    let mut parts = parser.parse(Rule::whole_text, &clause.rest, Some(&usage))?;
    let quoted = parts.one()?;
    let quote_length = quoted.as_str().ceil_char_boundary(1);
    let start = parser.range(&quoted).start + quote_length;
    let end = start + inside_quotes(quoted.as_str()).len();
    Ok(parser.snippet.slice(start, end))
}

fn not_a_step(parser: &Parser<'_>, clause: &Clause) -> Draft {
    let verb = clause.keyword.as_str();
    let all = parser.text(&clause.all);
    let rest = parser.text(&clause.rest);
    if rest.starts_with("==") {
        let start = clause.rest.start;
        let sign = parser.snippet.span_of(start, start + "==".len());
        return Draft::new(sign, "`==` only compares, and a step must change something")
            .help("write a single `=`");
    }
    if rest.ends_with(['.', '!']) && !rest.contains('=') {
        let help = format!(
            "to tell the table, write `note '{all}'`. \
             To change the sheet, write steps such as `mark TRACK 1` or `NAME = true`"
        );
        return Draft::new(clause.span, "this is a sentence, not a step").help(help);
    }
    let help = advice_on_verb(verb, rest);
    if verb.is_empty() {
        return Draft::new(clause.span, "this is not a step").help(help);
    }
    let written = all[..all.len() - rest.len()].trim_end();
    let start = clause.all.start;
    let span = parser.snippet.span_of(start, start + written.len());
    Draft::new(span, format!("no step starts with `{verb}`")).help(help)
}

/// Advice for a clause that starts with the unknown `verb`, and goes on with `rest`.
fn advice_on_verb(verb: &str, rest: &str) -> Advice {
    let words = match verb {
        "roll" => {
            "a roll gives a number, so name it or test it: `let result = roll save 1d20`".into()
        }
        "stop" | "return" | "break" => "`stop`, on its own, skips the rest of the steps".into(),
        "heal" => "to take marks off a track, write `clear TRACK 1`".into(),
        _ if rest.starts_with('.') && rest.len() > 1 && !rest.contains('=') => {
            format!("to have a character do an event, write `do {verb}{rest}`")
        }
        _ if rest.is_empty() && nearest(verb, &["else"]).is_some() => {
            return Advice::did_you_mean(verb, "else");
        }
        _ if rest.is_empty() => format!(
            "if it is a flag, `{verb} = true` sets it; if an event or a procedure, `do {verb}` uses it"
        ),
        _ => match nearest(verb, &VERBS) {
            Some(near) => return Advice::did_you_mean(verb, near),
            None => format!(
                "a step is `NAME = value`, or starts with {}",
                listed(VERBS, "or")
            ),
        },
    };
    Advice::from(words).offering(verb, VERBS.iter().chain(&["else"]))
}
