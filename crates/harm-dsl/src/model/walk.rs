//! Visits the expressions and steps inside one another, in the order in which they are played.

use super::{
    Allowed, Amount, Argument, Change, Choice, Cleared, Comparison, Each, Entries, Expr, ExprKind,
    FieldRef, Holding, Layer, Marked, MarkingRule, Members, Model, Move, Offers, Parameter, Place,
    Pool, Response, Roll, Rolled, Rows, Sentence, SentencePart, Step, StepKind, Steps, Things,
    ThingsKind, TimeExpr, Total, Trigger, Unused,
};
use crate::declare::{Aim, Becomes, Effect};

/// Something that a walk comes to.
#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    Expr(&'a Expr),
    Things(&'a Things),
    Step(&'a Step),
}

impl<'a> Piece<'a> {
    /// Calls `visit` on each piece directly inside this one.
    pub fn children(self, visit: &mut dyn FnMut(Piece<'a>)) {
        let mut walk = Walk(visit);
        match self {
            Self::Expr(expr) => walk.inside_expr(expr),
            Self::Things(things) => walk.inside_things(things),
            Self::Step(step) => walk.inside_step(step),
        }
    }

    /// The roll that this piece itself makes, if any.
    pub fn roll(self) -> Option<&'a Roll> {
        let pool = match self {
            Self::Expr(expr) => match &expr.kind {
                ExprKind::Roll(roll) | ExprKind::KeptDice(roll, _) => return Some(roll),
                ExprKind::Successes { pool, .. }
                | ExprKind::BestDice { pool, .. }
                | ExprKind::Die { pool, .. } => pool,
                _ => return None,
            },
            Self::Things(Things {
                kind: ThingsKind::Faces(pool),
                ..
            }) => pool,
            Self::Things(_) | Self::Step(_) => return None,
        };
        match pool {
            Pool::Rolled(roll) => Some(roll),
            Pool::Kept { .. } => None,
        }
    }

    /// Whether this piece passes the test, or any that lies inside it.
    pub fn any(self, test: &impl Fn(Piece<'a>) -> bool) -> bool {
        let mut is_found = test(self);
        self.children(&mut |child| is_found = is_found || child.any(test));
        is_found
    }
}

impl Model {
    /// Calls `visit` on the outermost pieces of every definition.
    pub fn pieces<'a>(&'a self, visit: &mut dyn FnMut(Piece<'a>)) {
        let mut walk = Walk(visit);
        walk.exprs(&self.setting_values);
        walk.tables(self);
        walk.sheet(self);
        walk.actions(self);
        walk.reactions(self);
        for unused in &self.unused {
            match unused {
                Unused::Step(step) => walk.block([step]),
                Unused::Armour(layer) => walk.layers([layer]),
            }
        }
    }
}

/// Each method hands on the pieces that something holds.
struct Walk<'v, 'a>(&'v mut dyn FnMut(Piece<'a>));

impl<'a> Walk<'_, 'a> {
    fn expr(&mut self, expr: &'a Expr) {
        (self.0)(Piece::Expr(expr));
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    fn block(&mut self, steps: impl IntoIterator<Item = &'a Step>) {
        for step in steps {
            (self.0)(Piece::Step(step));
        }
    }

    fn steps(&mut self, steps: impl Into<Option<&'a Steps>>) {
        if let Some(steps) = steps.into() {
            self.block(&steps.steps);
        }
    }

    fn inside_expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Literal(_)
            | ExprKind::Setting(_)
            | ExprKind::Local(_)
            | ExprKind::IsGiven(_)
            | ExprKind::Variable(_)
            | ExprKind::Rounds
            | ExprKind::Myself
            | ExprKind::LastResult(_)
            | ExprKind::RandomOption(_)
            | ExprKind::RandomMember(..)
            | ExprKind::WholeFamily(..) => {}
            ExprKind::Cell(inner, _)
            | ExprKind::Entry(_, _, inner)
            | ExprKind::HasEntry(_, _, inner)
            | ExprKind::Lookup(inner, _)
            | ExprKind::OptionNamed(_, inner)
            | ExprKind::OptionOrNone(_, inner)
            | ExprKind::Negate(inner)
            | ExprKind::Rounded(_, inner)
            | ExprKind::Not(inner)
            | ExprKind::IsOption(_, inner)
            | ExprKind::IfChosen { test: inner, .. } => self.expr(inner),
            ExprKind::Several(parts)
            | ExprKind::All(parts)
            | ExprKind::Any(parts)
            | ExprKind::Pick { cases: parts, .. } => self.exprs(parts),
            ExprKind::Field(_, place) | ExprKind::Squeezed(place) => self.field(place),
            ExprKind::Part(part) | ExprKind::IsPartGiven(part) => self.expr(&part.index),
            ExprKind::Share(share) => self.exprs(share.own.iter().chain([&share.total])),
            ExprKind::Defined(_, _, arguments) | ExprKind::Do(_, _, arguments) => {
                self.arguments(arguments);
            }
            ExprKind::CellByOption(cell) => {
                self.exprs([&cell.row, &cell.option]);
                self.exprs(&cell.cells);
            }
            ExprKind::AfterArmour(harm) => {
                self.field(&harm.track);
                self.expr(&harm.amount);
                self.layers(&harm.layers);
            }
            ExprKind::Math(first, terms) => {
                self.expr(first);
                self.exprs(terms.iter().map(|term| &term.value));
            }
            ExprKind::Function(call) => self.exprs(&call.arguments),
            ExprKind::Compare(comparison) => self.comparison(comparison),
            ExprKind::Among(among) => {
                self.expr(&among.value);
                for test in &among.tests {
                    self.comparison(test);
                }
            }
            ExprKind::Includes {
                several, option, ..
            } => self.exprs([&**several, option]),
            ExprKind::IsOneOf(value, things) => {
                self.expr(value);
                (self.0)(Piece::Things(things));
            }
            ExprKind::If(branches, otherwise) => {
                for branch in branches {
                    self.exprs([&branch.condition, &branch.then]);
                }
                self.expr(otherwise);
            }
            ExprKind::Holding(holding) => match &**holding {
                Holding::Plain { count, sides } => self.exprs([count, sides]),
                Holding::Plus { dice, fixed } => self.exprs([dice, fixed]),
            },
            ExprKind::Time(time) => match &**time {
                TimeExpr::Of { count: inner, .. } | TimeExpr::CountOn(_, inner) => self.expr(inner),
                TimeExpr::Math { left, right, .. } => self.exprs([left, right]),
                TimeExpr::Left(timer) | TimeExpr::IsRunning(timer) => self.exprs(&timer.instance),
            },
            ExprKind::Roll(roll) | ExprKind::KeptDice(roll, _) => self.roll(roll),
            ExprKind::Successes {
                pool,
                threshold: number,
            }
            | ExprKind::BestDice {
                pool,
                count: number,
                ..
            }
            | ExprKind::Die {
                pool,
                place: number,
            } => {
                self.pool(pool);
                self.expr(number);
            }
            ExprKind::Aggregate(aggregate) => {
                self.each(&aggregate.each);
                self.expr(&aggregate.value);
            }
            ExprKind::Naming(named, value) => {
                self.exprs(named.iter().map(|named| &named.value));
                self.expr(value);
            }
            ExprKind::PickAmong(pick) => {
                self.each(&pick.each);
                self.expr(&pick.value);
            }
            ExprKind::BestFew(few) => {
                self.each(&few.each);
                self.exprs([&few.value, &few.count]);
            }
        }
    }

    fn field(&mut self, place: &'a FieldRef) {
        self.exprs(place.member.as_deref());
    }

    fn arguments(&mut self, arguments: &'a [Argument]) {
        for argument in arguments {
            if let Argument::Given(value) = argument {
                self.expr(value);
            }
        }
    }

    fn comparison(&mut self, comparison: &'a Comparison) {
        self.exprs([&comparison.left, &comparison.right]);
    }

    fn roll(&mut self, roll: &'a Roll) {
        match &roll.dice {
            Rolled::Written(dice) => self.exprs([&dice.count, &dice.sides]),
            Rolled::Held { value, copies } => self.exprs([copies, value]),
        }
    }

    fn pool(&mut self, pool: &'a Pool) {
        if let Pool::Rolled(roll) = pool {
            self.roll(roll);
        }
    }

    fn each(&mut self, each: &'a Each) {
        (self.0)(Piece::Things(&each.things));
        self.exprs(&each.filter);
    }

    fn inside_things(&mut self, things: &'a Things) {
        match &things.kind {
            ThingsKind::Options(_)
            | ThingsKind::Family { .. }
            | ThingsKind::Entries(..)
            | ThingsKind::Characters(_)
            | ThingsKind::Parts(_) => {}
            ThingsKind::Faces(pool) => self.pool(pool),
            ThingsKind::Range { low, high } => self.exprs([low, high]),
            ThingsKind::Taken(_, several) => self.expr(several),
            ThingsKind::Values(values) => self.exprs(values),
        }
    }

    fn inside_step(&mut self, step: &'a Step) {
        match &step.kind {
            StepKind::Stop => {}
            StepKind::Naming(named, step) => {
                self.exprs(named.iter().map(|named| &named.value));
                self.block([&**step]);
            }
            StepKind::Let(_, value)
            | StepKind::Remove { entry: value, .. }
            | StepKind::Do(value)
            | StepKind::Report { value, .. } => self.expr(value),
            StepKind::If(branches, otherwise) => {
                for branch in branches {
                    self.expr(&branch.condition);
                    self.block(&branch.then);
                }
                self.block(otherwise);
            }
            StepKind::For(order, body) => {
                self.each(&order.each);
                self.exprs(&order.rank);
                self.block(body);
            }
            StepKind::Repeat(repeat) => {
                self.expr(&repeat.count);
                self.exprs(&repeat.until);
                self.block(&repeat.body);
            }
            StepKind::Assign(assignment) => {
                match &assignment.place {
                    Place::Local { read: place, .. } | Place::Cell { entry: place, .. } => {
                        self.expr(place)
                    }
                    Place::Field(_, place) => self.field(place),
                }
                let (Change::To(value)
                | Change::By(_, value)
                | Change::Membership { option: value, .. }) = &assignment.change;
                self.expr(value);
            }
            StepKind::Mark(mark) => {
                self.exprs(&mark.amount);
                self.layers(mark.armour.iter().flatten());
                self.marked(&mark.marked);
            }
            StepKind::Clear(clear) => {
                if let Cleared::One(place) = &clear.cleared {
                    self.field(place);
                }
                self.exprs(&clear.amount);
            }
            StepKind::Add { arguments, .. } => self.arguments(arguments),
            StepKind::RemoveEach { each, .. } => self.each(each),
            StepKind::Restart(restart) => {
                self.exprs(&restart.one);
                self.exprs(&restart.length);
            }
            StepKind::Ask(choice) => self.choice(choice),
            StepKind::Make(made) => self.made(made),
            StepKind::Note(sentence) | StepKind::Refuse(sentence) => self.sentence(sentence),
        }
    }

    fn sentence(&mut self, sentence: &'a Sentence) {
        for part in &sentence.parts {
            if let SentencePart::Value(value) = part {
                self.expr(value);
            }
        }
    }

    fn marked(&mut self, marked: &'a Marked) {
        self.field(&marked.track);
        self.marking_rules(&marked.during);
    }

    fn marking_rules(&mut self, rules: &'a [MarkingRule]) {
        for (members, response) in rules.iter().flat_map(|rule| &rule.cases) {
            self.members(members);
            self.response(response);
        }
    }

    fn members(&mut self, members: &'a Members) {
        if let Members::Named(_, filter) = members {
            self.exprs(filter);
        }
    }

    fn response(&mut self, response: &'a Response) {
        self.exprs(&response.condition);
        self.steps(&response.steps);
    }

    fn layers(&mut self, layers: impl IntoIterator<Item = &'a Layer>) {
        for protection in layers.into_iter().flat_map(|layer| &layer.protections) {
            self.members(&protection.members);
            self.exprs(&protection.condition);
            self.exprs(&protection.unless);
            self.steps(&protection.first);
            self.effect(&protection.effect);
            self.exprs(&protection.at_least);
            self.steps(protection.then.as_ref().map(|then| &then.steps));
        }
    }

    fn effect(&mut self, effect: &'a Effect<Amount, Marked>) {
        match effect {
            Effect::Subtract { amount } => self.expr(&amount.value),
            Effect::Divide { by, .. } | Effect::Multiply { by } => self.expr(&by.value),
            Effect::Soak { with } => self.marked(with),
            Effect::Formula { leaves } => self.expr(&leaves.value),
        }
    }

    fn choice(&mut self, choice: &'a Choice) {
        self.exprs(&choice.condition);
        self.exprs(&choice.count);
        for option in &choice.options {
            match &option.offers {
                Offers::Itself { condition, .. } => self.exprs(condition),
                Offers::Each(each) => self.each(each),
                Offers::Several(several) => {
                    self.exprs(&several.filter);
                    self.exprs(&several.copies);
                    self.exprs(&several.condition);
                }
            }
            self.exprs(&option.rank);
            self.steps(&option.steps);
        }
        self.steps(&choice.otherwise);
    }

    fn made(&mut self, made: &'a Move) {
        match &made.total {
            Total::Plain(total) => self.expr(total),
            Total::Modified(roll) => self.exprs([&roll.dice, &roll.modifier]),
        }
        self.exprs(made.plus.as_ref().map(|plus| &plus.value));
        for result in &made.results {
            self.exprs(&result.band.low);
            self.exprs(&result.band.high);
            self.steps(&result.steps);
        }
    }

    fn allowed(&mut self, allowed: &'a Allowed) {
        self.exprs(&allowed.default);
        self.exprs(allowed.range.ends());
    }

    fn parameters(&mut self, parameters: &'a [Parameter]) {
        for parameter in parameters {
            self.allowed(&parameter.allowed);
        }
    }

    fn tables(&mut self, model: &'a Model) {
        for table in &model.tables {
            self.exprs(table.columns.iter().flat_map(|column| &column.cells));
            if let Rows::ByRange(bands) = &table.rows {
                for band in bands {
                    self.exprs(band.low.iter().chain(&band.high));
                }
            }
        }
    }

    fn sheet(&mut self, model: &'a Model) {
        for field in &model.fields {
            self.exprs(field.range.ends());
            self.exprs(&field.start);
            self.exprs(&field.only_if);
            if let Some(marking) = &field.marking {
                self.exprs(&marking.formula);
                self.marking_rules(&marking.rules);
                if let Some(overflow) = &marking.overflow {
                    self.field(&overflow.into);
                }
            }
        }
        for entries in model.lists.iter().filter_map(|list| list.body.as_ref()) {
            self.entries(entries);
        }
    }

    fn entries(&mut self, entries: &'a Entries) {
        for allowed in entries.cells.iter().flat_map(|cell| &cell.declared) {
            self.allowed(allowed);
        }
        for rule in &entries.rules {
            self.exprs(&rule.filter);
            self.response(&rule.response);
        }
        let Some(ladder) = &entries.ladder else {
            return;
        };
        self.exprs(ladder.rooms.iter().flatten());
        for case in ladder.repeated.iter().flatten() {
            self.exprs(case.old.iter().chain(&case.new).flatten());
            self.exprs(&case.condition);
            if let Becomes::Level(level) = &case.becomes {
                self.expr(level);
            }
        }
        self.steps(&ladder.past_the_top);
        self.steps(&ladder.on_moving_up);
    }

    fn actions(&mut self, model: &'a Model) {
        for body in model.values.iter().flat_map(|value| &value.body) {
            self.parameters(&body.parameters);
            self.expr(&body.value);
        }
        for body in model.actions.iter().flat_map(|action| &action.body) {
            self.parameters(&body.parameters);
            for guard in &body.guards {
                self.expr(&guard.condition);
                self.sentence(&guard.reason);
            }
            self.steps(&body.steps);
            for response in &body.rules {
                self.response(response);
            }
            self.exprs(&body.gives);
        }
        if let Some(out_of_play) = &model.out_of_play {
            self.expr(&out_of_play.when);
            self.sentence(&out_of_play.because);
        }
    }

    fn reactions(&mut self, model: &'a Model) {
        for rule in &model.rules {
            if let Trigger::Watch(watching) = &rule.trigger
                && let Some(watcher) = &watching.body
            {
                self.exprs(&watcher.filter);
                self.expr(&watcher.watched);
                self.response(&watcher.response);
            }
        }
        for timing in model.windows.iter().flat_map(|window| &window.timing) {
            self.exprs(&timing.filter);
            self.exprs(&timing.condition);
            self.exprs(&timing.paused_while);
            if let Some(Aim::Heals(track) | Aim::Marks(track)) = &timing.aim {
                self.field(track);
            }
        }
        for length in model.windows.iter().flat_map(|window| &window.length) {
            self.expr(&length.value);
        }
        for opening in model.windows.iter().flat_map(|window| &window.opening) {
            self.exprs(&opening.amount);
            self.steps(&opening.steps);
        }
    }
}
