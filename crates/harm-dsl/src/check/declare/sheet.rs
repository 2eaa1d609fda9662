//! Stats, tracks, families and lists, and the slots that hold them.

use super::{
    super::{
        Checker, all,
        items::{Layout, prose},
    },
    Spec,
    specs::{FIELDS, argument},
};
use crate::{
    DrawnAs,
    error::{Checked, Draft},
    ir::{Bounds, Field, KEY, List, Name, PRESENT, Param, Type},
    ron::{Entry, Item, Shape},
    syntax::Word,
    text::suggest,
};

const SHEET: &[Layout] = &[
    (
        "Number",
        &["default", "min", "max", "members", "columns", "for_each"],
    ),
    (
        "Flag",
        &["default", "overflow", "members", "columns", "for_each"],
    ),
    ("Text", &["default", "members", "columns", "for_each"]),
    (
        "Duration",
        &["default", "min", "max", "members", "columns", "for_each"],
    ),
    (
        "OneOf",
        &[
            "options", "default", "overflow", "members", "columns", "for_each",
        ],
    ),
    (
        "SeveralOf",
        &["options", "default", "members", "columns", "for_each"],
    ),
    (
        "Track",
        &[
            "max", "min", "start", "counts", "marking", "overflow", "labels", "drawn_as",
            "members", "columns", "for_each",
        ],
    ),
    ("List", &["fields", "named_by"]),
    (
        "Slots",
        &[
            "slots",
            "levels",
            "fields",
            "when_full",
            "repeated",
            "on_moving_up",
            "past_the_top",
        ],
    ),
];

pub(in crate::check) struct ListDeclaration<'a> {
    pub item: &'a Item,
    /// Beside the list's `fields`. The name and level that it gets unasked have none.
    pub specs: Vec<Option<Spec<'a>>>,
    /// Beside the list's `levels`.
    pub slots: Vec<&'a Item>,
}

impl<'a> Checker<'a> {
    /// Declares the members of a family and any options listed in place, ahead of the field itself.
    pub(super) fn declare_field_options(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        let kind = self.layout(item, SHEET)?;
        if item.field("for_each").is_some() {
            self.one_field(item, &["members", "for_each"])?;
        }
        if item.field("columns").is_some() {
            self.need(item, "members", "{ \"head\": (size: 1) }")?;
        }
        if let Some(members) = item.field("members") {
            let set = self.new_set(&name, members)?;
            self.keep_table(set, &name, item, members);
            self.declared.field_sets.push((name.key.clone(), set));
        }
        if let Some(options) = argument(item, "options")
            .filter(|options| kind.ends_with("Of") && matches!(options.shape, Shape::List(_)))
        {
            let set = self.new_set(&name, options)?;
            self.declared.field_sets.push((name.key, set));
        }
        Ok(())
    }

    pub(super) fn declare_field(
        &mut self,
        name: Word,
        item: &'a Item,
        is_stat: bool,
    ) -> Checked<()> {
        if is_stat && ["Track", "List", "Slots"].iter().any(|kind| item.is(kind)) {
            return self.fail(
                Draft::new(
                    item.head(),
                    format!("`{}` belongs under `tracks`", name.text),
                )
                .help("move it there, or make it a `Number`"),
            );
        }
        if item.is("List") || item.is("Slots") {
            return self.declare_list(name, item);
        }
        let spec = self.spec(&name, item, SHEET)?;
        let names_members = item.field("members").is_some();
        let family = match item.field("for_each") {
            Some(set) => Some(self.word(set).and_then(|set| self.set_named(&set))?),
            None if names_members => Some(self.set_named(&name)?),
            None => None,
        };
        self.used.remove(&("names", name.key.clone()));
        let labels = item.field("labels").map_or(&[][..], Item::each);
        let labels = all(labels
            .iter()
            .map(|label| self.quoted(label).map(|label| label.text.clone())))?;
        let drawn_as = match self.keyword(item, "drawn_as", &["Boxes", "Clock", "Number"])? {
            Some("Clock") => DrawnAs::Clock,
            Some("Boxes") => DrawnAs::Boxes,
            None if item.is("Track") && item.field("max").is_some() => DrawnAs::Boxes,
            _ => DrawnAs::Plain,
        };
        let counts_down = self.keyword(item, "counts", &["Up", "Down"])? == Some("Down");
        let (at, first, len) = (
            self.program.fields.len(),
            self.program.slots,
            family.map_or(1, |set| self.program.sets[set].members.len()),
        );
        self.claim(&name, Name::Field(at))?;
        for (key, member) in family
            .filter(|_| names_members)
            .map(|set| self.program.sets[set].positions.to_vec())
            .unwrap_or_default()
        {
            let span = family.map_or(name.span, |set| {
                self.program.sets[set].members[member as usize].span
            });
            self.claim(
                &Word::new(&self.spelling(key), span),
                Name::Member(at, member as usize),
            )?;
        }
        let (about, ty) = (prose(item, "about"), spec.ty);
        let field = Field {
            name: name.text,
            about,
            is_stat,
            ty,
            first,
            len,
            family,
            names_members,
            counts_down,
            labels,
            drawn_as,
            min: None,
            max: None,
        };
        self.edit().fields.push(field);
        self.declared.fields.push(spec);
        self.take_slots(len, name.span).map(drop)
    }

    /// The first of `count` new slots.
    pub(super) fn take_slots(&mut self, count: usize, span: crate::ir::Span) -> Checked<usize> {
        self.edit().slots += count;
        if self.program.slots > self.limits.list_length {
            return self.fail(Draft::limit(
                span,
                "the sheet has too many places on it",
                "list_length",
                self.limits.list_length,
            ));
        }
        Ok(self.program.slots - count)
    }

    fn declare_list(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        let own = self.specs(item, "fields", FIELDS)?;
        let mut fields: Vec<(Param, Option<Spec>)> = own
            .iter()
            .map(|(name, spec)| (self.param(name, *spec), Some(*spec)))
            .collect();
        let built_in = |name: &str, ty| {
            (
                Param {
                    name: name.into(),
                    about: None,
                    ty,
                    default: None,
                    optional: false,
                    bounds: Bounds::default(),
                },
                None,
            )
        };
        let key = match item.field("named_by") {
            None => built_in("name", Type::Text),
            Some(key) => {
                let key = self.word(key)?;
                let Some(at) = own.iter().position(|(field, _)| field.key == key.key) else {
                    let help = suggest(&key.text, own.iter().map(|(field, _)| &field.text));
                    return self.fail(
                        Draft::new(
                            key.span,
                            format!("`{}` has no field called `{}`", name.text, key.text),
                        )
                        .help(help),
                    );
                };
                fields.remove(at)
            }
        };
        let (mut levels, mut slots) = (vec![], vec![]);
        if item.is("Slots") {
            let ty = item
                .field("levels")
                .map(|set| self.word(set).and_then(|set| self.set_named(&set)))
                .transpose()?
                .map_or(Type::Number, Type::Option);
            let example = self.need(item, "slots", "{ 1: 2, 2: 2, 3: 1 }")?;
            let mut rungs = all(self
                .entries(item, "slots")?
                .iter()
                .map(|rung| Ok((self.level(rung, ty)?, &rung.value))))?;
            if rungs.is_empty() {
                return self.fail(
                    Draft::new(example.head(), "this ladder has no levels")
                        .help("give each level its number of slots"),
                );
            }
            rungs.sort_by_key(|(level, _)| *level);
            (levels, slots) = rungs
                .into_iter()
                .map(|(level, room)| ((level, None), room))
                .unzip();
            fields.insert(0, built_in("level", ty));
        }
        fields.insert(0, key);
        let is_built_in = |key: &str| {
            fields
                .iter()
                .any(|(field, spec)| spec.is_none() && field.name == key)
        };
        if let Some((field, _)) = own.iter().find(|(field, _)| is_built_in(&field.key)) {
            return self.fail(
                Draft::new(
                    field.span,
                    format!("every entry here has a `{}` already", field.text),
                )
                .help("take this field out, or rename it"),
            );
        }
        let specs = fields.iter().map(|(_, spec)| *spec).collect();
        let column = |at: usize| if at == 0 { KEY } else { PRESENT + at };
        let fields: Vec<(Param, usize)> = fields
            .into_iter()
            .enumerate()
            .map(|(at, (field, _))| (field, column(at)))
            .collect();
        self.claim(&name, Name::List(self.program.lists.len()))?;
        self.edit().lists.push(List {
            name: name.text,
            about: prose(item, "about"),
            width: fields.len() + 1,
            fields,
            levels,
        });
        self.declared
            .lists
            .push(ListDeclaration { item, specs, slots });
        Ok(())
    }

    fn level(&mut self, rung: &Entry, ty: Type) -> Checked<i64> {
        let (level, help) = match ty {
            Type::Option(set) => (
                self.program.sets[set]
                    .position(rung.name())
                    .map(|at| at as i64),
                suggest(rung.name(), self.program.sets[set].names()),
            ),
            _ => (
                rung.name().parse::<i32>().ok().map(i64::from),
                "levels are numbers, unless `levels` names a table of them".into(),
            ),
        };
        level.ok_or_else(|| {
            self.problems.add(
                Draft::new(rung.key.span, format!("`{}` is not a level", rung.name())).help(help),
            )
        })
    }
}
