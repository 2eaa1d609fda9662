//! Choices: building the list of offers, asking, and doing what was taken.

use std::sync::Arc;

use super::super::{
    Checker, Typed, all,
    expr::Over,
    frame::{Mode, Presence},
    items::{Layout, prose},
};
use crate::{
    Owner,
    error::{Checked, Draft},
    ir::{
        ABSENT, Ask, BinOp, ListRef, Node, OFFER_GROUP, OFFER_ITEM, OFFER_LABEL, OfferGroup, Place,
        Point, Question, Span, Type,
    },
    ron::{Entry, Item, Shape},
    syntax::{Expr, Word},
};

const OPTIONS: &[Layout] = &[
    ("Option", &["then", "if", "rank"]),
    ("Each", &["of", "then", "rank"]),
    ("Several", &["of", "copies", "if", "rank", "then"]),
];

/// One entry of a choice's `options`.
struct Group {
    offers: Node,
    /// With the item that was taken in the choice's own local.
    steps: Node,
    described: OfferGroup,
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn ask(&mut self, name: &Word, condition: Option<&Expr>) -> Checked<Node> {
        let condition =
            condition.map_or(Ok(1.into()), |condition| self.expect(condition, Type::Flag));
        let asked = self.expand("choices", name, |this, name, item, outcome| {
            let owner =
                if this.keyword(item, "by", &["Player", "Gm"])? == Some("Gm") { Owner::Gm } else { Owner::Player };
            this.need(item, "options", "{ \"accept\": \"scars += 1\", \"refuse\": Nothing }")?;
            let options = this.entries(item, "options")?;
            if let Some(about) =
                item.field("about").filter(|about| about.word().is_some_and(|words| words.contains('{')))
            {
                let help = "tell the table first, with a step before the `ask`: `note 'You face {amount}.'`";
                this.problems.warn(
                    Draft::new(about.span, "a choice's `about` is shown as written, so `{…}` is not filled in")
                        .help(help),
                );
            }
            let mut question = Question {
                name: name.text.clone(),
                about: prose(item, "about"),
                owner: Some(owner),
                names: vec![],
                several: None,
                span: name.span,
            };
            let (row, group, taken) = (this.temp(), this.temp(), this.temp());
            let groups = all(options
                .iter()
                .enumerate()
                .map(|(at, option)| this.scoped(|this| this.group(option, at, taken, &mut question))));
            let otherwise = this.steps_in(item, "otherwise");
            let (mut offers, mut arms, mut described) = (vec![Node::Empty(ListRef::Offers)], vec![], vec![]);
            let groups = groups?;
            let first = groups.first().map_or(Type::Text, |group| group.described.label);
            let ty = if groups.iter().all(|group| group.described.label == first) { first } else { Type::Text };
            let cell = |column| Place::cell(ListRef::Offers, Node::local(row), column).read();
            for (at, (each, option)) in groups.into_iter().zip(options).enumerate() {
                let label = Typed::new(cell(OFFER_LABEL), each.described.label);
                let named = if label.ty == ty || matches!(label.ty, Type::Option(_)) {
                    this.convert(label, ty, name.span)?
                } else {
                    0.into()
                };
                let part =
                    this.part("option", format!("{}: {}", name.text, option.name()), &option.value, option.key.span);
                let reached = Node::trace(Point::Reached(part), option.key.span, vec![]);
                offers.push(each.offers);
                arms.push((
                    Node::local(group).with(BinOp::Eq, at),
                    Node::Block(vec![Node::set(outcome, named), reached, each.steps]),
                ));
                described.push(each.described);
            }
            offers.extend(options.iter().any(|option| option.value.field("rank").is_some()).then_some(Node::Rank));
            this.charge(this.frame.bindings.len());
            let seen = this.frame.bindings.iter().filter_map(|name| Some((name.name.clone(), name.local, name.ty?)));
            let seen = seen.collect();
            let ask = Node::Ask(Arc::new(Ask {
                question: this.question(question)?,
                groups: described,
                seen,
                span: name.span,
            }));
            let take = vec![
                Node::set(row, ask),
                Node::set(group, cell(OFFER_GROUP)),
                Node::set(taken, cell(OFFER_ITEM)),
                Node::branch(arms, Node::NOTHING),
            ];
            offers.push(Node::Rows(ListRef::Offers).either(Node::Block(take), otherwise?));
            // 0 is empty text, an empty set and no amount, but it is also the first of any options.
            let nothing = if let Type::Option(_) = ty { ABSENT } else { 0 };
            let steps = vec![Node::set(outcome, nothing.into()), condition?.then(Node::Block(offers))];
            Ok(Typed::new(Node::Block(steps), ty))
        });
        if let Some(outcome) = self.frame.bindings.last_mut()
            && let Some(Type::Option(_)) = outcome.ty
        {
            outcome.presence = Presence::IfChosen;
        }
        asked
    }

    fn group(
        &mut self,
        option: &'a Entry,
        at: usize,
        taken: usize,
        question: &mut Question,
    ) -> Checked<Group> {
        let (name, item) = (self.new_name(&option.key)?, &option.value);
        let is_plain = !matches!(item.shape, Shape::Record(..));
        let kind = if is_plain {
            "Option"
        } else {
            self.layout(item, OPTIONS)?
        };
        let (offers, item_type) = if kind == "Option" {
            let key = self.intern(&name.text);
            self.edit().symbols.entry(name.key).or_insert(name.text);
            question.names.push((key, key));
            let offer = self.offer(item, at, Typed::new(key, Type::Text), true, name.span);
            (self.condition(item, "if")?.then(offer?), Type::Text)
        } else {
            let of = self
                .need(item, "of", "\"wound in wounds where …\"")
                .and_then(|of| self.quoted(of))?;
            let Some(each) = self
                .parser(of)
                .collection()?
                .each()
                .filter(|each| each.value.is_none())
            else {
                return self.fail(
                    Draft::new(of.span, "`of` needs a name for each one")
                        .help("write it like `\"wound in wounds\"` or `\"boxes in 0 to 2\"`"),
                );
            };
            let over = self.in_mode(Mode::Reads, |this| this.over(&each.source))?;
            if let Type::Option(set) = over.item() {
                let keys = self.keys(set);
                question.names.extend(
                    self.program.sets[set]
                        .positions
                        .iter()
                        .map(|(alias, at)| (*alias, keys[*at as usize])),
                );
            }
            let (offers, ty) = match (kind, over.item()) {
                ("Each", ty) => (
                    self.for_each_in(&each, over, |this, local| {
                        this.offer(
                            item,
                            at,
                            Typed::new(Node::local(local), ty),
                            false,
                            name.span,
                        )
                    })?,
                    ty,
                ),
                (_, Type::Option(set)) if matches!(over, Over::Options(_) | Over::Family(..)) => {
                    question.several = Some(set);
                    (
                        self.offer_several(&name, item, at, &each, set)?,
                        Type::Several(set),
                    )
                }
                _ => {
                    return self.fail(
                        Draft::new(
                            each.source.span,
                            "several at once are taken from a table or a family",
                        )
                        .help("name one, or ask for one thing at a time inside `repeat`"),
                    );
                }
            };
            self.name_local(
                if kind == "Each" {
                    &each.name.text
                } else {
                    &name.text
                },
                taken,
                Some(ty),
            );
            (offers, ty)
        };
        let steps = if is_plain {
            self.scoped(|this| this.steps(item))
        } else {
            self.steps_in(item, "then")
        }?;
        let label = self.plain_type(item_type);
        Ok(Group {
            offers,
            steps,
            described: OfferGroup {
                label,
                free_text: kind == "Each" && label == Type::Text,
                about: prose(item, "about"),
            },
        })
    }

    /// Adds one row to the offers. `item` is cheap to read.
    pub(super) fn offer(
        &mut self,
        option: &Item,
        group: usize,
        item: Typed,
        is_name: bool,
        span: Span,
    ) -> Checked<Node> {
        let rank = option.field("rank").map_or(Ok(0.into()), |rank| {
            self.in_mode(Mode::Reads, |this| this.item(rank, Type::Number))
        })?;
        let label = self.plain(item.clone(), span)?;
        let key = match label.ty {
            Type::Option(_) => self
                .convert(label.clone(), Type::Text, span)?
                .with(BinOp::Add, 1),
            _ => label.node.clone().with(BinOp::Add, i64::from(is_name)),
        };
        Ok(Node::Push(
            ListRef::Offers,
            vec![key, 1.into(), group.into(), item.node, rank, label.node],
            span,
        ))
    }
}
