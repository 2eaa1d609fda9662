//! Lists, and ladders of slots.

use crate::{
    declare::{self, Described, Entry, Formula, OnSheet},
    error::{Checked, Draft, all},
    model::{Bounds, List, Meaning, Name, Param, Role, Type, Whose},
    resolve::ruleset::{
        RulesetResolver,
        written::{self, Spec},
    },
    source::Span,
    syntax::Word,
    text::advise,
};

/// A field of an entry.
struct Cell<'d> {
    param: Param,
    /// `None` for one that every entry gets unasked.
    spec: Option<Spec<'d>>,
}

impl Cell<'_> {
    fn built_in(name: &str, ty: Type, span: Span) -> Self {
        let param = Param {
            name: name.into(),
            key: name.into(),
            about: None,
            ty,
            default: None,
            optional: false,
            part_of: None,
            bounds: Bounds::default(),
            span,
        };
        Self { param, spec: None }
    }
}

/// One level of a ladder.
struct Rung<'d> {
    level: i64,
    room: &'d Formula,
}

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn name_list(
        &mut self,
        name: Word,
        described: &Described<OnSheet>,
        declared: &'d declare::List,
        whose: Whose,
    ) -> Checked<()> {
        let head = described.head;
        let mut own = all(declared.fields.iter().map(|entry| {
            let name = self.new_name(&entry.key)?;
            let spec = self.spec(&name, &entry.value.value.0, entry.value.head)?;
            Ok(Cell {
                param: self.param(name, spec, &entry.value),
                spec: Some(spec),
            })
        }))?;

        let mut cells = vec![match &declared.named_by {
            Some(key) => own.remove(self.position_of_key(&name, &key.word(), &own)?),
            None => Cell::built_in("name", Type::Text, head),
        }];
        let mut rungs = vec![];
        if let Some(ladder) = &declared.ladder {
            let ty = match &ladder.levels {
                Some(table) => Type::Option(self.set_named(&table.word())?),
                None => Type::Number,
            };
            rungs = self.rungs(ladder, ty)?;
            cells.push(Cell::built_in("level", ty, head));
        }
        self.check_none_is_built_in(&own, &cells)?;
        cells.extend(own);

        self.claim(&name, Name::List(self.model().lists.next_key()))?;
        self.scope.written.lists.push(written::List {
            cells: cells.iter().map(|cell| cell.spec).collect(),
            ladder: declared.ladder.as_ref(),
            rooms: rungs.iter().map(|rung| rung.room).collect(),
        });
        self.edit().lists.push(List {
            name,
            about: described.about(),
            head,
            whose,
            cells: cells.into_iter().map(|cell| cell.param).collect(),
            levels: rungs.iter().map(|rung| rung.level).collect(),
            body: None,
        });
        Ok(())
    }

    /// Where the field that `named_by` names is.
    fn position_of_key(&mut self, list: &Word, key: &Word, cells: &[Cell<'d>]) -> Checked<usize> {
        if let Some(position) = cells.iter().position(|cell| cell.param.key == key.key) {
            self.mention(
                key.span,
                Meaning::Parameter(cells[position].param.span),
                Role::Refers,
            );
            return Ok(position);
        }
        let help = advise(&key.text, cells.iter().map(|cell| &cell.param.name));
        let message = format!("`{}` has no field called `{}`", list.text, key.text);
        self.fail(Draft::new(key.span, message).help(help))
    }

    fn check_none_is_built_in(&mut self, own: &[Cell<'d>], first: &[Cell<'d>]) -> Checked<()> {
        let is_taken = |own: &&Cell<'d>| first.iter().any(|cell| cell.param.key == own.param.key);
        let Some(Cell { param, .. }) = own.iter().find(is_taken) else {
            return Ok(());
        };
        let message = format!("every entry here has a `{}` already", param.name);
        self.fail(Draft::new(param.span, message).help("take this field out, or rename it"))
    }

    /// A ladder's levels, from the bottom up.
    fn rungs(&mut self, ladder: &'d declare::Ladder, ty: Type) -> Checked<Vec<Rung<'d>>> {
        let mut rungs = all(ladder.slots.iter().map(|entry| self.rung(entry, ty)))?;
        if rungs.is_empty() {
            let draft = Draft::new(ladder.slots.head, "this ladder has no levels");
            return self.fail(draft.help("give each level its number of slots"));
        }
        rungs.sort_by_key(|rung| rung.level);
        Ok(rungs)
    }

    fn rung(&mut self, entry: &'d Entry<Formula>, ty: Type) -> Checked<Rung<'d>> {
        let name = entry.name();
        let set = ty.options().map(|set| &self.model().sets[set]);
        let level = match set {
            Some(set) => set.position(name).map(|position| position as i64),
            None => name.parse::<i32>().ok().map(i64::from),
        };
        if let Some(level) = level {
            let room = &entry.value;
            return Ok(Rung { level, room });
        }

        let help = match set {
            Some(set) => advise(name, set.names()),
            None => "levels are numbers, unless `levels` names a table of them".into(),
        };
        self.fail(Draft::new(entry.key.span, format!("`{name}` is not a level")).help(help))
    }
}
