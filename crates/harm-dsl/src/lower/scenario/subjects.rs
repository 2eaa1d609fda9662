//! Event lines, and how any line is played for each of its characters.

use crate::{
    ir::{BinOp, Crowd, EventCall, Node, Place, Point, Summary},
    lower::{
        Lowerer,
        characters::{apart, check_somebody, crowd_around, on, source_of},
        frame::Temp,
        message::Message,
    },
    model::{Argument, Each, EventLine, Expr, ExprKind, NOBODY, Piece, Sheet, Subject, Type},
    source::Span,
    syntax::Attempt,
};

impl<'a> Lowerer<'a> {
    pub(super) fn event_line(&mut self, line: &'a EventLine, span: Span) -> Node {
        // Where several must be refused, it is enough that one of them is.
        let is_refused_whole = line.attempt == Attempt::Refused && are_several(&line.subjects);
        let attempt = if is_refused_whole {
            Attempt::Must
        } else {
            line.attempt
        };
        let values = given(&line.arguments).collect();
        let mut body = self.for_subjects(&line.subjects, values, span, |this| {
            this.event_call(line, attempt, span)
        });
        if is_refused_whole {
            let words = self.sources.text(line.words).into();
            let start = Node::trace(Point::SeveralRefused(line.event, words), span, vec![]);
            body = Node::Block(vec![start, Node::Refused(Box::new(body), line.event, span)]);
        }
        Node::Line(Box::new(body), self.answers(&line.answers), span)
    }

    /// The event's code is best written apart for each character that an argument may be.
    fn event_call(&mut self, line: &'a EventLine, attempt: Attempt, span: Span) -> Node {
        let mut arguments = self.arguments(&line.arguments);
        let mut steps = vec![];
        let mut characters = vec![];
        if given(&line.arguments).any(|value| value.ty == Type::Character && value.known.is_none())
        {
            let params = self.program().events[line.event].params.iter();
            let types: Vec<Type> = params.map(|param| param.ty).collect();
            for ((argument, written), ty) in arguments.iter_mut().zip(&line.arguments).zip(types) {
                *argument = self.reusable(std::mem::replace(argument, Node::NOTHING), &mut steps);
                if let (Node::Read(Place::Local(local)), Type::Character) = (&*argument, ty) {
                    let source = given(std::slice::from_ref(written)).find_map(source_of);
                    characters.push((Temp(*local), source));
                }
            }
        }
        let mut call = Node::Event(Box::new(EventCall {
            event: line.event,
            arguments,
            attempt,
            span,
        }));
        let is_fresh = !are_several(&line.subjects)
            && steps
                .iter()
                .all(|step| Summary::of(step, self.program()).writes.is_empty());
        for (who, source) in characters {
            if let Some(source) = source.filter(|_| is_fresh) {
                call = call.after(vec![self.confirm_filter(who, source, span)]);
            }
            let among = source.map_or(Crowd::Everyone, |source| crowd_around(&source.things));
            call = apart(who.0, among, call);
        }
        call.after(steps)
    }

    /// Tests again the `where` that has just let a character be found. That cannot fail, but it shows
    /// the optimiser what is true of them: an attack on one who is standing needs no code for the fallen.
    fn confirm_filter(&mut self, who: Temp, source: &'a Each, span: Span) -> Node {
        let Some(filter) = source
            .filter
            .as_ref()
            .filter(|filter| self.only_reads(filter))
        else {
            return Node::NOTHING;
        };
        self.hold_in(who, source.item);
        let fails = Node::All(vec![
            who.with(BinOp::Ne, NOBODY),
            self.expr(filter).negated(),
        ]);
        let message = Message::new("the character who was found does not pass the `where`");
        fails.then(message.fault(span, "this is a fault in harm: please report it"))
    }

    /// Runs what `body` builds on the sheet of each subject in turn. `values` are all that it uses.
    pub(super) fn for_subjects(
        &mut self,
        subjects: &'a [Subject],
        values: Vec<&'a Expr>,
        span: Span,
        body: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        if let [Subject::Named(who)] = subjects {
            let body = body(self);
            return self.on_sheet(Sheet::Of(*who), body);
        }

        let mut steps = vec![];
        let outer = std::mem::replace(&mut self.frame.speaks_for_anyone, true);
        if are_several(subjects) {
            for value in values {
                self.work_out_once(value, &mut steps);
            }
        }
        let body = body(self);
        self.frame.worked_out.clear();
        self.frame.speaks_for_anyone = outer;

        for subject in subjects {
            steps.push(self.for_subject(subject, body.clone(), span));
        }
        Node::Block(steps)
    }

    fn for_subject(&mut self, subject: &'a Subject, body: Node, span: Span) -> Node {
        self.budget.charge(Summary::of(&body, self.program()).nodes);
        if !self.may_go_on(span) {
            return Node::NOTHING;
        }
        match subject {
            Subject::Named(who) => self.on_sheet(Sheet::Of(*who), body),
            Subject::Several(things) => self.each_of(things, |_, who| on(who, body)),
            Subject::Held(character) => {
                let who = self.temp();
                let name = self.sources.text(character.span);
                Node::Block(vec![
                    who.set(self.expr(character)),
                    check_somebody(who, name, character.span),
                    on(who, body),
                ])
            }
        }
    }

    /// A value is worked out once for all, unless it reads each character's own sheet. Then just the
    /// dice in it are.
    fn work_out_once(&mut self, value: &'a Expr, steps: &mut Vec<Node>) {
        if !self.model.reads_of([value]).needs_self {
            let kept = self.temp();
            steps.push(kept.set(self.expr(value)));
            self.frame.worked_out.push((value, kept));
            return;
        }
        // What lies inside these may read the names that they give.
        let gives_names = matches!(
            value.kind,
            ExprKind::Aggregate(_)
                | ExprKind::BestFew(_)
                | ExprKind::PickAmong(_)
                | ExprKind::Naming(..)
                | ExprKind::Among(_)
                | ExprKind::CellByOption(_)
        );
        if gives_names {
            return;
        }
        Piece::Expr(value).children(&mut |part| {
            if let Piece::Expr(part) = part
                && !self.only_reads(part)
            {
                self.work_out_once(part, steps);
            }
        });
    }
}

fn are_several(subjects: &[Subject]) -> bool {
    !matches!(subjects, [Subject::Named(_) | Subject::Held(_)])
}

/// The values that are written among some arguments.
pub(super) fn given(arguments: &[Argument]) -> impl Iterator<Item = &Expr> {
    arguments.iter().filter_map(|argument| match argument {
        Argument::Given(value) => Some(value),
        Argument::HandedOn(_) | Argument::LeftOut => None,
    })
}
