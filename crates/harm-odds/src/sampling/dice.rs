//! Where a trial's dice come from.
//!
//! To compare two scenarios by sampling, it helps if both meet the same luck: the method of common
//! random numbers. With one generator, a single extra roll in one would shift every later die. So for
//! a comparison, each roll of each line has a *stream* of its own.

use harm_dsl::ir::key;
use harm_engine::machine::{Code, Fault, Generator, Machine, Op, Pause};
use rustc_hash::FxHashMap;

use crate::{explore::Model, options::Streams};

/// The seed of trial 0 in each stream. The other trials' seeds follow it.
pub(super) struct Seeds {
    first: Vec<u64>,
    /// By op, the stream that it draws from. It is empty if there is only one.
    stream_of: Vec<usize>,
}

impl Seeds {
    pub fn new(model: &Model<'_>, seed: u64, streams: Streams) -> Self {
        // They are drawn, so that samples from neighbouring seeds share no trials.
        let first_of = |seed: u64| Generator::new(seed).below(u64::MAX);
        if streams == Streams::One {
            return Self {
                first: vec![first_of(seed)],
                stream_of: vec![],
            };
        }

        let mut first = vec![];
        let mut stream_of = vec![0; model.code.ops.len()];
        let mut by_name: FxHashMap<String, usize> = FxHashMap::default();
        // Code that is written apart for each character has many ops for one roll.
        let mut by_site = FxHashMap::default();
        for at in (0..stream_of.len()).filter(|at| model.code.ops[*at].is_chance()) {
            let site = model.code.sites[at];
            stream_of[at] = *by_site.entry((site.line, site.span)).or_insert_with(|| {
                *by_name
                    .entry(name_of_stream(model, at))
                    .or_insert_with_key(|name| {
                        first.push(first_of(seed ^ key(name) as u64));
                        first.len() - 1
                    })
            });
        }
        Self { first, stream_of }
    }

    /// With one stream, the seed from which a play has this trial's dice.
    pub fn of_play(&self, trial: u64) -> u64 {
        self.first[0].wrapping_add(trial)
    }

    pub fn dice(&self, trial: u64) -> Dice<'_> {
        if self.stream_of.is_empty() {
            return Dice::One(Generator::new(self.of_play(trial)));
        }
        Dice::Streams {
            seeds: self,
            trial,
            begun: vec![None; self.first.len()],
        }
    }
}

/// A ruleset's roll goes by its name, which other rulesets may share. The scenario's own goes by where
/// it is written.
fn name_of_stream(model: &Model<'_>, at: usize) -> String {
    let site = model.code.sites[at];
    let sources = &model.script.sources;
    let line = site.line.map_or(0, |line| sources.locate(line).line);
    match model.roll_name(at) {
        Some(name) => format!("{line} {name}"),
        None => format!(
            "{line} {} {}",
            sources.locate(site.span).column,
            sources.text(site.span)
        ),
    }
}

/// The dice of one trial.
pub(super) enum Dice<'a> {
    One(Generator),
    Streams {
        seeds: &'a Seeds,
        trial: u64,
        begun: Vec<Option<Generator>>,
    },
}

impl Dice<'_> {
    /// Runs the machine until it pauses for anything but dice. `fused` is `code` with some dice drawn together.
    #[inline]
    pub fn run(&mut self, machine: &mut Machine, code: &Code, fused: &Code) -> Pause {
        if let Self::One(generator) = self {
            return machine.run(fused, Some(generator));
        }
        loop {
            match machine.run(code, None) {
                Pause::Driver(op) if op.is_chance() => {
                    if let Err(fault) = self.answer(machine, code, op) {
                        return Pause::Fault(fault);
                    }
                }
                pause => return pause,
            }
        }
    }

    /// Gives the op at which the machine has stopped what it would have drawn for itself.
    pub fn answer(&mut self, machine: &mut Machine, code: &Code, op: Op) -> Result<(), Fault> {
        let answer = match op {
            Op::Roll { roll, .. } => return machine.roll(code, roll, self.generator(machine.at)),
            Op::Die { sides, .. } => self.generator(machine.at).below(sides.into()) as i64 + 1,
            Op::Uniform { count, .. } => {
                self.generator(machine.at).below(machine.get(count) as u64) as i64
            }
            _ => 0,
        };
        machine.resume(code, answer);
        Ok(())
    }

    fn generator(&mut self, at: usize) -> &mut Generator {
        match self {
            Self::One(generator) => generator,
            Self::Streams {
                seeds,
                trial,
                begun,
            } => {
                let stream = seeds.stream_of[at];
                begun[stream]
                    .get_or_insert_with(|| Generator::new(seeds.first[stream].wrapping_add(*trial)))
            }
        }
    }
}
