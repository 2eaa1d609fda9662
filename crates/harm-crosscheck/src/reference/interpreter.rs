//! Works out one node of the core, by recursion.

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::{
    Owner,
    ir::{
        ABSENT, Answers, Attempt, BinOp, EventCall, KEY, ListRef, Node, OFFER_RANK, PRESENT, Place,
        Point, Program, ROUNDS, Reading, Roll, Scan, Span, StopKind,
    },
};
use harm_engine::machine::Throw;
use rustc_hash::FxHashMap;

use super::world::{Row, World};

/// Something that the rules do not settle.
#[derive(Clone, Copy, Debug)]
pub enum Fork {
    /// One of this many, with equal chance.
    Chance(u64),
    Choice(Owner, u64),
}

/// Where play stopped short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Failure {
    pub kind: StopKind,
    pub span: Span,
    pub line: Option<Span>,
}

/// Why a node gave no value.
#[derive(Clone, Debug)]
pub enum Halt {
    Break,
    Continue,
    Failed(Failure),
    /// Nothing said which way to go.
    Undecided(Fork),
    /// The front end wrote a node that has no meaning, such as a read of a row that is not there.
    Meaningless(String),
}

type Outcome<T = i64> = Result<T, Halt>;

pub struct Interpreter<'a> {
    program: &'a Program,
    decide: &'a mut dyn FnMut(Fork) -> Option<u64>,
    pub world: World,
    pub rounds: i64,
    pub line: Option<Span>,
    /// The parts of the ruleset that it has been through.
    pub reached: BTreeSet<usize>,
    /// How many nodes it has worked out.
    pub effort: usize,
    /// The locals of each routine that is under way. The scenario's own are in the world.
    frames: Vec<Vec<Option<i64>>>,
    who: usize,
    results: BTreeMap<usize, i64>,
    scratch: FxHashMap<ListRef, Vec<Row>>,
    /// The line's answers, each with how often its question has been asked.
    answers: Vec<(&'a Answers, usize)>,
}

/// Where a place's value is kept, once its member or row is known.
enum Address {
    Local(usize),
    Global(usize),
    Result(usize),
    Slot(usize),
    Cell {
        list: ListRef,
        row: i64,
        column: usize,
    },
}

impl<'a> Interpreter<'a> {
    pub fn new(
        program: &'a Program,
        world: World,
        rounds: i64,
        decide: &'a mut dyn FnMut(Fork) -> Option<u64>,
    ) -> Self {
        Self {
            program,
            decide,
            world,
            rounds,
            reached: BTreeSet::new(),
            effort: 0,
            frames: vec![],
            who: 0,
            results: BTreeMap::new(),
            scratch: FxHashMap::default(),
            line: None,
            answers: vec![],
        }
    }

    pub fn value(&mut self, node: &'a Node) -> Outcome {
        self.effort += 1;
        match node {
            Node::Const(value) => Ok(*value),
            Node::Read(place) => {
                let address = self.address(place)?;
                self.read(&address)
            }
            Node::Write(place, value) => {
                let address = self.address(place)?;
                let value = self.value(value)?;
                self.write(&address, value).map(|()| 0)
            }
            Node::Math(first, terms) => {
                let mut left = self.value(first)?;
                for (op, term, span) in terms {
                    let right = self.value(term)?;
                    left = arithmetic(*op, left, right).ok_or_else(|| self.fault(*span))?;
                }
                Ok(left)
            }
            Node::All(parts) => self.finds(parts, false).map(|found| (!found).into()),
            Node::Any(parts) => self.finds(parts, true).map(i64::from),
            Node::Not(inner) => Ok((self.value(inner)? == 0).into()),
            Node::If(arms, otherwise) => {
                for (condition, body) in arms {
                    if self.value(condition)? != 0 {
                        return self.value(body);
                    }
                }
                self.value(otherwise)
            }
            Node::Block(nodes) => nodes.iter().try_fold(0, |_, node| self.value(node)),
            Node::Loop(body, _) => loop {
                match self.value(body) {
                    Ok(_) | Err(Halt::Continue) => {}
                    Err(Halt::Break) => return Ok(0),
                    Err(halt) => return Err(halt),
                }
            },
            Node::Break => Err(Halt::Break),
            Node::Continue => Err(Halt::Continue),
            Node::Call(routine, arguments) => {
                let arguments = self.values(arguments)?;
                self.call(*routine, arguments)
            }
            Node::Lookup(index, table) => {
                let index = self.value(index)?;
                table
                    .get(index as usize)
                    .copied()
                    .ok_or_else(|| meaningless("a table's row", index))
            }
            Node::Position(key, table) => {
                let key = self.value(key)?;
                Ok(table
                    .iter()
                    .find(|(known, _)| *known == key)
                    .map_or(-1, |(_, value)| *value))
            }
            Node::Scan {
                scan: kind,
                first,
                len,
            } => Ok(scan(
                *kind,
                &self.world.sheets[self.who].slots[*first..][..*len],
            )),
            Node::Rows(list) => Ok(self.list(*list).len() as i64),
            Node::Find(list, key) => {
                let key = self.value(key)?;
                let row = self
                    .list(*list)
                    .iter()
                    .position(|row| row[KEY] == key && row[PRESENT] != 0);
                Ok(row.map_or(-1, |row| row as i64))
            }
            Node::Push(list, cells, _) => {
                let row = self.values(cells)?;
                self.list(*list).push(row);
                Ok(0)
            }
            Node::Empty(list) => {
                self.list(*list).clear();
                Ok(0)
            }
            Node::Tidy(list) => {
                self.list(*list).retain(|row| row[PRESENT] != 0);
                Ok(0)
            }
            Node::Rank => {
                self.list(ListRef::Offers)
                    .sort_by_key(|offer| offer[OFFER_RANK]);
                Ok(0)
            }
            Node::Roll {
                roll,
                count,
                sides,
                threshold,
            } => {
                let throw = Throw {
                    count: self.value(count)?,
                    sides: self.value(sides)?,
                    threshold: self.value(threshold)?,
                    faces: roll.faces.as_deref(),
                    explodes: roll.explodes,
                    reading: match roll.reading {
                        Reading::Kept(pool) if self.program.pools[pool] => Reading::Faces(pool),
                        Reading::Kept(_) => Reading::Sum,
                        reading => reading,
                    },
                };
                self.roll(roll, &throw)
            }
            Node::Uniform(count, _) => {
                let count = self.value(count)?;
                self.fork(Fork::Chance(count as u64))
            }
            Node::Ask(ask) => self.ask(ask.question),
            Node::Stop(stop, values) => {
                self.values(values)?;
                Err(Halt::Failed(Failure {
                    kind: stop.kind,
                    span: stop.span,
                    line: self.line,
                }))
            }
            Node::Trace(point, _, values) => self.note(point, values).map(|()| 0),
            Node::As(who, inner) => {
                let outer = std::mem::replace(&mut self.who, *who);
                let value = self.value(inner);
                self.who = outer;
                value
            }
            Node::Line(body, answers, span) => {
                let outer = self.line.replace(*span);
                self.answers
                    .extend(answers.iter().map(|answers| (answers, 0)));
                let value = self.value(body);
                self.answers.clear();
                self.line = outer;
                value
            }
            Node::Event(call) => self.event(call).map(|()| 0),
            Node::Repeat(_) => Err(Halt::Meaningless(
                "a scenario's `repeat` inside a line".into(),
            )),
        }
    }

    fn values(&mut self, nodes: &'a [Node]) -> Outcome<Vec<i64>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    /// Whether one of `parts` has this truth. Those after it are not worked out.
    fn finds(&mut self, parts: &'a [Node], truth: bool) -> Outcome<bool> {
        for part in parts {
            if (self.value(part)? != 0) == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fault(&self, span: Span) -> Halt {
        Halt::Failed(Failure {
            kind: StopKind::Fault,
            span,
            line: self.line,
        })
    }

    fn fork(&mut self, fork: Fork) -> Outcome {
        (self.decide)(fork)
            .map(|way| way as i64)
            .ok_or(Halt::Undecided(fork))
    }

    fn call(&mut self, routine: usize, arguments: Vec<i64>) -> Outcome {
        let routine = &self.program.routines[routine];
        let mut locals: Vec<Option<i64>> = arguments.into_iter().map(Some).collect();
        locals.resize(routine.locals, None);
        self.frames.push(locals);
        let value = self.value(&routine.body);
        self.frames.pop();
        value
    }

    /// An event is done whole or not at all.
    fn event(&mut self, call: &'a EventCall) -> Outcome<()> {
        let arguments = self.values(&call.arguments)?;
        let event = &self.program.events[call.event];
        let before = (call.attempt != Attempt::Must).then(|| self.world.sheets.clone());
        self.results.clear();
        match (self.call(event.routine, arguments), before) {
            (Ok(_), _) if call.attempt == Attempt::Refused => Err(Halt::Failed(Failure {
                kind: StopKind::Failure,
                span: call.span,
                line: self.line,
            })),
            (Ok(_), _) => {
                for result in 0..self.program.results.len() {
                    self.world.globals.insert(
                        ROUNDS + 1 + result,
                        self.results.get(&result).copied().unwrap_or(ABSENT),
                    );
                }
                Ok(())
            }
            (Err(Halt::Failed(failure)), Some(before)) if failure.kind == StopKind::Refusal => {
                self.world.sheets = before;
                Ok(())
            }
            (Err(halt), _) => Err(halt),
        }
    }

    fn note(&mut self, point: &Point, values: &'a [Node]) -> Outcome<()> {
        let part = match *point {
            Point::Fired(part)
            | Point::Opened(part, _)
            | Point::Armour(part, _)
            | Point::Band(part, _) => part,
            Point::Reached(first) => {
                first
                    + self
                        .values(values)?
                        .first()
                        .map_or(0, |offset| *offset as usize)
            }
            _ => return Ok(()),
        };
        self.reached.insert(part);
        Ok(())
    }

    /// The line's next answer to a question, and where it was written. It sees the scenario's locals.
    fn answer(&mut self, question: Option<usize>) -> Outcome<Option<(i64, Span)>> {
        let Some((answers, asked)) = self
            .answers
            .iter_mut()
            .find(|(own, _)| Some(own.question) == question)
        else {
            return Ok(None);
        };
        let answers: &'a Answers = answers;
        let (node, span) = &answers.given[(*asked).min(answers.given.len() - 1)];
        *asked += 1;
        let frames = std::mem::take(&mut self.frames);
        let value = self.value(node);
        self.frames = frames;
        Ok(Some((value?, *span)))
    }

    fn ask(&mut self, question: usize) -> Outcome {
        match self.answer(Some(question))? {
            Some((row, span)) if row < 0 => Err(self.fault(span)),
            Some((row, _)) => Ok(row),
            None => {
                let owner = self.program.questions[question]
                    .owner
                    .unwrap_or(Owner::Player);
                let offers = self.list(ListRef::Offers).len();
                self.fork(Fork::Choice(owner, offers as u64))
            }
        }
    }

    fn roll(&mut self, roll: &Roll, throw: &Throw<'_>) -> Outcome {
        if throw.count < 0 || throw.sides <= i64::from(throw.explodes) {
            return Err(self.fault(roll.span));
        }
        let mut faces = match self.answer(roll.question)? {
            Some((ABSENT, span)) => {
                let faces = self.list(ListRef::Given).concat();
                throw.check_faces(&faces).map_err(|_| self.fault(span))?;
                faces
            }
            Some((total, span)) => {
                return throw
                    .check_total(total)
                    .map(|()| total)
                    .map_err(|_| self.fault(span));
            }
            None => self.roll_each_die(throw)?,
        };
        if let Reading::Faces(pool) = throw.reading {
            faces.sort_by_key(|face| -face);
            *self.list(ListRef::Pool(pool)) = faces.iter().map(|face| vec![*face]).collect();
        }
        Ok(match throw.reading {
            Reading::Successes => faces
                .iter()
                .filter(|face| **face >= throw.threshold)
                .count() as i64,
            _ => faces.iter().sum(),
        })
    }

    fn roll_each_die(&mut self, throw: &Throw<'_>) -> Outcome<Vec<i64>> {
        let mut faces = vec![];
        for _ in 0..throw.count {
            loop {
                let side = self.fork(Fork::Chance(throw.sides as u64))?;
                let face = throw.faces.map_or(side + 1, |faces| faces[side as usize]);
                faces.push(face);
                if !throw.explodes || face != throw.sides {
                    break;
                }
            }
        }
        Ok(faces)
    }

    fn list(&mut self, list: ListRef) -> &mut Vec<Row> {
        match list {
            ListRef::Sheet(list) => &mut self.world.sheets[self.who].lists[list],
            _ => self.scratch.entry(list).or_default(),
        }
    }

    fn locals(&mut self) -> &mut Vec<Option<i64>> {
        self.frames.last_mut().unwrap_or(&mut self.world.locals)
    }

    fn address(&mut self, place: &'a Place) -> Outcome<Address> {
        Ok(match place {
            Place::Local(local) => Address::Local(*local),
            Place::Global(global) => Address::Global(*global),
            Place::Result(result) => Address::Result(*result),
            Place::Input(input) => return Err(meaningless("a host's input", *input as i64)),
            Place::Slot(slot) => Address::Slot(*slot),
            Place::Member { first, len, index } => match self.value(index)? {
                member if (0..*len as i64).contains(&member) => {
                    Address::Slot(first + member as usize)
                }
                member => return Err(meaningless("a family's member", member)),
            },
            Place::Cell { list, row, column } => Address::Cell {
                list: *list,
                row: self.value(row)?,
                column: *column,
            },
        })
    }

    fn read(&mut self, address: &Address) -> Outcome {
        match *address {
            Address::Local(local) => {
                self.locals()[local].ok_or_else(|| meaningless("an unset local", local as i64))
            }
            Address::Global(ROUNDS) => Ok(self.rounds),
            Address::Global(global) => {
                Ok(self.world.globals.get(&global).copied().unwrap_or(ABSENT))
            }
            Address::Result(result) => Ok(self.results.get(&result).copied().unwrap_or(ABSENT)),
            Address::Slot(slot) => Ok(self.world.sheets[self.who].slots[slot]),
            Address::Cell { list, row, column } => self.cell(list, row, column).copied(),
        }
    }

    fn write(&mut self, address: &Address, value: i64) -> Outcome<()> {
        match *address {
            Address::Local(local) => self.locals()[local] = Some(value),
            Address::Global(global) => _ = self.world.globals.insert(global, value),
            Address::Result(result) => _ = self.results.insert(result, value),
            Address::Slot(slot) => self.world.sheets[self.who].slots[slot] = value,
            Address::Cell { list, row, column } => *self.cell(list, row, column)? = value,
        }
        Ok(())
    }

    fn cell(&mut self, list: ListRef, row: i64, column: usize) -> Outcome<&mut i64> {
        let cells = self
            .list(list)
            .get_mut(row as usize)
            .ok_or_else(|| meaningless("a list's row", row))?;
        Ok(&mut cells[column])
    }
}

fn meaningless(what: &str, number: i64) -> Halt {
    Halt::Meaningless(format!("it uses {what}, number {number}"))
}

/// `None` if it divides by zero, or the result does not fit.
fn arithmetic(op: BinOp, left: i64, right: i64) -> Option<i64> {
    let floor = |a: i128, b: i128| (a * b.signum()).checked_div_euclid(b.abs());
    let a = i128::from(left);
    let b = i128::from(right);
    let value = match op {
        BinOp::Add => a + b,
        BinOp::Sub => a - b,
        BinOp::Mul => a * b,
        BinOp::Div => floor(a, b)?,
        BinOp::DivUp => -floor(-a, b)?,
        BinOp::Rem => a - b * floor(a, b)?,
        BinOp::Min => return Some(left.min(right)),
        BinOp::Max => return Some(left.max(right)),
        BinOp::Eq => (a == b).into(),
        BinOp::Ne => (a != b).into(),
        BinOp::Lt => (a < b).into(),
        BinOp::Le => (a <= b).into(),
        BinOp::Gt => (a > b).into(),
        BinOp::Ge => (a >= b).into(),
    };
    i64::try_from(value).ok().filter(|value| *value != ABSENT)
}

fn scan(kind: Scan, members: &[i64]) -> i64 {
    let highest = members.iter().copied().max().unwrap_or(0);
    let lowest = members.iter().copied().min().unwrap_or(0);
    let first_with = |value: i64| members.iter().position(|own| *own == value).unwrap_or(0) as i64;
    match kind {
        Scan::Sum => members.iter().sum(),
        Scan::Highest => highest,
        Scan::Lowest => lowest,
        Scan::WithHighest => first_with(highest),
        Scan::WithLowest => first_with(lowest),
    }
}
