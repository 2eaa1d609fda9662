//! A line's answers to the ruleset's rolls and choices.

use super::{ScenarioResolver, scope::Speaker};
use crate::{
    error::{Checked, Draft, all},
    model::{Answer, Answers, Branch, Question, QuestionId, SetId, Spanned, Type},
    source::Span,
    syntax::{self, Form, Named, Word},
    text::{advise, key},
};

impl ScenarioResolver<'_, '_> {
    /// Bare names in them are those of whoever is asked.
    pub(super) fn answers<'w>(
        &mut self,
        written: impl IntoIterator<Item = &'w Named>,
    ) -> Checked<Vec<Answers>> {
        let written: Vec<&Named> = written.into_iter().collect();
        self.speaking_for(Speaker::InHand, |this| this.answers_by_question(&written))
    }

    /// Several answers to one question are kept together, in order.
    fn answers_by_question(&mut self, written: &[&Named]) -> Checked<Vec<Answers>> {
        let mut answers: Vec<Answers> = vec![];
        all(written.iter().map(|named| {
            let question = self.question_answered(named)?;
            let given = self.answers_in(&self.scope.ruleset().questions[question], named)?;
            match answers.iter_mut().find(|known| known.question == question) {
                Some(known) => known.given.extend(given),
                None => answers.push(Answers { question, given }),
            }
            Ok(())
        }))?;
        Ok(answers)
    }

    /// Usually just one. But a list gives each turn of a choice that has `choose` its own answer.
    fn answers_in(&mut self, question: &Question, named: &Named) -> Checked<Vec<Spanned<Answer>>> {
        if let Form::List(turns) = &named.value.form
            && question.asks_in_turns
            && question.several.is_none()
            && !turns.is_empty()
        {
            return all(turns
                .iter()
                .map(|turn| Ok(Spanned::new(self.answer(question, turn)?, turn.span))));
        }
        let answer = self.answer(question, &named.value)?;
        Ok(vec![Spanned::new(
            answer,
            named.name.span.to(named.value.span),
        )])
    }

    fn question_answered(&mut self, named: &Named) -> Checked<QuestionId> {
        let question = self.question_named(&named.name)?;
        if let Some(member) = &named.member {
            let draft = Draft::new(member.span, "a roll or a choice has no members");
            return self.fail(draft.help("to answer it more than once, repeat `name=value`"));
        }
        Ok(question)
    }

    pub(super) fn question_named(&mut self, name: &Word) -> Checked<QuestionId> {
        if let Some(question) = self.model().question(&name.key) {
            return Ok(question);
        }
        let questions = self.model().questions.iter();
        let help = advise(&name.text, questions.map(|question| &question.name));
        let message = format!("no roll or choice is called `{}`", name.text);
        self.fail(Draft::new(name.span, message).help(help))
    }

    pub(super) fn answer(
        &mut self,
        question: &Question,
        written: &syntax::Expr,
    ) -> Checked<Answer> {
        match &written.form {
            Form::If { arms, otherwise } => {
                let branches = all(arms.iter().map(|arm| {
                    Ok(Branch {
                        condition: self.expect(&arm.condition, Type::Flag)?,
                        then: self.answer(question, &arm.then)?,
                    })
                }))?;
                Ok(Answer::If(
                    branches,
                    Box::new(self.answer(question, otherwise)?),
                ))
            }
            Form::Call(name, cases) if self.calls(name, "pick") && !cases.is_empty() => {
                Ok(Answer::Pick {
                    cases: self.each_answer(question, cases)?,
                    word: name.span,
                })
            }
            _ if question.owner.is_some() => self.answer_to_choice(question, written),
            Form::List(faces) => {
                let faces = faces
                    .iter()
                    .map(|face| Ok(Spanned::new(self.expect(face, Type::Number)?, face.span)));
                all(faces).map(Answer::Faces)
            }
            _ => self.expect(written, Type::Number).map(Answer::Total),
        }
    }

    fn each_answer(
        &mut self,
        question: &Question,
        written: &[syntax::Expr],
    ) -> Checked<Vec<Answer>> {
        all(written.iter().map(|one| self.answer(question, one)))
    }

    /// Whether `name` is this word of the language, and no value of the ruleset's hides it.
    fn calls(&self, name: &Word, word: &str) -> bool {
        name.key == word && self.is_left_to_built_ins(name)
    }

    fn answer_to_choice(&mut self, question: &Question, written: &syntax::Expr) -> Checked<Answer> {
        match &written.form {
            Form::Call(name, wishes) if self.calls(name, "prefer") => {
                self.each_answer(question, wishes).map(Answer::Prefer)
            }
            Form::Call(name, places) if self.calls(name, "offer") => {
                self.offer_by_place(places, written.span)
            }
            Form::Name(word) if let Some(answer) = self.bare_answer(question, word) => answer,
            _ => self.offer_by_value(question, written),
        }
    }

    /// `offer(2)` is the only way to tell apart two entries of one name.
    fn offer_by_place(&mut self, places: &[syntax::Expr], span: Span) -> Checked<Answer> {
        let [place] = places else {
            let help = "give the option's place among those offered, from 1, as in `offer(2)`";
            return self.fail(Draft::new(span, "`offer` takes one number").help(help));
        };
        self.expect(place, Type::Number).map(Answer::Place)
    }

    /// What a bare name answers, unless it is a value that must be worked out first.
    fn bare_answer(&mut self, question: &Question, word: &Word) -> Option<Checked<Answer>> {
        let wanted = key(&word.key);
        if let Some((_, name)) = question.names.iter().find(|(alias, _)| *alias == wanted) {
            let sets = &self.model().sets;
            let has_it = |set: SetId| sets[set].position_of(wanted).is_some();
            let is_one_of_several = question.several.is_some_and(has_it);
            return (!is_one_of_several).then_some(Ok(Answer::Option(*name)));
        }

        let is_a_character = question.offers_characters
            && (word.key == "self" || self.scope.cast.character(&word.key).is_some());
        if is_a_character
            || self.hides_rulesets_name(word)
            || self.model().name(&word.key).is_some()
        {
            None
        } else if word.key == "random" {
            Some(Ok(Answer::Random(word.span)))
        } else {
            Some(self.fail(self.not_an_answer(question, word)))
        }
    }

    fn not_an_answer(&self, question: &Question, word: &Word) -> Draft {
        let characters = self
            .scope
            .cast
            .roster
            .names()
            .filter(|_| question.offers_characters);
        let options = question
            .option_keys()
            .map(|key| self.spelling(key))
            .chain(characters.map(String::from));
        let mut help = advise(&word.text, options).offering(&word.text, ["random", "prefer"]);
        if !help.is_a_guess() && !self.model().lists.is_empty() {
            help.words.push_str("; an entry's name goes in quotes");
        }
        let message = format!("`{}` is not an option of `{}`", word.text, question.name);
        Draft::new(word.span, message).help(help)
    }

    fn offer_by_value(&mut self, question: &Question, written: &syntax::Expr) -> Checked<Answer> {
        let several = question.several.map(Type::Several);
        let is_a_character = question.offers_characters && self.named_in_cast(written).is_some();
        let value = if is_a_character {
            self.expect(written, Type::Character)?
        } else {
            self.expr(written, several)?
        };
        let value = self.plain(value);
        match (value.ty, several) {
            (Type::Option(_), Some(several)) => self
                .convert(value, several, written.span)
                .map(Answer::Value),
            (Type::Option(_) | Type::Text, _) => self
                .convert(value, Type::Text, written.span)
                .map(Answer::Named),
            (Type::Flag, _) => {
                let message = format!("`{}` is a choice, not true or false", question.name);
                self.fail(Draft::new(written.span, message).help("name one of its options"))
            }
            _ => Ok(Answer::Value(value)),
        }
    }
}
