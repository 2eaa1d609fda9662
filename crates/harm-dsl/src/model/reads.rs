//! Which parts of the sheet an expression reads.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{
    ActionId, ColumnId, Expr, ExprKind, FieldId, ListId, Model, Piece, SetId, SettingId, Sheet,
    Things, ThingsKind, TimeExpr, Type, ValueId, WindowId, collections::Company, live_branches,
    types::Whose,
};

/// Something that is resolved once, and that other places then use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Definition {
    Setting(SettingId),
    /// Takes a row, and gives that row's cell.
    Column(SetId, ColumnId),
    /// Takes a number, and gives the row of a table with ranges that holds it. A table with ranges
    /// for each of some options then takes the option too.
    Row(SetId),
    Value(ValueId),
    /// The ends and the starting value of a field. Each takes a member.
    Min(FieldId),
    Max(FieldId),
    Start(FieldId),
    /// Takes a member, and gives whether the character has it.
    Presence(FieldId),
    Marking(FieldId),
    Entries(ListId),
    Action(ActionId),
    /// A window's `after`, which decides what its timers count.
    Length(WindowId),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reads {
    pub fields: BTreeSet<FieldId>,
    pub lists: BTreeSet<ListId>,
    pub timers: BTreeSet<WindowId>,
    /// Whether it reads the sheet in hand, or asks whose that is.
    pub needs_self: bool,
}

impl Reads {
    pub fn len(&self) -> usize {
        self.fields.len() + self.lists.len() + self.timers.len()
    }

    pub fn add_all(&mut self, other: &Reads) {
        self.fields.extend(&other.fields);
        self.lists.extend(&other.lists);
        self.timers.extend(&other.timers);
        self.needs_self |= other.needs_self;
    }
}

impl Model {
    /// What these expressions read, themselves or through the definitions that they use. An arm of
    /// an `if` that the settings rule out reads nothing.
    pub fn reads_of<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Reads {
        let mut search = Search {
            model: self,
            reads: Reads::default(),
            used: FxHashSet::default(),
        };
        for expr in exprs {
            search.visit(Piece::Expr(expr));
        }
        let needs_self = search.reads.needs_self;
        for definition in &search.used {
            if let Some(theirs) = self.reads.get(definition) {
                search.reads.add_all(theirs);
            }
        }
        // A definition's own sheet may be another character's.
        Reads {
            needs_self,
            ..search.reads
        }
    }

    /// Whether a definition gives a different answer for each character.
    pub fn needs_self(&self, definition: Definition) -> bool {
        self.reads
            .get(&definition)
            .is_some_and(|reads| reads.needs_self)
    }

    /// A value is shown with the shared things if it reads some, and nothing of its own character's.
    pub fn whose_value(&self, value: ValueId) -> Whose {
        let Some(reads) = self.reads.get(&Definition::Value(value)) else {
            return Whose::Character;
        };
        let fields = reads.fields.iter().map(|field| self.fields[*field].whose);
        let lists = reads.lists.iter().map(|list| self.lists[*list].whose);
        let reads_shared = fields.chain(lists).any(|whose| whose == Whose::Table);
        Whose::shared_if(reads_shared && !reads.needs_self)
    }

    /// Whether this expression itself reads the sheet in hand, and not just what is shared.
    fn reads_own_sheet(&self, expr: &Expr) -> bool {
        let whose = match &expr.kind {
            _ if expr.sheet() != Some(Sheet::InHand) => return false,
            ExprKind::Defined(_, definition, _) => return self.needs_self(*definition),
            ExprKind::Field(_, track) | ExprKind::Squeezed(track) => self.fields[track.field].whose,
            ExprKind::WholeFamily(_, field, _) | ExprKind::RandomMember(_, field) => {
                self.fields[*field].whose
            }
            ExprKind::Share(share) => self.fields[share.field].whose,
            ExprKind::Entry(_, list, _) | ExprKind::HasEntry(_, list, _) => self.lists[*list].whose,
            ExprKind::Cell(entry, _) if let Type::Entry(list, _) = entry.ty => {
                self.lists[list].whose
            }
            ExprKind::Time(time)
                if let TimeExpr::Left(timer) | TimeExpr::IsRunning(timer) = &**time =>
            {
                self.windows[timer.window].whose
            }
            _ => Whose::Character,
        };
        whose == Whose::Character
    }
}

struct Search<'m> {
    model: &'m Model,
    reads: Reads,
    used: FxHashSet<Definition>,
}

impl Search<'_> {
    fn visit(&mut self, piece: Piece<'_>) {
        match piece {
            Piece::Expr(expr) if expr.known.is_some() => return,
            Piece::Expr(expr) => match &expr.kind {
                ExprKind::If(branches, otherwise) => {
                    let (live, otherwise) = live_branches(branches, otherwise);
                    for branch in live {
                        self.visit(Piece::Expr(&branch.condition));
                        self.visit(Piece::Expr(&branch.then));
                    }
                    return self.visit(Piece::Expr(otherwise));
                }
                _ => self.note(expr),
            },
            Piece::Things(things) => self.note_things(things),
            Piece::Step(_) => {}
        }
        piece.children(&mut |child| self.visit(child));
    }

    fn note_things(&mut self, things: &Things) {
        match things.kind {
            ThingsKind::Entries(sheet, list) => {
                self.reads.lists.insert(list);
                let is_personal = self.model.lists[list].whose == Whose::Character;
                self.reads.needs_self |= sheet == Sheet::InHand && is_personal;
            }
            ThingsKind::Family {
                field,
                as_on: Some(sheet),
                ..
            } => {
                let presence = Definition::Presence(field);
                self.used.insert(presence);
                self.reads.needs_self |= sheet == Sheet::InHand && self.model.needs_self(presence);
            }
            ThingsKind::Characters(company) => {
                self.reads.needs_self |= matches!(
                    company,
                    Company::AlliesOf(Sheet::InHand) | Company::EnemiesOf(Sheet::InHand)
                );
            }
            _ => {}
        }
    }

    fn note(&mut self, expr: &Expr) {
        self.reads.needs_self |= self.model.reads_own_sheet(expr);
        match &expr.kind {
            ExprKind::Field(_, place) => {
                self.reads.fields.insert(place.field);
            }
            ExprKind::Share(share) => {
                self.reads.fields.insert(share.field);
            }
            ExprKind::WholeFamily(_, field, _) => {
                self.reads.fields.insert(*field);
            }
            ExprKind::Entry(_, list, _) | ExprKind::HasEntry(_, list, _) => {
                self.reads.lists.insert(*list);
            }
            ExprKind::Cell(entry, _) => {
                if let Type::Entry(list, _) = entry.ty {
                    self.reads.lists.insert(list);
                }
            }
            ExprKind::Time(time) => {
                if let TimeExpr::Left(timer) | TimeExpr::IsRunning(timer) = &**time {
                    self.reads.timers.insert(timer.window);
                }
            }
            ExprKind::Defined(_, definition, _) => {
                self.used.insert(*definition);
            }
            _ => {}
        }
    }
}
