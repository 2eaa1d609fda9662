//! From the core to register code. Every call is written out and what is known is folded in, so
//! the code for a line is specialised to that line's arguments, settings and answers.

mod emit;
mod facts;
mod lines;
mod nodes;

use harm_dsl::{
    Error,
    ir::{ABSENT, Answers, Draft, ListRef, Node, Program, ROUNDS, Script, Span},
};
use rustc_hash::FxHashMap;

use super::{Code, ListId, Op, Reg, SheetAt, Shortcut, Shortcuts, Site};
use emit::Label;
use facts::{Facts, Operand};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Play that explains itself, and whose sheet is right at every stop.
    Explain,
    /// Play with no trace, of code that runs once.
    Once,
    /// Play with no trace, of code that is kept.
    Often,
    /// Only the measures matter.
    Sample,
    /// As `Sample`, with merges. The driver counts the rounds of each outermost loop that has no
    /// count; with `counted`, also of those that have a fixed one.
    Solve { counted: bool },
    /// As `Solve` with `counted` off, but what matters is the parts of the ruleset that are reached.
    Cover,
}

struct Compiler<'a> {
    program: &'a Program,
    purpose: Purpose,
    shortcuts: Shortcuts,
    code: Code,
    /// Past this many ops the code will be thrown away, so no more of it is written.
    most_ops: usize,
    /// `None` where no play can reach.
    facts: Option<Facts>,
    site: Site,
    constants: FxHashMap<i64, Reg>,
    globals: FxHashMap<usize, Reg>,
    /// By character.
    sheets: FxHashMap<usize, SheetAt>,
    scratch: FxHashMap<ListRef, ListId>,
    /// Each is set once in a line, and used again by the next line.
    temps: Vec<Reg>,
    temps_used: usize,
    locals: Vec<Reg>,
    results: Vec<Reg>,
    /// The head and the exit of each enclosing loop.
    loops: Vec<(u32, Label)>,
    /// Where a refusal goes, on a line that allows one.
    refusal: Option<Label>,
    /// The line's answers, each with the count of askings so far, and the locals that they see.
    answers: Vec<(&'a Answers, Reg)>,
    line_locals: Vec<Reg>,
    /// For `measure rounds` when solving: the count, or absent where the driver kept it.
    tally: Option<Reg>,
    /// The rounds after which the last loop's `until` stopped it, or -1. Only for a whole scenario.
    stopped_at: Option<Reg>,
    last_loop: Option<Span>,
}

/// Code for one node. Its value is the only output, and every sheet and global is kept.
pub fn compile_node(program: &Program, node: &Node, locals: usize, purpose: Purpose) -> Code {
    let mut compiler = Compiler::new(program, purpose, Shortcuts::ALL);
    compiler.locals = compiler.temps(locals);
    compiler.output(node);
    let mut code = compiler.finish();
    for sheet in &code.sheets {
        code.kept
            .0
            .extend(sheet.slots..sheet.slots + program.slots as Reg);
        code.kept
            .1
            .extend(sheet.lists..sheet.lists + program.lists.len() as ListId);
    }
    code.kept.0.extend(code.globals.iter().map(|(_, reg)| *reg));
    // Working out what is live takes a bit for each register at each jump, which vast code cannot afford.
    if purpose == Purpose::Often && code.ops.len().saturating_mul(code.image.len()) < 1 << 30 {
        code.optimise(true, Shortcuts::ALL, usize::MAX);
    }
    code
}

/// Code for a whole scenario, from empty sheets to its measures, not yet optimised. One more output follows
/// theirs: the rounds after which the last loop's `until` stopped it, or -1. That, and the measure
/// `rounds`, are absent where it is the driver that counted them. `None` if it takes more than `most_ops`.
pub fn compile_scenario(
    program: &Program,
    script: &Script,
    purpose: Purpose,
    shortcuts: Shortcuts,
    most_ops: usize,
) -> Result<Option<Code>, Error> {
    let mut compiler = Compiler {
        most_ops,
        ..Compiler::new(program, purpose, shortcuts)
    };
    script
        .statements
        .iter()
        .for_each(|statement| last_loop(&statement.node, &mut compiler.last_loop));
    for global in ROUNDS..=ROUNDS + program.results.len() {
        let reg = compiler.global(global);
        compiler.assign(
            reg,
            Operand::Const(if global == ROUNDS { 0 } else { ABSENT }),
        );
    }
    let (tally, stopped_at) = (compiler.fresh(0), compiler.fresh(0));
    compiler.assign(stopped_at, Operand::Const(-1));
    compiler.stopped_at = Some(stopped_at);
    compiler.assign(tally, Operand::Const(0));
    compiler.tally = matches!(purpose, Purpose::Solve { .. }).then_some(tally);
    let (most, mut size) = (program.limits.rule_size.saturating_mul(3), 0);
    for (statement, is_measure) in script
        .statements
        .iter()
        .map(|s| (s, false))
        .chain(script.measures.iter().map(|m| (&m.value, true)))
    {
        compiler.temps_used = 0;
        compiler.locals = compiler.temps(statement.locals);
        match (&statement.node, compiler.tally) {
            (_, Some(tally)) if is_measure && statement.is_rounds() => {
                compiler.code.outputs.push(tally)
            }
            (node, _) if is_measure && purpose != Purpose::Cover => compiler.output(node),
            (node, _) => compiler.step(node),
        }
        if compiler.code.ops.len() > most_ops {
            return Ok(None);
        }
        compiler.release(0);
        // Working out what is live takes a bit for each register at each jump.
        size = size
            .max(compiler.code.ops.len() + compiler.code.effort / 4)
            .max(
                compiler.code.ops.len() / 1024
                    * (compiler.code.image.len() - compiler.constants.len())
                    / 4,
            );
        if size > most {
            let draft = Draft::limit(
                statement.span,
                "this scenario is too long to sample or solve whole",
                "rule_size",
                program.limits.rule_size,
            );
            return Err(draft
                .help("write what repeats as a `repeat`")
                .into_error(&script.sources));
        }
    }
    compiler.code.outputs.push(stopped_at);
    Ok(Some(compiler.finish()))
}

fn last_loop(node: &Node, found: &mut Option<Span>) {
    match node {
        Node::Repeat(repeat) => *found = Some(repeat.span),
        _ => node.children(&mut |child| last_loop(child, found)),
    }
}

impl<'a> Compiler<'a> {
    fn new(program: &'a Program, purpose: Purpose, shortcuts: Shortcuts) -> Self {
        let limits = &program.limits;
        let (most_dice, event_steps) = (
            i64::try_from(limits.dice).unwrap_or(i64::MAX),
            i64::try_from(limits.event_steps).unwrap_or(i64::MAX),
        );
        Self {
            program,
            purpose,
            shortcuts,
            code: Code {
                most_dice,
                most_rows: limits.list_length,
                event_steps,
                ..Code::default()
            },
            facts: Some(if shortcuts.takes(Shortcut::Folding) {
                Facts::new()
            } else {
                Facts::never_learning()
            }),
            most_ops: usize::MAX,
            site: Site::default(),
            constants: FxHashMap::default(),
            globals: FxHashMap::default(),
            sheets: FxHashMap::default(),
            scratch: FxHashMap::default(),
            temps: vec![],
            temps_used: 0,
            locals: vec![],
            results: vec![],
            loops: vec![],
            refusal: None,
            answers: vec![],
            line_locals: vec![],
            tally: None,
            stopped_at: None,
            last_loop: None,
        }
    }

    fn output(&mut self, node: &'a Node) {
        let (value, output) = (self.value(node), self.fresh(0));
        self.assign(output, value);
        self.code.outputs.push(output);
    }

    fn finish(mut self) -> Code {
        // Jumps may land here even if nothing falls through.
        self.facts.get_or_insert_with(Facts::new);
        self.emit(Op::Halt);
        self.code.effort += self.code.ops.len();
        self.code.kept.0.clone_from(&self.code.outputs);
        self.code.globals = self.globals.into_iter().collect();
        self.code
    }
}
