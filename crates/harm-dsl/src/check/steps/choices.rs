//! Choices: building the list of offers, asking, and doing what was taken.

use std::sync::Arc;

use super::super::{
    Checker, Typed, all,
    expr::Over,
    frame::Mode,
    items::{Layout, prose},
};
use crate::{
    Owner,
    error::{Checked, Draft},
    ir::{
        Ask, BinOp, ListRef, Node, OFFER_GROUP, OFFER_ITEM, OFFER_LABEL, OfferGroup, Place, Point, Question, Span, Type,
    },
    ron::{Entry, Item, Shape},
    syntax::{Each, Word},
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
    pub(in crate::check) fn ask(&mut self, name: &Word) -> Checked<Node> {
        self.expand("choices", name, |this, name, item, outcome| {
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
            let (mut offers, mut arms, mut described) =
                (vec![Node::Empty(ListRef::Offers), Node::set(outcome, 0.into())], vec![], vec![]);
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
            Ok(Typed::new(Node::Block(offers), ty))
        })
    }

    fn group(&mut self, option: &'a Entry, at: usize, taken: usize, question: &mut Question) -> Checked<Group> {
        let (name, item) = (self.new_name(&option.key)?, &option.value);
        let is_plain = !matches!(item.shape, Shape::Record(..));
        let kind = if is_plain { "Option" } else { self.layout(item, OPTIONS)? };
        let (offers, item_type) = if kind == "Option" {
            let key = self.intern(&name.text);
            self.edit().symbols.entry(name.key).or_insert(name.text);
            question.names.push((key, key));
            let offer = self.offer(item, at, Typed::new(key, Type::Text), true, name.span);
            (self.condition(item, "if")?.then(offer?), Type::Text)
        } else {
            let of = self.need(item, "of", "\"wound in wounds where …\"").and_then(|of| self.quoted(of))?;
            let Some(each) = self.parser(of).collection()?.each().filter(|each| each.value.is_none()) else {
                return self.fail(
                    Draft::new(of.span, "`of` needs a name for each one")
                        .help("write it like `\"wound in wounds\"` or `\"boxes in 0 to 2\"`"),
                );
            };
            let over = self.in_mode(Mode::Reads, |this| this.over(&each.source))?;
            if let Type::Option(set) = over.item() {
                let keys = self.keys(set);
                question
                    .names
                    .extend(self.program.sets[set].positions.iter().map(|(alias, at)| (*alias, keys[*at as usize])));
            }
            let (offers, ty) = match (kind, over.item()) {
                ("Each", ty) => (
                    self.for_each_in(&each, over, |this, local| {
                        this.offer(item, at, Typed::new(Node::local(local), ty), false, name.span)
                    })?,
                    ty,
                ),
                (_, Type::Option(set)) if matches!(over, Over::Options(_) | Over::Family(..)) => {
                    question.several = Some(set);
                    (self.offer_several(&name, item, at, &each, set)?, Type::Several(set))
                }
                _ => {
                    return self.fail(
                        Draft::new(each.source.span, "several at once are taken from a table or a family")
                            .help("name one, or ask for one thing at a time inside `repeat`"),
                    );
                }
            };
            self.name_local(if kind == "Each" { &each.name.text } else { &name.text }, taken, Some(ty));
            (offers, ty)
        };
        let steps = if is_plain { self.scoped(|this| this.steps(item)) } else { self.steps_in(item, "then") }?;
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
    fn offer(&mut self, option: &Item, group: usize, item: Typed, is_name: bool, span: Span) -> Checked<Node> {
        let rank = option
            .field("rank")
            .map_or(Ok(0.into()), |rank| self.in_mode(Mode::Reads, |this| this.item(rank, Type::Number)))?;
        let label = self.plain(item.clone(), span)?;
        let key = match label.ty {
            Type::Option(_) => self.convert(label.clone(), Type::Text, span)?.with(BinOp::Add, 1),
            _ => label.node.clone().with(BinOp::Add, i64::from(is_name)),
        };
        Ok(Node::Push(ListRef::Offers, vec![key, 1.into(), group.into(), item.node, rank, label.node], span))
    }

    /// Offers every way of taking up to `copies` of each member, with fewer of the later ones first.
    fn offer_several(&mut self, name: &Word, item: &Item, group: usize, each: &Each, set: usize) -> Checked<Node> {
        let (ty, span) = (self.several_of(set, name.span)?, name.span);
        let (base, count) = (self.program.sets[set].base(), self.program.sets[set].members.len());
        let (member, ways, way, left, counts) = (self.temp(), self.temp(), self.temp(), self.temp(), self.temp());
        let copies = self.scoped(|this| {
            this.name_local(&each.name.text, member, Some(Type::Option(set)));
            let copies = item
                .field("copies")
                .map_or(Ok(1.into()), |copies| this.in_mode(Mode::Reads, |this| this.item(copies, Type::Number)))?;
            Ok(this.filter(each)?.then(copies))
        })?;
        let (mut setup, mut unpack) =
            (vec![Node::set(ways, 1.into())], vec![Node::set(left, Node::local(way)), Node::set(counts, 0.into())]);
        for at in 0..count {
            let radix = self.temp();
            let too_many = super::super::frame::Message::new(format!(
                "one option can be taken at most {} times at once",
                base - 1
            ))
            .fault(span, "lower `copies`");
            setup.extend([
                Node::set(member, at.into()),
                Node::set(radix, copies.clone().with(BinOp::Max, 0).op(BinOp::Add, 1.into(), span)),
                Node::local(radix).with(BinOp::Gt, base).then(too_many),
                Node::set(ways, Node::local(ways).op(BinOp::Mul, Node::local(radix), span)),
            ]);
            let digit = Node::local(left).with(BinOp::Rem, Node::local(radix)).with(BinOp::Mul, base.pow(at as u32));
            unpack.extend([
                Node::set(counts, digit.with(BinOp::Add, Node::local(counts))),
                Node::set(left, Node::local(left).with(BinOp::Div, Node::local(radix))),
            ]);
        }
        unpack.push(self.scoped(|this| {
            this.name_local(&name.text, counts, Some(ty));
            let offer = this.offer(item, group, Typed::new(Node::local(counts), ty), false, span);
            Ok(this.condition(item, "if")?.then(offer?))
        })?);
        setup.push(self.count_up(way, 0.into(), Node::local(ways), Node::Block(unpack), span));
        Ok(Node::Block(setup))
    }
}
