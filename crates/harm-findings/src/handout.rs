//! A ruleset's handout for players, as Markdown or as a page of HTML to print.

use std::f64::consts::TAU;

use harm_dsl::internals::handout::{self, Blank, Block, Chapter, Item, Prose, Run, Section, Table};
use harm_engine::Ruleset;
use maud::{Markup, html};

use crate::page::document;

const STYLE: &str = include_str!("handout.css");

/// A page or two that a player can play from: a blank sheet, what can happen to it, and the tables.
#[derive(Debug)]
pub struct Handout(handout::Handout);

impl Handout {
    /// The handout for a ruleset, with its house rules and settings as they stand.
    pub fn of(ruleset: &Ruleset) -> Self {
        Self(ruleset.handout())
    }

    /// As Markdown.
    pub fn markdown(&self) -> String {
        self.0.markdown()
    }

    /// As one page of HTML, laid out for A4. It loads nothing and runs nothing.
    pub fn html(&self) -> String {
        let handout = &self.0;
        let body = html! {
            header {
                h1 { (handout.title) }
                p { (prose(&handout.about)) }
            }
            @for own in &handout.sheets { "\n" div.sheet { (chapter(own)) } }
            "\n"
            main {
                @for own in &handout.rules { (chapter(own)) }
                "\n"
                footer { @for own in &handout.footnotes { p { (prose(own)) } } }
            }
        };
        document(&handout.title, STYLE, &body)
    }
}

fn chapter(chapter: &Chapter) -> Markup {
    html! {
        "\n"
        h2 { (chapter.heading) }
        @if !chapter.lead.is_empty() { p.lead { (prose(&chapter.lead)) } }
        div.sections { @for own in &chapter.sections { "\n" (section(own)) } }
    }
}

fn section(section: &Section) -> Markup {
    html! {
        section {
            h3 { (section.title) }
            " "
            (prose(&section.lead))
            @for own in &section.blocks { (block(own)) }
        }
    }
}

fn block(block: &Block) -> Markup {
    match block {
        Block::Paragraph(words) => html! { p { (prose(words)) } },
        Block::Aside(words) => html! { " " p.aside { (prose(words)) } },
        Block::Steps(items) => list(items),
        Block::Results(results) => html! {
            table.results {
                @for (band, items) in results {
                    tr { th { (prose(band)) } td { (list(items)) } }
                }
            }
        },
        Block::Table(own) => table(own),
    }
}

fn list(items: &[Item]) -> Markup {
    html! {
        @if !items.is_empty() {
            ul { @for item in items { li { (prose(&item.words)) (list(&item.under)) } } }
        }
    }
}

fn table(table: &Table) -> Markup {
    html! {
        table {
            @if table.heads.iter().any(|head| !head.is_empty()) {
                thead { tr { @for head in &table.heads { th { (prose(head)) } } } }
            }
            @for row in &table.rows {
                tr { @for cell in row { td { (prose(cell)) } } }
            }
        }
    }
}

fn prose(prose: &Prose) -> Markup {
    html! {
        @for run in &prose.0 {
            @match run {
                Run::Words(words) => (words),
                Run::Term(words) => i { (words) },
                Run::Title(words) => b { (words) },
                Run::Blank(Blank::Short) => span.line {},
                Run::Blank(Blank::Long) => span.line.long {},
                Run::Blank(Blank::Clock(labels)) => (clock(labels)),
                Run::Blank(Blank::Boxes(labels)) => {
                    @for label in labels {
                        span.tick { span.box {} (label) }
                    }
                }
            }
        }
    }
}

/// A circle of segments that fill clockwise from the top. Each label stands where its segment ends.
fn clock(labels: &[String]) -> Markup {
    const RADIUS: f64 = 30.0;
    const LABEL_RADIUS: f64 = 37.0;

    let point = |segment: usize, radius: f64| {
        let angle = TAU * (segment + 1) as f64 / labels.len() as f64;
        // Whole numbers, nudged off any half, so that the page is the same on every machine.
        let across = (radius * angle.sin() * 1.001).round() as i32;
        let down = (-radius * angle.cos() * 1.001).round() as i32;
        (across, down)
    };
    html! {
        svg.clock viewBox="-110 -45 220 90" role="img" aria-label={ "A clock of " (labels.len()) " segments" } {
            circle r=(RADIUS) {}
            @for (segment, label) in labels.iter().enumerate() {
                @let (x, y) = point(segment, RADIUS);
                line x2=(x) y2=(y) {}
                @if !label.is_empty() {
                    @let (x, y) = point(segment, LABEL_RADIUS);
                    @let anchor = match x { 0 => "middle", 1.. => "start", _ => "end" };
                    text x=(x) y=(y) text-anchor=(anchor) { (label) }
                }
            }
        }
    }
}
