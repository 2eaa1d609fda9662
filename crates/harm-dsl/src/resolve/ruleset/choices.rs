//! A choice, resolved where it is asked, and the list of all the rolls and choices.

use super::{RulesetResolver, definitions::Task};
use crate::{
    declare::{self, Chooser, Code, Described, Entry, Formula},
    error::{Checked, Draft, all},
    model::{
        Choice, ChoiceId, ChoiceOption, Expr, LocalId, Offers, Origin, Owner, PartKind, Presence,
        Question, QuestionId, SetId, Several, StepKind, Things, ThingsKind, Type,
    },
    resolve::frame::Mode,
    syntax::{self, Word},
};

/// What one entry of `options` offers.
struct Offered {
    offers: Offers,
    rank: Option<Expr>,
    /// The type of each offer.
    ty: Type,
    /// What the entry's steps call the offer that was taken.
    taken: Option<Word>,
}

impl<'d> RulesetResolver<'_, 'd> {
    /// `ask NAME if CONDITION`, given the choice that was found by that name.
    pub(super) fn ask(
        &mut self,
        found: Checked<ChoiceId>,
        name: &Word,
        condition: Checked<Option<Expr>>,
    ) -> Checked<StepKind> {
        let outcome = self.hidden_local(name.clone(), None, Origin::Given);
        let asked = found.and_then(|id| {
            self.copy_of(Task::Choice(id), name.span, |this| this.choice(id, outcome))
        });

        let ty = asked.as_ref().ok().map(|choice| choice.outcome_type);
        // No one value could stand for all that `choose` takes.
        if asked.as_ref().is_ok_and(|choice| choice.count.is_some()) {
            self.index.locals[outcome].ty = ty;
        } else {
            self.name_outcome(outcome, ty);
        }
        // Empty text, an empty set and no amount can all stand for "nothing", but no option can.
        if let Some(Type::Option(_)) = ty {
            self.index.locals[outcome].presence = Presence::IfChosen;
        }

        let mut choice = asked?;
        choice.condition = condition?;
        Ok(StepKind::Ask(choice))
    }

    fn choice(&mut self, id: ChoiceId, outcome: LocalId) -> Checked<Box<Choice>> {
        let declared = self.scope.written.choices[id];
        let name = self.model().choices[id].name.clone();
        let owner = match declared.by {
            Chooser::Player => Owner::Player,
            Chooser::Gm => Owner::Gm,
            Chooser::Chance => Owner::Chance,
        };
        let mut question = Question::choice(&name, declared.about(), owner);
        question.asks_in_turns = declared.choose.is_some();
        let count = self.count_to_choose(declared.choose.as_ref());

        let options = declared.options.iter();
        let options =
            all(options.map(|option| self.scoped(|this| this.option(option, &mut question))));
        let otherwise = self.block_if_any(declared.otherwise.as_ref());
        let options = options?;

        // Offers of different types have only their names in common.
        let first = options.first().map_or(Type::Text, |option| option.label);
        let are_alike = options.iter().all(|option| option.label == first);

        self.budget.charge(self.frame.visible.len());
        Ok(Box::new(Choice {
            question: self.list_question(question)?,
            span: name.span,
            condition: None,
            count: count?,
            options,
            otherwise: otherwise?,
            outcome,
            outcome_type: if are_alike { first } else { Type::Text },
            seen: self.frame.visible.clone(),
        }))
    }

    fn count_to_choose(&mut self, written: Option<&'d Formula>) -> Checked<Option<Expr>> {
        if let Some(count) = written.filter(|count| count.number().is_some_and(|count| count < 1)) {
            let draft = Draft::new(count.span(), "`choose` is how many options are taken");
            return self.fail(draft.help("give 1 or more"));
        }
        self.passive_number(written)
    }

    /// One entry of `options`. The names by which its offers can be taken go into `question`.
    fn option(
        &mut self,
        entry: &'d Entry<Described<declare::ChoiceOption>>,
        question: &mut Question,
    ) -> Checked<ChoiceOption> {
        let name = self.new_name(&entry.key)?;
        let declared = &entry.value;
        let offered = self.offered(&name, declared, question)?;
        let taken = offered
            .taken
            .map(|taken| self.give_local(&taken, offered.ty));
        let steps = self.block_if_any(declared.steps())?;

        let title = format!("{}: {}", question.name, name.text);
        Ok(ChoiceOption {
            part: self.part(PartKind::Option, title, declared, name.span),
            name,
            about: declared.about(),
            offers: offered.offers,
            label: self.model().plain_type(offered.ty),
            rank: offered.rank,
            taken,
            steps,
        })
    }

    fn offered(
        &mut self,
        name: &Word,
        declared: &'d declare::ChoiceOption,
        question: &mut Question,
    ) -> Checked<Offered> {
        match declared {
            declare::ChoiceOption::Option { .. } | declare::ChoiceOption::Steps(_) => {
                self.offer_itself(name, declared, question)
            }
            declare::ChoiceOption::Each { of, rank, .. } => {
                let (written, things) = self.things_to_offer(of, question)?;
                let ty = things.item;
                let (each, rank) = self.each(&written, things, |this, _| {
                    this.passive_number(rank.as_ref())
                })?;
                Ok(Offered {
                    offers: Offers::Each(each),
                    rank,
                    ty,
                    taken: Some(written.name),
                })
            }
            declare::ChoiceOption::Several { of, copies, .. } => {
                let (each, things) = self.things_to_offer(of, question)?;
                question.several = Some(self.set_to_take_several_of(&things)?);
                self.offer_several(name, declared, &each, &things, copies.as_ref())
            }
        }
    }

    fn offer_itself(
        &mut self,
        name: &Word,
        declared: &'d declare::ChoiceOption,
        question: &mut Question,
    ) -> Checked<Offered> {
        let key = self.intern(&name.text);
        self.add_symbol(name);
        question.names.push((key, key));

        let rank = self.passive_number(declared.rank());
        let condition = self.condition(Mode::Reads, declared.condition())?;
        Ok(Offered {
            offers: Offers::Itself { key, condition },
            rank: rank?,
            ty: Type::Text,
            taken: None,
        })
    }

    /// The `of` of an `Each` or a `Several`.
    fn things_to_offer(
        &mut self,
        of: &'d Code<declare::Things>,
        question: &mut Question,
    ) -> Checked<(syntax::Each, Things)> {
        let Some(each) = self.parsed(of)?.each() else {
            let help = "write it like `\"wound in wounds\"` or `\"boxes in 0 to 2\"`";
            let draft = Draft::new(of.text.span, "`of` needs a name for each one");
            return self.fail(draft.help(help));
        };
        let things = self.in_mode(Mode::Reads, |this| this.things(&each.source))?;
        question.offers_characters |= things.item == Type::Character;
        if let Type::Option(set) = things.item {
            let set = &self.model().sets[set];
            self.budget.charge(set.positions.len());
            for &(alias, position) in set.positions.iter() {
                question.names.push((alias, set.keys[position as usize]));
            }
        }
        Ok((each, things))
    }

    fn set_to_take_several_of(&mut self, things: &Things) -> Checked<SetId> {
        if let ThingsKind::Options(set) | ThingsKind::Family { set, .. } = things.kind {
            return Ok(set);
        }
        let message = "several at once are taken from a table or a family";
        let help = "name one, or ask for one thing at a time inside `repeat`";
        self.fail(Draft::new(things.span, message).help(help))
    }

    fn offer_several(
        &mut self,
        name: &Word,
        declared: &'d declare::ChoiceOption,
        each: &syntax::Each,
        things: &Things,
        copies: Option<&'d Formula>,
    ) -> Checked<Offered> {
        let set = self.set_to_take_several_of(things)?;
        let family = match things.kind {
            ThingsKind::Family { field, .. } => Some(field),
            _ => None,
        };
        let ty = self.several_of(set, name.span)?;
        let outer_count = self.frame.visible.len();

        let member = self.give_local(&each.name, Type::Option(set));
        let copies = self.passive_number(copies)?;
        let filter = self.filter(each)?;
        let filter = self.only_if_present(family, member, filter, things.span)?;
        self.frame.visible.truncate(outer_count);

        let candidate = self.give_local(name, ty);
        let rank = self.passive_number(declared.rank());
        let condition = self.condition(Mode::Reads, declared.condition())?;
        self.frame.visible.truncate(outer_count);

        let several = Several {
            set,
            member,
            filter,
            copies,
            candidate,
            condition,
        };
        Ok(Offered {
            offers: Offers::Several(several),
            rank: rank?,
            ty,
            taken: Some(name.clone()),
        })
    }

    /// Lists a roll or a choice, once however often it is asked.
    pub(super) fn list_question(&mut self, question: Question) -> Checked<QuestionId> {
        let Some(id) = self.model().question(&question.key) else {
            return Ok(self.edit().questions.push_and_get_key(question));
        };

        let known = &self.model().questions[id];
        if known.owner.is_some() != question.owner.is_some() {
            let message = format!("`{}` names both a roll and a choice", question.name);
            let draft = Draft::new(question.span, message)
                .help("rename one")
                .also(known.span, "here is the other");
            return self.fail(draft);
        }

        self.budget
            .charge(known.names.len() * question.names.len() / 256);
        let mut new_names = question.names;
        new_names.retain(|name| !known.names.contains(name));
        self.edit().questions[id].names.extend(new_names);
        Ok(id)
    }
}
