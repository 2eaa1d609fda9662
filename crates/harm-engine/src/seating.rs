//! Brings a game's sheets into the machine, and finds them there again.
//!
//! Code that knows whose sheets it needs has registers for them, which are filled before it starts.
//! Other code pauses for each sheet as it comes to it, and to ask who is in the game.

use harm_dsl::ir::{NOBODY, Node, Place, Program, Summary, Whose};

use crate::{
    character::{CharacterId, Holder, InMachine},
    machine::{Code, Generator, InHand, Machine, Op, Pause, SheetAt},
    state::Sheets,
};

/// Whom some code is run for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    /// A line's code numbers the characters as the game does.
    Line,
    /// The code knows this one as number 0, or finds them in the input [`SUBJECT`].
    Character(CharacterId),
    Table,
}

/// The input that holds the subject, in seated code.
const SUBJECT: usize = usize::MAX;

impl Subject {
    pub fn of(holder: Holder) -> Self {
        match holder {
            Holder::Character(who) | Holder::AsMade(who) => Self::Character(who),
            Holder::Table => Self::Table,
        }
    }

    /// The character that the code knows by this number.
    #[inline]
    fn numbered(self, number: usize) -> Holder {
        match self {
            Self::Character(who) => Holder::Character(who),
            Self::Line | Self::Table => Holder::Character(CharacterId(number)),
        }
    }

    /// Whose sheet is in hand at the op that the machine stands at, if anyone's.
    pub fn in_hand(self, code: &Code, machine: &Machine) -> Option<Holder> {
        match code.sites[machine.at].who {
            InHand::Unsaid => None,
            InHand::Numbered(number) => Some(self.numbered(number as usize)),
            InHand::In(reg) => Some(Holder::seated_as(machine.get(reg))),
            InHand::Table => Some(Holder::Table),
        }
    }

    /// Each sheet that the machine has.
    #[inline]
    pub fn sheets_in<'m>(
        self,
        program: &'m Program,
        code: &'m Code,
        machine: &'m Machine,
    ) -> impl Iterator<Item = (Holder, InMachine<'m>)> {
        let in_registers = self
            .places(code)
            .map(|(holder, place)| (holder, InMachine::in_registers(program, place, machine)));
        let seated = code.seating.iter().flat_map(move |seating| {
            let seats = machine.seats.characters().iter().enumerate();
            seats.map(move |(seat, who)| {
                (
                    Holder::seated_as(*who),
                    InMachine::in_seat(program, seating, seat, machine),
                )
            })
        });
        in_registers.chain(seated)
    }

    #[inline]
    fn places(self, code: &Code) -> impl Iterator<Item = (Holder, SheetAt)> {
        let characters = code
            .sheets
            .iter()
            .map(move |place| (self.numbered(place.who), *place));
        characters.chain(code.table.map(|place| (Holder::Table, place)))
    }

    /// Readies the machine with the sheets and the inputs that the code starts from.
    #[inline]
    pub fn load(
        self,
        program: &Program,
        code: &Code,
        machine: &mut Machine,
        sheets: Sheets<'_>,
        inputs: &[i64],
    ) {
        for (holder, place) in self.places(code) {
            sheets.get(holder).load(program, place, machine);
        }
        if let Some(seating) = &code.seating {
            machine.clear_seats(seating);
        }
        for input in &code.inputs {
            let value = match (input.index, self) {
                (SUBJECT, Self::Character(who)) => who.in_cast().raw(),
                (SUBJECT, _) => NOBODY,
                (index, _) => inputs[index],
            };
            machine.set(input.reg, value);
        }
    }
}

/// `node`, for whoever is the subject when it is run.
pub(crate) fn for_subject(program: &Program, whose: Whose, node: Node) -> Node {
    let node = Box::new(node);
    match whose {
        Whose::Table => Node::AtTable(node),
        Whose::Character if Summary::of(&node, program).needs_roster => {
            Node::On(Box::new(Place::Input(SUBJECT).read()), node)
        }
        Whose::Character => Node::As(0, node),
    }
}

/// Runs the machine until it pauses for anything but the game's characters.
#[inline]
pub(crate) fn run_among(
    program: &Program,
    code: &Code,
    machine: &mut Machine,
    sheets: Sheets<'_>,
    mut dice: Option<&mut Generator>,
) -> Pause {
    loop {
        match (machine.run(code, dice.as_deref_mut()), &code.seating) {
            (Pause::Driver(Op::Seat { who, .. }), Some(seating)) => {
                let who = machine.get(who);
                let sheet = sheets.get(Holder::seated_as(who));
                machine.add_seat(
                    seating,
                    who,
                    &sheet.cells[..program.slots],
                    sheet.lists(program),
                );
            }
            (Pause::Driver(Op::Roster { query, of, .. }), _) => {
                let roster = &sheets.state.cast.roster;
                machine.resume(
                    code,
                    roster.answer(code.queries[query as usize], machine.get(of)),
                );
            }
            (pause, _) => return pause,
        }
    }
}
