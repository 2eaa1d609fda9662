//! The symbols of a study while it is being made, and the places where each is written.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Occurrence, Sort, Study, Symbol, facts};
use crate::{
    model::{Index, Local, Meaning, Model, Name, SetId},
    source::{Sources, Span},
    syntax::Word,
    text::{fold, is_word},
};

/// A position among the symbols.
pub(super) type SymbolId = usize;

pub(super) struct Symbols<'a> {
    pub sources: &'a Sources,
    all: Vec<Symbol>,
    /// By a place where each is declared or used, and its folded name. A name that the language
    /// gives is kept under the place that gives it, though it is not written there.
    by_place: FxHashMap<(Span, String), SymbolId>,
    by_name: FxHashMap<String, Vec<SymbolId>>,
    places: Vec<Place>,
    known_places: FxHashSet<(Span, SymbolId)>,
    /// The first symbol that is written at each place.
    written: FxHashMap<Span, SymbolId>,
}

struct Place {
    span: Span,
    symbol: SymbolId,
    is_declaration: bool,
}

impl Sort {
    /// Whether the language tells these apart only by their names, wherever they are declared. So it
    /// is with options: one of the same name in another set can stand for it.
    fn goes_by_name(self) -> bool {
        use Sort::{Character, Choice, Measure, Move, Option, Result, Roll, Side, Unit};
        matches!(
            self,
            Option | Roll | Choice | Move | Result | Unit | Character | Side | Measure
        )
    }

    pub(super) fn is_global(self) -> bool {
        !matches!(
            self,
            Self::BuiltIn
                | Self::Local
                | Self::Parameter
                | Self::Column
                | Self::Field
                | Self::Rule
                | Self::Armour
        )
    }
}

impl<'a> Symbols<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            all: vec![],
            by_place: FxHashMap::default(),
            by_name: FxHashMap::default(),
            places: vec![],
            known_places: FxHashSet::default(),
            written: FxHashMap::default(),
        }
    }

    pub fn get(&self, symbol: SymbolId) -> &Symbol {
        &self.all[symbol]
    }

    pub fn written_at(&self, span: Span) -> Option<SymbolId> {
        self.written.get(&span).copied()
    }

    pub fn named(&self, key: &str) -> impl Iterator<Item = SymbolId> {
        self.by_name.get(key).into_iter().flatten().copied()
    }

    pub fn named_as(&self, key: &str, sort: Sort) -> Option<SymbolId> {
        self.named(key)
            .find(|symbol| self.all[*symbol].sort == sort)
    }

    /// Adds a symbol, unless this only declares one again. `span` holds its name, or is what gives it.
    pub fn declare(&mut self, span: Span, symbol: Symbol) -> SymbolId {
        let key = fold(&symbol.name);
        let known = match symbol.sort.goes_by_name() {
            true => self.named_as(&key, symbol.sort),
            false => self.by_place.get(&(span, key.clone())).copied(),
        };
        let id = known.unwrap_or_else(|| {
            self.by_name
                .entry(key.clone())
                .or_default()
                .push(self.all.len());
            self.all.push(symbol);
            self.all.len() - 1
        });
        self.by_place.entry((span, key)).or_insert(id);
        self.add_place(span, id, true);
        id
    }

    /// Notes a use of something that is declared nowhere.
    pub fn use_built_in(&mut self, span: Span, built_in: Symbol) {
        let symbol = self.declare(Span::default(), built_in);
        self.note_use(span, symbol);
    }

    /// Notes that a symbol is named at `span`, unless that is not how it is spelt there.
    pub fn note_use(&mut self, span: Span, symbol: SymbolId) {
        self.add_place(span, symbol, false);
    }

    fn add_place(&mut self, span: Span, symbol: SymbolId, is_declaration: bool) {
        let span = self.without_quotes(span);
        let key = fold(&self.all[symbol].name);
        if fold(self.sources.text(span)) == key && self.known_places.insert((span, symbol)) {
            self.written.entry(span).or_insert(symbol);
            self.by_place.entry((span, key)).or_insert(symbol);
            self.places.push(Place {
                span,
                symbol,
                is_declaration,
            });
        }
    }

    pub fn without_quotes(&self, span: Span) -> Span {
        let text = self.sources.text(span);
        let start = text.len() - text.trim_start_matches(|c| !is_word(c)).len();
        span.part(
            start,
            text.trim_end_matches(|c| !is_word(c)).len().max(start),
        )
    }

    /// Joins a word that the model does not mention to whatever goes by its name, and gives the first such thing.
    pub fn join_by_name(&mut self, span: Span) -> Option<SymbolId> {
        let text = self.sources.text(span);
        let goes_by_name = |symbol: &SymbolId| self.all[*symbol].sort.goes_by_name();
        let symbols: Vec<SymbolId> = self.named(&fold(text)).filter(goes_by_name).collect();
        for symbol in &symbols {
            self.note_use(span, *symbol);
        }
        symbols
            .first()
            .copied()
            .or_else(|| self.join_less_an_ending(span))
    }

    /// `scenes` is of the unit `scene`, and `goblin2` of the `characters` line `goblin`.
    fn join_less_an_ending(&mut self, span: Span) -> Option<SymbolId> {
        let text = self.sources.text(span);
        let stems = [
            (text.strip_suffix(['s', 'S']), Sort::Unit),
            (text.strip_suffix("es"), Sort::Unit),
            (
                Some(text.trim_end_matches(|c: char| c.is_ascii_digit())),
                Sort::Character,
            ),
        ];
        let (stem, symbol) = stems
            .into_iter()
            .find_map(|(stem, sort)| Some((stem?, self.named_as(&fold(stem?), sort)?)))?;
        self.note_use(span.part(0, stem.len()), symbol);
        Some(symbol)
    }

    /// The same for any name that the whole file can see. It serves in a `target`, which only quotes a
    /// measure's words, and where resolving stopped at a mistake.
    pub fn join_global(&mut self, span: Span) -> Option<SymbolId> {
        let key = fold(self.sources.text(span));
        let own = self
            .named_as(&key, Sort::Measure)
            .or(self.named_as(&key, Sort::Variable));
        let symbol = own.or(self
            .named(&key)
            .find(|symbol| self.all[*symbol].sort.is_global()))?;
        self.note_use(span, symbol);
        Some(symbol)
    }

    /// Notes every mention in an index: that of `model` itself, or of a scenario that uses it.
    pub fn add_mentions(&mut self, index: &Index, model: &Model) {
        for mention in &index.mentions {
            let span = mention.span;
            let symbol = match mention.meaning {
                Meaning::Result(result) => {
                    let result = &model.results[result];
                    Some(self.declare(
                        span,
                        facts::typed(model, &result.name, Sort::Result, result.ty),
                    ))
                }
                Meaning::Alias => Some(self.declare(
                    span,
                    facts::bare(self.sources.text(span), Sort::Option, None),
                )),
                Meaning::Column(set, column) => {
                    let name = &model.tables[set].columns[column].name;
                    self.join_column_to_option(name, span);
                    self.declared_as(name.span, &name.key)
                }
                Meaning::Parameter(declared) => {
                    self.declared_as(declared, &fold(self.sources.text(span)))
                }
                meaning => {
                    name_of(meaning, model).and_then(|name| self.declared_as(name.span, &name.key))
                }
            };
            if let Some(symbol) = symbol {
                self.note_use(span, symbol);
            }
        }

        // These come last, since one may only stand for something else, as the outcome of a choice does.
        let locals: Vec<SymbolId> = index
            .locals
            .iter()
            .map(|local| self.declare_local(local, model))
            .collect();
        for mention in &index.mentions {
            if let Meaning::Local(local) = mention.meaning {
                self.note_use(mention.span, locals[local.position()]);
            }
        }
    }

    fn declared_as(&self, span: Span, key: &str) -> Option<SymbolId> {
        self.by_place.get(&(span, key.into())).copied()
    }

    fn declare_local(&mut self, local: &Local, model: &Model) -> SymbolId {
        let name = &local.name;
        self.declared_as(name.span, &name.key)
            .unwrap_or_else(|| self.declare(name.span, facts::of_local(model, local)))
    }

    /// In `row[kind]`, an option picks the column of its name, which is not written there.
    fn join_column_to_option(&mut self, column: &Word, mention: Span) {
        if fold(self.sources.text(mention)) != column.key
            && let Some(option) = self.named_as(&column.key, Sort::Option)
        {
            self.note_use(column.span, option);
        }
    }

    pub fn finish(self, study: &mut Study) {
        let occurrence = |place: Place| Occurrence {
            at: self.sources.locate(place.span),
            symbol: place.symbol,
            is_declaration: place.is_declaration,
        };
        study.occurrences = self.places.into_iter().map(occurrence).collect();
        study.symbols = self.all;
    }
}

/// The name of one of a ruleset's things, where it is declared.
fn name_of(meaning: Meaning, model: &Model) -> Option<Word> {
    let of_set = |set: SetId| Word::new(&model.sets[set].name, model.tables[set].span);
    Some(match meaning {
        Meaning::Declared(Name::Setting(setting)) => {
            let name = &model.settings[setting].name;
            Word::new(name, model.names.get(&fold(name))?.span)
        }
        Meaning::Declared(Name::Table(set)) | Meaning::Set(set) => of_set(set),
        Meaning::Declared(Name::Field(field)) => model.fields[field].name.clone(),
        Meaning::Declared(Name::Member(field, position)) => {
            let member = &model.sets[model.fields[field].family?].members[position];
            Word::new(&member.name, member.span)
        }
        Meaning::Declared(Name::List(list)) => model.lists[list].name.clone(),
        Meaning::Declared(Name::Value(value)) => model.values[value].name.clone(),
        Meaning::Cell(list, cell) => {
            let cell = &model.lists[list].cells[cell];
            Word::new(&cell.name, cell.span)
        }
        Meaning::Action(action) => model.actions[action].name.clone(),
        Meaning::Move(id) => model.moves[id].name.clone(),
        Meaning::Choice(id) => model.choices[id].name.clone(),
        Meaning::Window(window) => model.windows[window].name.clone(),
        Meaning::Local(_)
        | Meaning::Variable(_)
        | Meaning::Column(..)
        | Meaning::Parameter(_)
        | Meaning::Alias
        | Meaning::Result(_) => return None,
    })
}
