//! A line's answers. One to a choice gives a row of the offers, or -1 if that is not offered.

use crate::{
    ir::{self, ABSENT, BinOp, ListRef, Node},
    lower::{
        Lowerer,
        choices::{CHARACTER_KEY_OFFSET, OPTION_KEY_OFFSET},
        expr::uniform,
    },
    model::{Answer, Answers, Expr, Observation, Question, Spanned, Type},
};

const NOT_OFFERED: i64 = -1;

impl<'a> Lowerer<'a> {
    pub(super) fn answers(&mut self, answers: &'a [Answers]) -> Vec<ir::Answers> {
        let outer = std::mem::replace(&mut self.frame.speaks_for_anyone, true);
        let mut lowered = vec![];
        for Answers { question, given } in answers {
            let asked = &self.model.questions[*question];
            let given = given
                .iter()
                .map(|answer| (self.answer(asked, &answer.value), answer.span));
            lowered.push(ir::Answers {
                question: *question,
                given: given.collect(),
                observers: vec![],
            });
        }
        self.frame.speaks_for_anyone = outer;
        lowered
    }

    /// Adds the steps that set an observation's flag to a line's answers.
    pub(super) fn observe(&mut self, observation: &'a Observation, answers: &mut Vec<ir::Answers>) {
        let question = observation.question;
        let is_seen = match &observation.offer {
            Some(offer) => self
                .answer(&self.model.questions[question], offer)
                .with(BinOp::Ge, 0),
            None => Node::TRUE,
        };
        let observer = is_seen.then(self.temp_of(observation.local).set(1));
        match answers.iter_mut().find(|own| own.question == question) {
            Some(own) => own.observers.push(observer),
            None => answers.push(ir::Answers {
                question,
                given: vec![],
                observers: vec![observer],
            }),
        }
    }

    fn each_answer(&mut self, question: &Question, answers: &'a [Answer]) -> Vec<Node> {
        answers
            .iter()
            .map(|answer| self.answer(question, answer))
            .collect()
    }

    fn answer(&mut self, question: &Question, answer: &'a Answer) -> Node {
        match answer {
            Answer::If(branches, otherwise) => {
                let mut arms = vec![];
                for branch in branches {
                    arms.push((
                        self.expr(&branch.condition),
                        self.answer(question, &branch.then),
                    ));
                }
                Node::branch(arms, self.answer(question, otherwise))
            }
            Answer::Pick { cases, word } => {
                let cases = self.each_answer(question, cases);
                self.one_at_random(cases, *word)
            }
            Answer::Total(total) => self.expr(total),
            Answer::Faces(faces) => self.give_faces(faces),
            Answer::Prefer(wishes) => {
                let wishes = self.each_answer(question, wishes);
                self.first_offered(wishes)
            }
            Answer::Random(word) => uniform(Node::Rows(ListRef::Offers), *word),
            Answer::Place(place) => self.offer_at(place),
            Answer::Option(key) => offer_with_key(Node::Const(key + OPTION_KEY_OFFSET)),
            Answer::Named(name) => self.offer_named(question, name),
            Answer::Value(value) if value.ty == Type::Character => {
                offer_with_key(self.expr(value).with(BinOp::Add, CHARACTER_KEY_OFFSET))
            }
            Answer::Value(value) => offer_with_key(self.expr(value)),
        }
    }

    fn give_faces(&mut self, faces: &'a [Spanned<Expr>]) -> Node {
        let mut steps = vec![Node::Empty(ListRef::Given)];
        for face in faces {
            steps.push(Node::Push(
                ListRef::Given,
                vec![self.expr(&face.value)],
                face.span,
            ));
        }
        Node::Const(ABSENT).after(steps)
    }

    fn first_offered(&mut self, wishes: Vec<Node>) -> Node {
        let row = self.temp();
        let mut steps = vec![row.set(NOT_OFFERED)];
        for wish in wishes {
            steps.push(row.with(BinOp::Lt, 0).then(row.set(wish)));
        }
        row.get().after(steps)
    }

    fn offer_at(&mut self, place: &'a Expr) -> Node {
        let mut steps = vec![];
        let place = self.expr(place);
        let place = self.reusable(place, &mut steps);
        let is_offered = Node::All(vec![
            place.clone().with(BinOp::Ge, 1),
            place.clone().with(BinOp::Le, Node::Rows(ListRef::Offers)),
        ]);
        is_offered
            .either(place.with(BinOp::Sub, 1), NOT_OFFERED.into())
            .after(steps)
    }

    /// An entry of that name comes before an option.
    fn offer_named(&mut self, question: &Question, name: &'a Expr) -> Node {
        let mut steps = vec![];
        let name = self.expr(name);
        let name = self.reusable(name, &mut steps);

        self.budget.charge(question.names.len() / 16);
        let options = question
            .names
            .iter()
            .map(|(alias, own)| (*alias, own + OPTION_KEY_OFFSET));
        let option = Node::Position(Box::new(name.clone()), options.collect());
        self.first_offered(vec![offer_with_key(name), offer_with_key(option)])
            .after(steps)
    }
}

fn offer_with_key(key: Node) -> Node {
    Node::Find(ListRef::Offers, Box::new(key))
}
