//! A line's answers to the ruleset's rolls and choices.

use super::super::{Checker, Typed, all};
use crate::{
    error::{Checked, Draft},
    ir::{ABSENT, Answers, BinOp, ListRef, Node, Type, key},
    syntax::{Expr, Form, Named},
    text::suggest,
};

impl Checker<'_> {
    pub(super) fn answers(&mut self, named: &[&Named]) -> Checked<Vec<Answers>> {
        let checked = all(named.iter().map(
            |Named {
                 name,
                 member,
                 value,
             }| {
                let Some(question) = self
                    .program
                    .question(&name.key)
                    .filter(|_| member.is_none())
                else {
                    let help = suggest(
                        &name.text,
                        self.program.questions.iter().map(|question| &question.name),
                    );
                    return self.fail(
                        Draft::new(
                            name.span,
                            format!("no roll or choice is called `{}`", name.text),
                        )
                        .help(help),
                    );
                };
                Ok((
                    question,
                    self.answer(question, value)?,
                    name.span.to(value.span),
                ))
            },
        ))?;
        let mut answers: Vec<Answers> = vec![];
        for (question, node, span) in checked {
            match answers
                .iter_mut()
                .find(|answers| answers.question == question)
            {
                Some(answers) => answers.given.push((node, span)),
                None => answers.push(Answers {
                    question,
                    given: vec![(node, span)],
                }),
            }
        }
        Ok(answers)
    }

    fn answer(&mut self, question: usize, expr: &Expr) -> Checked<Node> {
        let is_choice = self.program.questions[question].owner.is_some();
        let each = |this: &mut Self, exprs: &[Expr]| {
            all(exprs.iter().map(|expr| this.answer(question, expr)))
        };
        match &expr.form {
            Form::If(arms, otherwise) => {
                let arms = all(arms.iter().map(|(condition, answer)| {
                    Ok((
                        self.expect(condition, Type::Flag)?,
                        self.answer(question, answer)?,
                    ))
                }));
                Ok(Node::branch(arms?, self.answer(question, otherwise)?))
            }
            Form::Call(name, cases)
                if name.key == "pick" && !cases.is_empty() && self.is_built_in(name) =>
            {
                let cases = each(self, cases)?;
                self.once(
                    Node::Uniform(Box::new(cases.len().into()), name.span),
                    |_, at| Ok(at.select(cases)),
                )
            }
            Form::Call(name, wishes)
                if name.key == "prefer" && is_choice && self.is_built_in(name) =>
            {
                let wishes = each(self, wishes)?;
                Ok(self.first_offered(wishes))
            }
            // The only way to tell apart two entries of one name.
            Form::Call(name, places)
                if name.key == "offer" && is_choice && self.is_built_in(name) =>
            {
                let [place] = &places[..] else {
                    let help =
                        "give the option's place among those offered, from 1, as in `offer(2)`";
                    return self.fail(Draft::new(expr.span, "`offer` takes one number").help(help));
                };
                let place = self.expect(place, Type::Number)?;
                self.once(place, |_, place| {
                    let is_offered = Node::All(vec![
                        place.clone().with(BinOp::Ge, 1),
                        place.clone().with(BinOp::Le, Node::Rows(ListRef::Offers)),
                    ]);
                    Ok(Node::branch(
                        vec![(is_offered, place.with(BinOp::Sub, 1))],
                        (-1).into(),
                    ))
                })
            }
            Form::List(faces) if !is_choice => {
                let push = |face: &Expr| {
                    Ok(Node::Push(
                        ListRef::Given,
                        vec![self.expect(face, Type::Number)?],
                        face.span,
                    ))
                };
                let pushes = all(faces.iter().map(push))?;
                Ok(Node::Block(
                    [
                        vec![Node::Empty(ListRef::Given)],
                        pushes,
                        vec![ABSENT.into()],
                    ]
                    .concat(),
                ))
            }
            _ if is_choice => self.offer_named(question, expr),
            _ => self.expect(expr, Type::Number),
        }
    }

    fn first_offered(&mut self, wishes: Vec<Node>) -> Node {
        let row = self.temp();
        let attempts = wishes.into_iter().map(|wish| {
            Node::local(row)
                .with(BinOp::Lt, 0)
                .then(Node::set(row, wish))
        });
        Node::Block(
            [Node::set(row, (-1).into())]
                .into_iter()
                .chain(attempts)
                .chain([Node::local(row)])
                .collect(),
        )
    }

    /// The row of the offers that `expr` names, or -1.
    fn offer_named(&mut self, question: usize, expr: &Expr) -> Checked<Node> {
        let question = self.program.questions[question].clone();
        let find = |key: Node| Node::Find(ListRef::Offers, Box::new(key));
        let several = question.several.map(Type::Several);
        if let Some(word) = expr.name() {
            let option = question
                .names
                .iter()
                .find(|(alias, _)| *alias == key(&word.key));
            let is_known = self.is_local(word) || self.program.names.contains_key(&word.key);
            match (
                option,
                question
                    .several
                    .and_then(|set| self.program.sets[set].position(&word.key)),
            ) {
                (Some((_, name)), None) => return Ok(find((name + 1).into())),
                (None, _) if word.key == "random" && !is_known => {
                    return Ok(Node::Uniform(
                        Box::new(Node::Rows(ListRef::Offers)),
                        word.span,
                    ));
                }
                (None, _) if !is_known => {
                    let names: Vec<String> = question
                        .names
                        .iter()
                        .filter(|(alias, name)| alias == name)
                        .map(|(_, name)| self.spelling(*name))
                        .collect();
                    let mut help = suggest(&word.text, names);
                    if !help.ends_with('?') && !self.program.lists.is_empty() {
                        help.push_str("; an entry's name goes in quotes");
                    }
                    return self.fail(
                        Draft::new(
                            word.span,
                            format!("`{}` is not an option of `{}`", word.text, question.name),
                        )
                        .help(help),
                    );
                }
                _ => {}
            }
        }
        let value = self.expr(expr, several)?;
        match (self.plain(value, expr.span)?, several) {
            (
                value @ Typed {
                    ty: Type::Option(_),
                    ..
                },
                Some(several),
            ) => Ok(find(self.convert(value, several, expr.span)?)),
            (
                value @ Typed {
                    ty: Type::Option(_) | Type::Text,
                    ..
                },
                _,
            ) => {
                let names = question
                    .names
                    .iter()
                    .map(|(alias, name)| (*alias, name + 1))
                    .collect();
                let text = self.convert(value, Type::Text, expr.span)?;
                // An entry of that name comes before an option.
                self.once(text, |this, text| {
                    Ok(this.first_offered(vec![
                        find(text.clone()),
                        find(Node::Position(Box::new(text), names)),
                    ]))
                })
            }
            (Typed { ty: Type::Flag, .. }, _) => self.fail(
                Draft::new(
                    expr.span,
                    format!("`{}` is a choice, not true or false", question.name),
                )
                .help("name one of its options"),
            ),
            (value, _) => Ok(find(value.node)),
        }
    }
}
