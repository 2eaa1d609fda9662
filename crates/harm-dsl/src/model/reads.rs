//! Which parts of the sheet an expression reads.

use std::collections::BTreeSet;

use super::{
    ActionId, ColumnId, Expr, ExprKind, FieldId, ListId, Model, Piece, SetId, SettingId, Things,
    ThingsKind, TimeExpr, ValueId, WindowId, live_branches,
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
}

impl Reads {
    pub fn len(&self) -> usize {
        self.fields.len() + self.lists.len() + self.timers.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn add_all(&mut self, other: &Reads) {
        self.fields.extend(&other.fields);
        self.lists.extend(&other.lists);
        self.timers.extend(&other.timers);
    }
}

impl Model {
    /// What these expressions read, themselves or through the definitions that they use. An arm of
    /// an `if` that the settings rule out reads nothing.
    pub fn reads_of<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Reads {
        let mut search = Search::default();
        for expr in exprs {
            search.visit(Piece::Expr(expr));
        }
        for definition in &search.used {
            if let Some(theirs) = self.reads.get(definition) {
                search.reads.add_all(theirs);
            }
        }
        search.reads
    }
}

#[derive(Default)]
struct Search {
    reads: Reads,
    used: rustc_hash::FxHashSet<Definition>,
}

impl Search {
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
            Piece::Things(Things {
                kind: ThingsKind::Entries(_, list),
                ..
            }) => {
                self.reads.lists.insert(*list);
            }
            Piece::Things(Things {
                kind:
                    ThingsKind::Family {
                        field,
                        as_on: Some(_),
                        ..
                    },
                ..
            }) => {
                self.used.insert(Definition::Presence(*field));
            }
            Piece::Things(_) | Piece::Step(_) => {}
        }
        piece.children(&mut |child| self.visit(child));
    }

    fn note(&mut self, expr: &Expr) {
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
                if let super::Type::Entry(list, _) = entry.ty {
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
