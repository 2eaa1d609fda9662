//! The two ways into the compiler: one node, or a whole scenario.

use harm_dsl::{
    Error,
    ir::{
        ABSENT, BinOp, Cast, CastChange, CastId, Draft, Measure, Node, Program, ROUNDS, Script,
        Span, Statement, Summary, Tells,
    },
};

use super::{
    compiler::{Compiler, Label},
    facts::{Facts, Operand},
    purpose::Purpose,
};
use crate::machine::{
    code::{Binding, Code},
    op::{ListReg, Op, Reg, SeatsAction},
    optimise::Keep,
    shortcuts::{Shortcut, Shortcuts},
};

/// Working out what is live takes a bit for each register at each jump, which vast code cannot
/// afford. A node's code is not optimised if its ops times its registers come to this.
const TOO_VAST_TO_OPTIMISE: usize = 1 << 30;

/// A scenario's size may be this many times the limit on a rule's.
const RULES_IN_A_SCENARIO: usize = 3;
/// This much of the compiler's effort counts as much as an op towards that size.
const EFFORT_FOR_AN_OP: usize = 4;
/// For the cost of working out what is live, so do this many variables in each block of ops.
const VARIABLES_FOR_AN_OP: usize = 4;
const OPS_IN_A_BLOCK: usize = 1024;

/// For sampling, a cast of more than this many is seated. So is one whose unrolled code has more ops.
const MOST_TO_UNROLL: usize = 24;
const MOST_UNROLLED_OPS: usize = 250_000;

/// The compiler follows at most this many more facts for the sheets of an unrolled cast.
const MOST_FACTS_OF_SHEETS: usize = 3_000;

/// The last output, if the last loop's `until` did not stop it.
const NOT_STOPPED: i64 = -1;

/// The output for `rounds given …`, where the condition holds and it is the driver that counted them.
pub const DRIVERS_COUNT: i64 = -1;

/// Code for one node. Its value is the only output, and every sheet and global is kept.
pub fn compile_node(program: &Program, node: &Node, locals: usize, purpose: Purpose) -> Code {
    let mut compiler = Compiler::new(program, purpose, Shortcuts::ALL);
    if Summary::of(node, program).needs_roster {
        compiler.use_seats();
    }
    compiler.locals = compiler.temps(locals);
    compiler.output(node);
    let mut code = compiler.finish();

    let kept = &mut code.kept;
    kept.lists
        .extend(code.seating.iter().flat_map(|seating| &seating.lists));
    for sheet in code.sheets.iter().chain(&code.table) {
        kept.regs
            .extend(sheet.slots..sheet.slots + program.slots as Reg);
        kept.lists
            .extend(sheet.lists..sheet.lists + program.lists.len() as ListReg);
    }
    kept.regs
        .extend(code.globals.iter().map(|global| global.reg));

    let size = code.ops.len().saturating_mul(code.image.len());
    if purpose == Purpose::Often && size < TOO_VAST_TO_OPTIMISE {
        code.optimise(Keep::DiceAndFaults, Shortcuts::ALL, usize::MAX);
    }
    code
}

/// Code for a whole scenario, from empty sheets to its measures, not yet optimised. `None` if it
/// takes more than `most_ops`.
///
/// One more output follows the measures': the rounds after which the last loop's `until` stopped
/// it, or -1. That, and the measure `rounds`, are absent where it is the driver that counted them.
pub fn compile_scenario(
    program: &Program,
    script: &Script,
    purpose: Purpose,
    shortcuts: Shortcuts,
    most_ops: usize,
) -> Result<Option<Code>, Error> {
    let new_compiler = |most_ops| {
        let mut compiler = Compiler::new(program, purpose, shortcuts);
        compiler.most_ops = most_ops;
        compiler.cast = Some(Cast::default());
        compiler
    };
    let measures = script.measures.iter().map(|measure| &measure.value);
    let mut statements = script.statements.iter().chain(measures);
    if !statements.any(|statement| Summary::of(&statement.node, program).needs_roster) {
        return new_compiler(most_ops).scenario(script);
    }

    let is_a_join =
        |statement: &&Statement| matches!(statement.change, Some(CastChange::Join { .. }));
    let characters = script.statements.iter().filter(is_a_join).count();
    let unrolled = |most_ops| {
        let mut compiler = new_compiler(most_ops);
        if let Some(facts) = &mut compiler.facts {
            facts.make_room(MOST_FACTS_OF_SHEETS.min(2 * characters * program.slots));
        }
        compiler.scenario(script)
    };
    // A solver needs to see each sheet's registers.
    if purpose != Purpose::Sample {
        return unrolled(most_ops);
    }
    if characters <= MOST_TO_UNROLL
        && shortcuts.takes(Shortcut::Unrolling)
        && let Ok(Some(code)) = unrolled(most_ops.min(MOST_UNROLLED_OPS))
    {
        return Ok(Some(code));
    }
    let mut compiler = new_compiler(most_ops);
    compiler.use_seats();
    compiler.act_on_seats(SeatsAction::Clear, Operand::NOTHING, Operand::NOTHING);
    compiler.scenario(script)
}

/// What a scenario's statement is there for.
#[derive(Clone, Copy)]
enum Role<'a> {
    Step,
    Measure(&'a Measure),
}

fn find_last_loop(node: &Node, found: &mut Option<Span>) {
    match node {
        Node::Repeat(repeat) => *found = (!repeat.is_in_for).then_some(repeat.span),
        _ => node.children(&mut |child| find_last_loop(child, found)),
    }
}

fn too_long(program: &Program, script: &Script, purpose: Purpose, span: Span) -> Error {
    // Only the solver writes so large a cast out, character by character.
    let (message, help) = if purpose.is_marked() && script.roster.count() > MOST_TO_UNROLL {
        (
            "this scenario has too many characters to solve exactly",
            "estimate it with `harm sim`",
        )
    } else {
        (
            "this scenario is too long to sample or solve whole",
            "write what repeats as a `repeat`",
        )
    };
    Draft::limit(span, message, "rule_size", program.limits.rule_size)
        .help(help)
        .into_error(&script.sources)
}

impl<'a> Compiler<'a> {
    fn scenario(mut self, script: &'a Script) -> Result<Option<Code>, Error> {
        for statement in &script.statements {
            find_last_loop(&statement.node, &mut self.last_loop);
        }
        self.start_scenario();
        if self.purpose != Purpose::Cover {
            self.measures = &script.measures;
        }
        self.open_inquiry(script);

        let steps = script.statements.iter().map(|step| (step, Role::Step));
        let measures = script
            .measures
            .iter()
            .map(|measure| (&measure.value, Role::Measure(measure)));
        for (statement, role) in steps.chain(measures) {
            let joining = self.change_cast(statement);
            self.statement(statement, role);
            if let Some(who) = joining.filter(|_| script.has_resets) {
                self.keep_as_made(who);
            }
            if self.code.ops.len() > self.most_ops {
                return Ok(None);
            }
            if self.is_too_long() {
                return Err(too_long(self.program, script, self.purpose, statement.span));
            }
        }

        self.code.outputs.extend(self.stopped_at);
        Ok(Some(self.finish()))
    }

    /// Gives the character who joins, if one does.
    fn change_cast(&mut self, statement: &Statement) -> Option<CastId> {
        let (cast, change) = self.cast.as_mut().zip(statement.change.as_ref())?;
        let next = cast.roster.next_id();
        cast.apply(change);
        self.roster_tables.clear();
        matches!(change, CastChange::Join { .. }).then_some(next)
    }

    /// Whether the code will be thrown away, so that no more of it need be written.
    pub fn is_too_long(&self) -> bool {
        self.code.ops.len() > self.most_ops
            || self.size()
                > self
                    .program
                    .limits
                    .rule_size
                    .saturating_mul(RULES_IN_A_SCENARIO)
    }

    /// No round has been played, and no event has reported anything.
    fn start_scenario(&mut self) {
        let rounds = self.global(ROUNDS);
        self.assign(rounds, Operand::Const(0));
        for result in self.program.results.keys() {
            let latest = self.latest_result(result);
            self.assign(latest, Operand::Const(ABSENT));
        }

        let tally = self.code.add_variable();
        let stopped_at = self.code.add_variable();
        self.assign(stopped_at, Operand::Const(NOT_STOPPED));
        self.assign(tally, Operand::Const(0));
        self.stopped_at = Some(stopped_at);
        if let Purpose::Solve { .. } = self.purpose {
            self.tally = Some(tally);
        }
    }

    fn statement(&mut self, statement: &'a Statement, role: Role<'a>) {
        self.locals = self.temps(statement.locals);
        match role {
            Role::Measure(measure) if self.purpose != Purpose::Cover => self.measure(measure),
            _ => self.top_line(statement),
        }
        self.release(0);
    }

    fn measure(&mut self, measure: &'a Measure) {
        let statement = &measure.value;
        let is_open_ended = self.code.last_loop.is_some_and(|last| !last.has_count);
        match (self.tally, measure.rounds_given()) {
            (Some(tally), _) if statement.is_rounds() => return self.code.outputs.push(tally),
            (Some(tally), Some(condition)) if is_open_ended => {
                self.output_rounds_given(tally, condition, statement.span)
            }
            _ if measure.tells == Tells::Cause => self.output_cause(statement),
            _ => self.output(&statement.node),
        }
        self.end_line(statement.span);
    }

    /// Reading `rounds` itself would put a count with no bound into the state.
    fn output_rounds_given(&mut self, tally: Reg, condition: &'a Node, span: Span) {
        let output = self.in_own_register(Operand::Const(ABSENT));
        let mut end = Label::default();
        self.in_line(&[], span, |this| this.test(condition, false, &mut end));
        let rounds = self.math(
            BinOp::Max,
            Operand::Reg(tally),
            Operand::Const(DRIVERS_COUNT),
            span,
        );
        self.assign(output, rounds);
        self.place(end);
        self.code.outputs.push(output);
    }

    /// The greater of what the code so far has cost to write, and what it will cost to optimise.
    fn size(&self) -> usize {
        let ops = self.code.ops.len();
        let variables = self.code.image.len() - self.constants.len();
        let writing = ops + self.code.effort / EFFORT_FOR_AN_OP;
        let optimising = ops / OPS_IN_A_BLOCK * variables / VARIABLES_FOR_AN_OP;
        writing.max(optimising)
    }

    fn output(&mut self, node: &'a Node) {
        let value = self.value(node);
        let output = self.in_own_register(value);
        self.code.outputs.push(output);
    }

    fn finish(mut self) -> Code {
        // Jumps may land here even if nothing falls through.
        self.facts.get_or_insert_with(Facts::new);
        self.emit(Op::Halt);
        self.code.effort += self.code.ops.len();
        self.code.kept.regs.clone_from(&self.code.outputs);
        for (index, reg) in self.globals {
            self.code.globals.push(Binding { index, reg });
        }
        self.code
    }
}
