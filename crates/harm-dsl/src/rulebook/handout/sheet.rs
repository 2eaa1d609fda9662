//! The blank sheet: its stats and tracks.

use super::{
    Teller,
    page::{Blank, Block, Prose, Section, Table},
    sections::title,
};
use crate::{
    declare::{self, Columns, Counts, Described, Entry, OnSheet},
    model::{self, Argument, Definition, DrawnAs, Expr, ExprKind, Field, Floor, Name, SetId, Type},
    rulebook::{
        self, about,
        expr::Reach,
        markdown::{sentences, spoken, term, text},
        tables::Grid,
    },
    text::fold,
};

/// A longer track is written as a number.
const MOST_BOXES: i64 = 20;
const MOST_SEGMENTS: i64 = 12;
const NUMBERS_TO_A_ROW: usize = 3;
const MOST_OPTIONS_TO_TICK: usize = 8;

impl Teller<'_> {
    pub(super) fn on_sheet(&mut self, entry: &Entry<Described<OnSheet>>) -> Option<Section> {
        let model = self.book.model;
        match (&entry.value.value, model.name(&fold(entry.name()))?) {
            (OnSheet::Field(declared), Name::Field(id)) => {
                Some(self.field(entry, declared, &model.fields[id]))
            }
            (OnSheet::List(declared), Name::List(id)) => {
                Some(self.list(entry, declared, &model.lists[id]))
            }
            _ => None,
        }
    }

    fn field(
        &mut self,
        entry: &Entry<Described<OnSheet>>,
        declared: &declare::Field,
        field: &Field,
    ) -> Section {
        let mut section = Section {
            title: title(entry.name()),
            lead: Prose::default(),
            blocks: vec![],
        };
        let members = 0..self.book.model.size_of(field);
        let is_drawn = members
            .clone()
            .all(|member| self.drawing(field, member).is_some());
        match field.family {
            None => section.lead = self.blank(field, 0),
            Some(set) => self.family(&mut section, declared, field, set),
        }

        let has_own_range = declared.spec.max.is_some() || field.declares_min;
        let range = self.book.range(&declared.spec, Floor::Zero);
        let range = range.filter(|_| has_own_range && !is_drawn);
        section.add_aside(&sentences([
            about(&entry.value),
            range
                .map(|words| format!("It can be {words}."))
                .unwrap_or_default(),
            self.start(declared, field),
            self.book.marking(declared),
            if is_drawn || field.declares_min {
                String::new()
            } else {
                rulebook::sheet::labels(declared)
            },
        ]));
        section
    }

    /// Nothing is said of what starts blank.
    fn start(&self, declared: &declare::Field, field: &Field) -> String {
        if field
            .start
            .as_ref()
            .is_some_and(|start| start.known == Some(0))
            && matches!(field.ty, Type::Number | Type::Flag)
        {
            return String::new();
        }
        match &declared.spec.default {
            None if declared.counts() == Counts::Down => "It starts full.".into(),
            None if matches!(field.ty, Type::Option(_)) => {
                format!("It starts at {}.", self.book.start(&declared.spec))
            }
            None => String::new(),
            Some(start) if field.ty == Type::Flag => {
                match field.start.as_ref().and_then(|own| own.known) {
                    Some(_) => "It starts ticked.".into(),
                    None => format!(
                        "It starts ticked if {}.",
                        self.book.formula(start, Reach::Clause)
                    ),
                }
            }
            Some(_) if field.section == model::Section::Stats => {
                format!("By default, {}.", self.book.start(&declared.spec))
            }
            Some(_) => format!("It starts at {}.", self.book.start(&declared.spec)),
        }
    }

    fn family(&self, section: &mut Section, declared: &declare::Field, field: &Field, set: SetId) {
        let members = &self.book.model.sets[set].members;
        let columns = declared.family.columns.as_deref().map(Columns::Named);
        let rows = declared.family.members.as_ref();
        let rows = rows.map(|own| own.filled()).unwrap_or_default();
        let has_details = columns.is_some() || rows.iter().any(|row| row.value.about().is_some());

        // Those who share a row write in each box which of them it is.
        let shared_row = field.share().and_then(|share| share.total.known);
        if let Some(length @ 1..=MOST_BOXES) = shared_row {
            section.lead = Blank::Boxes(labels(field, length)).into();
        }

        if has_details {
            let grid = Grid::of_names("", rows, columns);
            let mut heads = grid.heads();
            heads.insert(1, String::new());
            let rows = self.book.rows(&grid).into_iter().enumerate();
            let rows = rows.map(|(member, cells)| {
                let mut cells: Vec<Prose> = cells.iter().map(|cell| Prose::read(cell)).collect();
                cells.insert(1, self.blank(field, member));
                cells
            });
            section
                .blocks
                .push(Block::Table(Table::new(&heads, rows.collect())));
            section.add_aside(&sentences(grid.notes()));
        } else if field.ty == Type::Flag {
            let names = members
                .iter()
                .map(|own| Prose::read_plain(&spoken(&own.name)));
            section.lead = Blank::Boxes(names.collect()).into();
        } else {
            let cells = members.iter().enumerate().map(|(position, member)| {
                [
                    Prose::read(&term(&member.name)),
                    self.blank(field, position),
                ]
            });
            section
                .blocks
                .push(Block::Table(side_by_side(cells.collect())));
        }
    }

    fn blank(&self, field: &Field, member: usize) -> Prose {
        if let Some(drawing) = self.drawing(field, member) {
            return drawing.into();
        }
        match field.ty {
            Type::Flag => Blank::Boxes(vec![String::new()]).into(),
            Type::Option(set) | Type::Several(set)
                if self.book.model.sets[set].members.len() <= MOST_OPTIONS_TO_TICK =>
            {
                let names = self.book.model.sets[set].names();
                Blank::Boxes(names.map(|name| Prose::read_plain(&spoken(name))).collect()).into()
            }
            // Each player works out their own maximum.
            Type::Number
                if field.share().is_none()
                    && field
                        .range
                        .max
                        .as_ref()
                        .is_some_and(|max| max.known.is_none()) =>
            {
                let of = Prose::read("of").and(Blank::Short.into());
                Prose::from(Blank::Short).and(of)
            }
            Type::Number => Blank::Short.into(),
            _ => Blank::Long.into(),
        }
    }

    /// Boxes or a clock, if every character has the same few.
    fn drawing(&self, field: &Field, member: usize) -> Option<Blank> {
        let starts_from_zero = !field.declares_min || field.range.bounds().min == Some(0);
        let max = self.known_for(field.range.max.as_ref()?, field, member)?;
        match (field.drawn_as, max) {
            _ if !starts_from_zero || field.ty != Type::Number => None,
            (DrawnAs::Clock, 2..=MOST_SEGMENTS) => Some(Blank::Clock(labels(field, max))),
            (DrawnAs::Clock | DrawnAs::Boxes, 1..=MOST_BOXES) => {
                Some(Blank::Boxes(labels(field, max)))
            }
            _ => None,
        }
    }

    /// A number that is known before play, or that is in one of the member's own columns.
    fn known_for(&self, expr: &Expr, field: &Field, member: usize) -> Option<i64> {
        if let ExprKind::Defined(_, Definition::Column(set, column), arguments) = &expr.kind
            && let [Argument::Given(row)] = &arguments[..]
            && matches!(row.kind, ExprKind::Local(local) if Some(local) == field.this)
        {
            return self.book.model.tables[*set].columns[*column]
                .cells
                .get(member)?
                .known;
        }
        expr.known
    }
}

fn labels(field: &Field, count: i64) -> Vec<String> {
    let own = field
        .labels
        .iter()
        .map(|label| Prose::read_plain(&text(label)));
    let all = own.chain(std::iter::repeat(String::new()));
    all.take(count as usize).collect()
}

/// Members with their blanks: several to a row, if each needs room only for a number.
fn side_by_side(members: Vec<[Prose; 2]>) -> Table {
    let short = Prose::from(Blank::Short);
    let are_short = members.iter().all(|[_, blank]| *blank == short);
    let to_a_row = if are_short { NUMBERS_TO_A_ROW } else { 1 };
    let rows = members.chunks(to_a_row).map(|members| {
        let mut row = members.concat();
        row.resize(2 * to_a_row, Prose::default());
        row
    });
    Table::new(&vec![""; 2 * to_a_row], rows.collect())
}
