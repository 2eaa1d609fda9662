//! Statements and expressions as text.

use super::names::Names;
use crate::ir::{
    Answers, Ask, Attempt, BinOp, DiceResult, Die, EventCall, Explosion, NamedLocal, Node, Piece,
    Place, Point, Repeat, Roll, RollNumbers, Span, Stop, Style, Template, TimeHint,
};

/// Whether a listing says where in the source each thing is blamed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spans {
    Hidden,
    /// As `@line:column-line:column`.
    Shown,
}

#[derive(Clone)]
pub(super) struct Printer<'a> {
    pub names: Names<'a>,
    spans: Spans,
}

/// The lines, indented between braces.
fn block(lines: &[String]) -> String {
    if lines.is_empty() {
        return "{}".into();
    }
    format!("{{\n  {}\n}}", lines.join("\n").replace('\n', "\n  "))
}

/// The text in braces, unless it is a block already.
pub(super) fn braced(text: String) -> String {
    if text.starts_with('{') && text.ends_with('}') {
        text
    } else {
        block(&[text])
    }
}

fn sign(op: BinOp) -> &'static str {
    match op {
        BinOp::Add => "+",
        BinOp::Sub => "-",
        BinOp::Mul => "*",
        BinOp::Div => "/",
        BinOp::DivUp => "/up",
        BinOp::Rem => "%",
        BinOp::MostOfDice => "most",
        BinOp::Min => "min",
        BinOp::Max => "max",
        BinOp::Eq => "==",
        BinOp::Ne => "!=",
        BinOp::Lt => "<",
        BinOp::Le => "<=",
        BinOp::Gt => ">",
        BinOp::Ge => ">=",
    }
}

impl<'a> Printer<'a> {
    pub fn new(names: Names<'a>, spans: Spans) -> Self {
        Self { names, spans }
    }

    /// Empty if spans are hidden, or if nothing is blamed.
    pub fn span(&self, span: Span) -> String {
        if self.spans == Spans::Hidden || span == Span::default() {
            return String::new();
        }
        let at = self.names.sources().locate(span);
        format!(
            " @{}:{}-{}:{}",
            at.line, at.column, at.end_line, at.end_column
        )
    }

    /// A whole routine or statement, which has its own locals.
    pub fn body(&mut self, node: &Node) -> String {
        self.names.forget_locals();
        self.node(node)
    }

    fn node(&mut self, node: &Node) -> String {
        match node {
            Node::Const(value) => self.names.constant(*value),
            Node::Read(place) => self.place(place),
            Node::Write(place, value) => self.write(place, value),
            Node::Math(first, terms) => self.math(first, terms),
            Node::All(parts) => format!("all({})", self.arguments(parts)),
            Node::Any(parts) => format!("any({})", self.arguments(parts)),
            Node::Not(inner) => format!("not({})", self.node(inner)),
            Node::If(arms, otherwise) => self.branch(arms, otherwise),
            Node::Block(nodes) => block(&self.nodes(nodes)),
            Node::Loop(body, span) => format!("loop{} {}", self.span(*span), self.braced(body)),
            Node::Break => "break".into(),
            Node::Continue => "continue".into(),
            Node::Call(routine, arguments) => {
                let name = self.names.routine(*routine);
                format!("{name}({})", self.arguments(arguments))
            }
            Node::Lookup(index, table) => self.lookup(index, table),
            Node::Position(key, table) => self.position(key, table),
            Node::Scan { scan, first, len } => {
                format!("scan {scan:?} of {}", self.names.family(*first, *len))
            }
            Node::Rows(list) => format!("rows({})", self.names.list(*list)),
            Node::Find(list, key) => {
                format!("find({}, {})", self.names.list(*list), self.node(key))
            }
            Node::Push(list, cells, span) => {
                let list = self.names.list(*list);
                let cells = self.arguments(cells);
                format!("push({list}, [{cells}]){}", self.span(*span))
            }
            Node::Empty(list) => format!("empty({})", self.names.list(*list)),
            Node::Tidy(list) => format!("tidy({})", self.names.list(*list)),
            Node::Rank => "rank(offers)".into(),
            Node::Roll(roll, numbers) => self.roll(roll, numbers),
            Node::BestOfPool(best) => {
                let played = self.node(&best.played);
                format!(
                    "played ({played}) or counted ({})",
                    self.node(&best.counted)
                )
            }
            Node::Uniform(count, span) => {
                format!("uniform({}){}", self.node(count), self.span(*span))
            }
            Node::Ask(ask) => self.ask(ask),
            Node::Stop(stop, values) => self.stop(stop, values),
            Node::Trace(point, span, values) => {
                let point = self.point(point);
                let values = self.arguments(values);
                format!("trace {point} [{values}]{}", self.span(*span))
            }
            Node::As(who, inner) => {
                format!(
                    "as {} ({})",
                    self.names.character((*who).into()),
                    self.node(inner)
                )
            }
            Node::On(who, inner) => format!("on {} ({})", self.node(who), self.node(inner)),
            Node::AtTable(inner) => format!("at table ({})", self.node(inner)),
            Node::Who => "who".into(),
            Node::Roster(query, of) => format!("roster {query:?} of ({})", self.node(of)),
            Node::Turns(turns) => {
                let item = self.place(&Place::Local(turns.local));
                format!(
                    "for {item} in {:?}{} {}",
                    turns.crowd,
                    self.span(turns.span),
                    self.braced(&turns.body)
                )
            }
            Node::Apart {
                local,
                among,
                inner,
            } => format!(
                "apart by {} among {among:?} ({})",
                self.place(&Place::Local(*local)),
                self.node(inner)
            ),
            Node::Enrol => "enrol".into(),
            Node::Unenrol => "unenrol".into(),
            Node::Remake => "remake".into(),
            Node::SideBySide(both) => self.node(&both.together),
            Node::Named(name, steps) => format!("as {name} {}", self.node(steps)),
            Node::InAnyOrder(inner) => format!("{} in any order", self.node(inner)),
            Node::TimeHint(TimeHint::EntryIsDue(_)) => "hint: an entry is due".into(),
            Node::TimeHint(TimeHint::Passes(clock, length)) => {
                format!(
                    "hint: {} passes on {}",
                    self.node(length),
                    self.names.clock(*clock)
                )
            }
            Node::TimeHint(TimeHint::TimeIsRead(_)) => "hint: the time left is read".into(),
            Node::Refused(events, _, span) => {
                format!("refused{} {}", self.span(*span), self.braced(events))
            }
            Node::Line(body, answers, span) => self.line(body, answers, *span),
            Node::Event(call) => self.event(call),
            Node::Repeat(repeat) => self.repeat(repeat),
        }
    }

    fn nodes(&mut self, nodes: &[Node]) -> Vec<String> {
        nodes.iter().map(|node| self.node(node)).collect()
    }

    fn arguments(&mut self, nodes: &[Node]) -> String {
        self.nodes(nodes).join(", ")
    }

    fn braced(&mut self, node: &Node) -> String {
        braced(self.node(node))
    }

    fn place(&mut self, place: &Place) -> String {
        match place {
            Place::Local(local) => self.names.read_local(*local),
            Place::Global(global) => self.names.global(*global),
            Place::Result(result) => format!("result.{}", self.names.program.results[*result].name),
            Place::Input(input) => format!("input{input}"),
            Place::Slot(slot) => self.names.slot(*slot),
            Place::Member { first, len, index } => {
                format!("{}[{}]", self.names.family(*first, *len), self.node(index))
            }
            Place::Cell { list, row, column } => {
                let column = self.names.column(*list, *column);
                format!("{}[{}].{column}", self.names.list(*list), self.node(row))
            }
        }
    }

    fn write(&mut self, place: &Place, value: &Node) -> String {
        // The value goes first, so that `arg0 = arg0 + 1` is seen to read an argument.
        let value = self.node(value);
        let place = match place {
            Place::Local(local) => self.names.written_local(*local),
            _ => self.place(place),
        };
        format!("{place} = {value}")
    }

    fn math(&mut self, first: &Node, terms: &[(BinOp, Node, Span)]) -> String {
        let mut text = self.node(first);
        for (op, term, span) in terms {
            text += &format!(" {} {}{}", sign(*op), self.node(term), self.span(*span));
        }
        format!("({text})")
    }

    fn branch(&mut self, arms: &[(Node, Node)], otherwise: &Node) -> String {
        let mut pieces = vec![];
        for (condition, body) in arms {
            pieces.push(format!("if {} {}", self.node(condition), self.braced(body)));
        }
        if otherwise.constant() != Some(0) {
            pieces.push(self.braced(otherwise));
        }
        pieces.join(" else ")
    }

    fn lookup(&mut self, index: &Node, table: &[i64]) -> String {
        let cells: Vec<String> = table
            .iter()
            .map(|cell| self.names.constant(*cell))
            .collect();
        format!("[{}][{}]", cells.join(", "), self.node(index))
    }

    fn position(&mut self, key: &Node, table: &[(i64, i64)]) -> String {
        let pairs: Vec<String> = table
            .iter()
            .map(|(key, position)| format!("{}: {position}", self.names.constant(*key)))
            .collect();
        format!("position({}, [{}])", self.node(key), pairs.join(", "))
    }

    fn roll(&mut self, roll: &Roll, numbers: &RollNumbers<Node>) -> String {
        let program = self.names.program;
        let mut details = self.dice(roll.style.as_ref(), numbers);
        details.push(match roll.result {
            DiceResult::Total => "total".into(),
            DiceResult::Faces(pool) => format!("into {}", self.names.pool(pool)),
            DiceResult::FacesIfRead(pool) if program.pools[pool] => {
                format!("kept in {}", self.names.pool(pool))
            }
            DiceResult::FacesIfRead(pool) => format!("unread in {}", self.names.pool(pool)),
        });
        let name = match roll.question {
            Some(question) => format!(" {}", program.questions[question].name),
            None => String::new(),
        };
        format!("roll{name}({}){}", details.join(", "), self.span(roll.span))
    }

    fn dice(&mut self, style: Option<&Style>, numbers: &RollNumbers<Node>) -> Vec<String> {
        let count = self.node(&numbers.count);
        let sides = self.node(&numbers.sides);
        let Some(style) = style else {
            return vec![format!("copies {count}"), format!("of {sides}")];
        };

        let mut details = vec![format!("count {count}")];
        details.push(match &style.die {
            Die::Numbered => format!("sides {sides}"),
            Die::Fudge => "fudge".into(),
            Die::Listed(faces) => format!("faces {faces:?}"),
        });
        details.extend(style.reroll.map(|reroll| format!("{reroll:?}")));
        if style.explosion != Explosion::Never {
            details.push(format!("{:?}", style.explosion));
        }
        if let Some(selection) = style.selection {
            details.push(format!("{selection:?} {}", self.node(&numbers.keep)));
        }
        if let Some(comparison) = style.successes {
            let threshold = self.node(&numbers.threshold);
            details.push(format!("successes {} {threshold}", comparison.sign()));
        }
        details
    }

    fn ask(&mut self, ask: &Ask) -> String {
        let mut details = vec![];
        for group in &ask.groups {
            let kind = if group.free_text { "free" } else { "named" };
            details.push(format!("{kind} {}", self.names.ty(group.label)));
        }
        for NamedLocal { name, local, ty } in &ask.seen {
            let local = self.names.read_local(*local);
            details.push(format!("sees {name}: {} = {local}", self.names.ty(*ty)));
        }
        let name = &self.names.program.questions[ask.question].name;
        format!("ask {name}({}){}", details.join(", "), self.span(ask.span))
    }

    fn stop(&mut self, stop: &Stop, values: &[Node]) -> String {
        let words = self.template(&stop.text);
        let mut text = format!("stop {:?} {words} [{}]", stop.kind, self.arguments(values));
        if let Some(help) = &stop.help {
            text += &format!(" help {help:?}");
        }
        text + &self.span(stop.span)
    }

    fn template(&mut self, template: &Template) -> String {
        let mut text = String::new();
        for piece in &template.0 {
            text += &match piece {
                Piece::Text(words) => words.clone(),
                Piece::Value(ty) => format!("<{}>", self.names.ty(*ty)),
                Piece::Labelled(words, ty) => format!("<{words}{}?>", self.names.ty(*ty)),
            };
        }
        format!("{text:?}")
    }

    fn point(&mut self, point: &Point) -> String {
        let names = &mut self.names;
        let program = names.program;
        match point {
            Point::Created => "created".into(),
            Point::Corrected(_) => "corrected".into(),
            Point::Reset => "reset".into(),
            Point::Left(name) => format!("left {name:?}"),
            Point::SeveralRefused(_, words) => format!("several refused {words:?}"),
            Point::Event(event) => format!("event {}", program.events[*event].name),
            Point::Wait(clock) => format!("wait on {}", names.clock(*clock)),
            Point::StartsWith(list) => format!("starting entry of {}", program.lists[*list].name),
            Point::Begins(clock) => format!("beginning on {}", names.clock(*clock)),
            Point::Standing(part) => format!("standing {}", names.program.parts[*part].name),
            Point::Time(clock) => format!("time on {}", names.clock(*clock)),
            Point::Fired(part) | Point::Repeated(part, ..) => {
                format!("fired {}", names.part(*part))
            }
            Point::Opened(part, None) => format!("opened {}", names.part(*part)),
            Point::Opened(part, Some(ty)) => {
                format!("opened {} for {}", names.part(*part), names.ty(*ty))
            }
            Point::Armour(part, working) => format!("applied {} {working:?}", names.part(*part)),
            Point::Band(part, ty) => format!("band {} of {}", names.part(*part), names.ty(*ty)),
            Point::Reached(part) => format!("reached {}", names.part(*part)),
            Point::Changed(field) => format!("changed {}", program.fields[*field].name),
            Point::CellChanged(list, cell) => {
                let list = &program.lists[*list];
                format!("changed {}.{}", list.name, list.fields[*cell].param.name)
            }
            Point::Added(list) => format!("added to {}", program.lists[*list].name),
            Point::Removed(list) => format!("removed from {}", program.lists[*list].name),
            Point::Reported(result) => format!("reported {}", program.results[*result].name),
            Point::Let(name, ty) => format!("let {name}: {}", names.ty(*ty)),
            Point::Measured(name, ty) => format!("measured {name}: {}", names.ty(*ty)),
            Point::Note(template) => format!("note {}", self.template(template)),
        }
    }

    fn line(&mut self, body: &Node, answers: &[Answers], span: Span) -> String {
        let mut text = format!("line{} {}", self.span(span), self.braced(body));
        for Answers {
            question,
            given,
            observers,
        } in answers
        {
            let given: Vec<String> = given
                .iter()
                .map(|(answer, span)| self.node(answer) + &self.span(*span))
                .collect();
            let name = &self.names.program.questions[*question].name;
            text += &format!(" answering {name} {}", block(&given));
            if !observers.is_empty() {
                text += &format!(" observing {}", block(&self.nodes(observers)));
            }
        }
        text
    }

    fn event(&mut self, call: &EventCall) -> String {
        let attempt = match call.attempt {
            Attempt::Must => "event",
            Attempt::Try => "try event",
            Attempt::Refused => "refused event",
        };
        let name = &self.names.program.events[call.event].name;
        let arguments = self.arguments(&call.arguments);
        format!("{attempt} {name}({arguments}){}", self.span(call.span))
    }

    fn repeat(&mut self, repeat: &Repeat) -> String {
        let mut text = String::from(if repeat.outermost {
            "repeat"
        } else {
            "inner repeat"
        });
        text += &self.span(repeat.span);
        if let Some(count) = &repeat.count {
            text += &format!(" {} times", self.node(count));
        }
        if repeat.until.constant() != Some(0) {
            text += &format!(" until {}", self.node(&repeat.until));
        }
        format!("{text} {}", self.braced(&repeat.body))
    }
}
