//! Works out one node of the core, by recursion.
//!
//! Every node has a value. One that is only done has 0, and true and false are 1 and 0.

mod arithmetic;
mod causes;
mod characters;
mod control;
mod lines;
mod places;
mod questions;

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::ir::{
    BinOp, ListRef, Measure, NOBODY, Node, OFFER_RANK, PRESENT, PartId, Point, Program, ResultId,
    Span, StopKind, Storage,
};
use rustc_hash::FxHashMap;

use super::{
    halt::{Failure, Fork, Halt},
    world::{Locals, Row, World},
};
pub use causes::A_LINE;
use questions::LineAnswers;

/// The value of a node that is only done.
const DONE: i64 = 0;
/// The value of a search that finds nothing.
const NOT_FOUND: i64 = -1;

type Outcome<T = i64> = Result<T, Halt>;

/// Says which way a fork goes, or `None` to stop there.
type Decide<'a> = &'a mut dyn FnMut(Fork) -> Option<u64>;

pub struct Interpreter<'a> {
    program: &'a Program,
    decide: Decide<'a>,
    pub world: World,
    /// The scenario's `rounds`.
    pub rounds: i64,
    /// The scenario's line that is being played.
    pub line: Option<Span>,
    /// The parts of the ruleset that it has been through.
    pub reached: BTreeSet<PartId>,
    /// How many nodes it has worked out.
    pub effort: usize,
    /// The measure whose cause is kept in the world, if any.
    pub asked_why: Option<&'a Measure>,
    /// The name of the innermost rule, window, move, choice or event that is under way.
    doing: &'a str,
    /// The locals of each routine that is under way. The scenario's own are in the world.
    frames: Vec<Locals>,
    /// The character whose sheet is in hand, or nobody.
    who: i64,
    /// What the event in hand has reported.
    results: BTreeMap<ResultId, i64>,
    /// The offers of a choice, and the faces of an answer.
    scratch: FxHashMap<ListRef, Vec<Row>>,
    /// The answers that the line gives.
    answers: Vec<LineAnswers<'a>>,
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program, world: World, decide: Decide<'a>) -> Self {
        Self {
            program,
            decide,
            world,
            rounds: 0,
            line: None,
            reached: BTreeSet::new(),
            effort: 0,
            asked_why: None,
            doing: A_LINE,
            frames: vec![],
            who: NOBODY,
            results: BTreeMap::new(),
            scratch: FxHashMap::default(),
            answers: vec![],
        }
    }

    pub fn value(&mut self, node: &'a Node) -> Outcome {
        self.effort += 1;
        match node {
            Node::Const(value) => Ok(*value),
            Node::Read(place) => self.read(place),
            Node::Write(place, value) => self.write(place, value),
            Node::Math(first, terms) => self.math(first, terms),
            Node::All(parts) => self.all(parts).map(i64::from),
            Node::Any(parts) => self.any(parts).map(i64::from),
            Node::Not(inner) => Ok(i64::from(!self.holds(inner)?)),
            Node::Lookup(index, table) => self.look_up(index, table),
            Node::Position(key, pairs) => self.paired_with(key, pairs),
            Node::Scan { scan, first, len } => {
                let members = &self.sheet_with(Storage::Slot(*first))?.slots[*first..][..*len];
                Ok(arithmetic::scan(*scan, members))
            }

            Node::If(arms, otherwise) => self.first_arm_that_holds(arms, otherwise),
            Node::Block(nodes) => self.block(nodes),
            Node::Loop(body, _) => self.loop_until_break(body),
            Node::Break => Err(Halt::Break),
            Node::Continue => Err(Halt::Continue),
            Node::Call(routine, arguments) => {
                let arguments = self.values(arguments)?;
                self.call(*routine, arguments)
            }
            Node::Stop(stop, values) => {
                self.values(values)?;
                Err(self.failure(stop.kind, stop.span))
            }

            Node::Rows(list) => Ok(self.list(*list)?.len() as i64),
            Node::Find(list, key) => self.find_row(*list, key),
            Node::Push(list, cells, _) => {
                let row = self.values(cells)?;
                self.list(*list)?.push(row);
                Ok(DONE)
            }
            Node::Empty(list) => {
                self.list(*list)?.clear();
                Ok(DONE)
            }
            Node::Tidy(list) => {
                self.list(*list)?.retain(|row| row[PRESENT] != 0);
                Ok(DONE)
            }
            Node::Rank => {
                let offers = self.list(ListRef::Offers)?;
                offers.sort_by_key(|offer| offer[OFFER_RANK]);
                Ok(DONE)
            }

            Node::Roll(roll, numbers) => {
                let throw = self.throw(roll, numbers)?;
                self.roll(roll, &throw)
            }
            Node::BestOfPool(best) => self.value(&best.played),
            Node::Uniform(count, _) => {
                let ways = self.value(count)? as u64;
                self.fork(Fork::Chance { ways })
            }
            Node::Ask(ask) => self.ask(ask.question),

            Node::Trace(point, _, values) => self.note_part(point, values),

            Node::As(position, inner) => self.on_character(*position as i64 + 1, inner),
            Node::On(who, inner) => {
                let who = self.value(who)?;
                self.on_character(who, inner)
            }
            Node::AtTable(inner) => self.with_in_hand(NOBODY, inner),
            Node::Who => Ok(self.who),
            Node::Roster(query, of) => {
                let of = self.value(of)?;
                Ok(self.world.roster.answer(*query, of))
            }
            Node::Turns(turns) => self.take_turns(turns),
            Node::Apart {
                local,
                among,
                inner,
            } => {
                self.check_is_among(*local, *among)?;
                self.value(inner)
            }
            Node::Enrol => Ok(DONE),
            Node::Unenrol => self.unenrol(),
            Node::Remake => self.remake(),
            Node::TimeHint(_) => Ok(0),
            Node::SideBySide(both) => self.value(&both.together),
            Node::InAnyOrder(inner) => self.value(inner),
            Node::Named(name, steps) => self.as_steps_of(name, |this| this.value(steps)),

            Node::Line(body, answers, line) => self.play_line(body, answers, *line),
            Node::Event(call) => self.event(call),
            Node::Refused(events, _, span) => {
                self.must_be_refused(*span, |this| this.value(events))
            }
            Node::Repeat(_) => {
                let why = "a scenario's `repeat` inside a line";
                Err(Halt::Meaningless(why.into()))
            }
        }
    }

    pub fn holds(&mut self, condition: &'a Node) -> Outcome<bool> {
        Ok(self.value(condition)? != 0)
    }

    fn values(&mut self, nodes: &'a [Node]) -> Outcome<Vec<i64>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn math(&mut self, first: &'a Node, terms: &'a [(BinOp, Node, Span)]) -> Outcome {
        let mut left = self.value(first)?;
        for (op, term, span) in terms {
            let right = self.value(term)?;
            left = arithmetic::apply(*op, left, right).ok_or_else(|| self.fault(*span))?;
        }
        Ok(left)
    }

    fn look_up(&mut self, index: &'a Node, table: &[i64]) -> Outcome {
        let index = self.value(index)?;
        match table.get(index as usize) {
            Some(value) => Ok(*value),
            None => Err(Halt::missing("a table's row", index)),
        }
    }

    fn paired_with(&mut self, key: &'a Node, pairs: &[(i64, i64)]) -> Outcome {
        let key = self.value(key)?;
        let pair = pairs.iter().find(|(known, _)| *known == key);
        Ok(pair.map_or(NOT_FOUND, |(_, value)| *value))
    }

    /// Counts a trace point for coverage, or for a cause. Its values are worked out only if that needs them.
    fn note_part(&mut self, point: &Point, values: &'a [Node]) -> Outcome {
        let part = match *point {
            Point::Fired(part)
            | Point::Repeated(part, ..)
            | Point::Opened(part, _)
            | Point::Armour(part, _)
            | Point::Band(part, _) => part,
            Point::Reached(first) => {
                let offset = self.values(values)?.first().copied().unwrap_or(0);
                PartId::at(first.position() + offset as usize)
            }
            Point::Changed(_) | Point::CellChanged(..) | Point::Added(_) | Point::Removed(_) => {
                self.look_for_cause();
                return Ok(DONE);
            }
            _ => return Ok(DONE),
        };
        self.reached.insert(part);
        Ok(DONE)
    }

    fn failure(&self, kind: StopKind, span: Span) -> Halt {
        let line = self.line;
        Halt::Failed(Failure { kind, span, line })
    }

    fn fault(&self, span: Span) -> Halt {
        self.failure(StopKind::Fault, span)
    }
}
