//! A handout as Markdown.

use super::page::{Blank, Block, Chapter, Handout, Item, Prose, Run, Section};
use crate::rulebook::markdown::{Bullet, Page, escaped, sentences};

impl Handout {
    /// Whatever a ruleset says stays text in it.
    pub fn markdown(&self) -> String {
        let mut page = Page::default();
        page.heading(1, &escaped(&self.title));
        page.paragraph(&prose(&self.about));
        for own in self.sheets.iter().chain(&self.rules) {
            chapter(&mut page, own);
        }
        page.paragraph("---");
        for footnote in &self.footnotes {
            page.paragraph(&prose(footnote));
        }
        page.finish()
    }
}

fn chapter(page: &mut Page, chapter: &Chapter) {
    page.heading(2, chapter.heading);
    page.paragraph(&prose(&chapter.lead));
    for own in &chapter.sections {
        section(page, own);
    }
}

fn section(page: &mut Page, section: &Section) {
    let title = format!("**{}:**", escaped(&section.title));
    page.paragraph(&sentences([title, prose(&section.lead)]));
    for block in &section.blocks {
        match block {
            Block::Paragraph(words) | Block::Aside(words) => page.paragraph(&prose(words)),
            Block::Steps(items) => page.bullets(&bullets(items)),
            Block::Results(results) => {
                let results = results.iter().map(|(band, items)| result(band, items));
                page.bullets(&results.collect::<Vec<_>>());
            }
            Block::Table(table) => {
                let cells = |row: &Vec<Prose>| row.iter().map(prose).collect::<Vec<_>>();
                page.table(&cells(&table.heads), table.rows.iter().map(cells));
            }
        }
    }
}

/// A table's cell cannot hold a list, so results are a list too.
fn result(band: &Prose, items: &[Item]) -> Bullet {
    let head = format!("On {}", prose(band));
    match items {
        [only] => Bullet {
            words: format!("{head}: {}", prose(&only.words)),
            under: bullets(&only.under),
        },
        _ => Bullet::over(&head, bullets(items)),
    }
}

fn bullets(items: &[Item]) -> Vec<Bullet> {
    let bullets = items.iter().map(|item| Bullet {
        words: prose(&item.words),
        under: bullets(&item.under),
    });
    bullets.collect()
}

fn prose(prose: &Prose) -> String {
    let runs = prose.0.iter().map(|run| match run {
        Run::Words(words) => escaped(words),
        Run::Term(words) => format!("*{}*", escaped(words)),
        Run::Title(words) => format!("**{}**", escaped(words)),
        Run::Blank(Blank::Boxes(labels)) => labelled("☐", labels),
        Run::Blank(Blank::Clock(labels)) => labelled("◯", labels),
        Run::Blank(Blank::Short) => "\\_".repeat(4),
        Run::Blank(Blank::Long) => "\\_".repeat(12),
    });
    runs.collect()
}

fn labelled(mark: &str, labels: &[String]) -> String {
    let marks = labels
        .iter()
        .flat_map(|label| [mark.into(), escaped(label)]);
    sentences(marks)
}
