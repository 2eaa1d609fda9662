//! An answer as one page of HTML. It loads nothing and runs nothing.
//!
//! maud escapes every text that goes in. The chart alone goes in as it is, and plotters has escaped that.

use harm_engine::{Source, printable};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    block::{Block, Table},
    chart,
    subjects::Subject,
};

const STYLE: &str = include_str!("page.css");
const LOADS_NOTHING: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub(crate) fn html(title: &str, subject: &dyn Subject, sources: &[Source]) -> String {
    let body = html! {
        h1 { (printable(title)) }
        p.method { (printable(&subject.method())) }
        @for panel in subject.panels() {
            figure role="img" aria-label=(printable(&panel.title)) {
                (PreEscaped(chart::svg_of_panel(&panel)))
            }
        }
        @for own in subject.blocks() { (block(&own)) }
        h2 { "Where it came from" }
        @for (position, own) in sources.iter().enumerate() {
            details open[position == 0] { (source(own)) }
        }
    };
    document(title, STYLE, &body)
}

/// A whole page, which a browser will not let load or run anything.
pub(crate) fn document(title: &str, style: &'static str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(LOADS_NOTHING);
                title { (printable(title)) }
                style { (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

fn block(block: &Block) -> Markup {
    match block {
        Block::Heading(words) => html! { h2 { (printable(words)) } },
        Block::Sentence(words) => html! { p { (printable(words)) } },
        Block::Table(own) => table(own),
        Block::Lines(lines) | Block::Trace(lines) => preformatted(lines.iter().map(String::as_str)),
    }
}

fn table(table: &Table) -> Markup {
    let is_figure = |column: usize| column >= table.label_columns;
    html! {
        div.table { table {
            thead { tr {
                @for (column, cell) in table.rows[0].iter().enumerate() {
                    th.figure[is_figure(column)] { (printable(cell)) }
                }
            } }
            tbody {
                @for row in &table.rows[1..] {
                    tr {
                        @for (column, cell) in row.iter().enumerate() {
                            td.figure[is_figure(column)] { (printable(cell)) }
                        }
                    }
                }
            }
        } }
    }
}

/// A page is for passing on, so it does not say which folders its files were in.
fn source(source: &Source) -> Markup {
    let name = source.name().rsplit(['/', '\\']).next().unwrap_or_default();
    html! {
        summary { (printable(name)) }
        (preformatted(source.text().replace('\t', "    ").lines()))
    }
}

fn preformatted<'a>(lines: impl Iterator<Item = &'a str>) -> Markup {
    html! {
        pre { @for line in lines { (printable(line)) "\n" } }
    }
}
