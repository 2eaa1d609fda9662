//! Every answer as a page, a chart and a spreadsheet.

use crate::harness::harm_on;

const RULES: &str = r#"Ruleset(format: 1, name: "<b>Game</b>",
    settings: { "edge": Setting(default: 0) },
    stats: { "guard": Number(default: 0) },
    tracks: { "hurt": Number, "out": Flag },
    escalation: { "collapse": Rule(about: "</pre><b>Down</b>", on_reaching: "hurt >= 4", then: "out = true") },
    events: { "hit": Event(takes: { "amount": Number }, then: "hurt += max(0, amount + edge - guard)") })"#;

const SCENARIO: &str = r#"use "r.ron"
    # </pre><script>alert(1)</script>
    character "<b>Ana</b>"
    repeat 2 { hit 1d3 }
    measure "=<b>out</b>" = out
    measure "<b>hurt</b>" = hurt given hurt<6 each round
    target "=<b>out</b>" 0 to 1"#;

const QUESTIONS: [&str; 9] = [
    "odds s.harm",
    "sim s.harm --trials 50",
    "why s.harm =<b>out</b>",
    "levers s.harm =<b>out</b>",
    "tune s.harm edge=0..2",
    "tune s.harm edge=0..1 guard=0..1 hurt=0..1",
    "sweep s.harm edge=0..2 guard=0..1 --trials 50",
    "diff s.harm r.ron r.ron",
    "dice 1d6<3 --rules r.ron",
];

fn printed(question: &str, form: &str) -> String {
    harm_on(
        &[("s.harm", SCENARIO), ("r.ron", RULES)],
        &format!("{question} --{form}"),
    )
    .ok()
}

#[test]
fn a_page_has_charts_and_sources_and_needs_no_network() {
    for question in QUESTIONS {
        let page = printed(question, "html");
        assert!(
            page.contains("<svg") && page.contains("name: &quot;&lt;b&gt;Game"),
            "{question}"
        );
        let elsewhere = page.replace("http://www.w3.org/2000/svg", "");
        for fetching in ["http://", "https://", "src=", "href=", "url("] {
            assert!(!elsewhere.contains(fetching), "{question}: {fetching}");
        }
    }
}

#[test]
fn users_text_stays_text() {
    for question in QUESTIONS {
        for form in ["html", "svg"] {
            let text = printed(question, form);
            assert!(
                !text.contains("<b>") && !text.contains("<script"),
                "{question} --{form}"
            );
        }
        let sheet = printed(question, "csv");
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(sheet.as_bytes());
        let rows: Vec<csv::StringRecord> = reader.records().map(Result::unwrap).collect();
        assert!(rows.len() > 1, "{question}");
        assert!(
            rows.iter().flatten().all(|cell| !cell.starts_with('=')),
            "{sheet}"
        );
    }
}

#[test]
fn a_sweep_over_two_things_is_a_heat_map_with_a_tile_for_each_point() {
    let chart = printed("sweep s.harm edge=0..1 guard=0..2", "svg");
    // With no edge and no guard, two d3 come to 4 or more in six ways of nine.
    assert!(
        chart.contains("\n66.67%\n") && !chart.contains("<polyline"),
        "{chart}"
    );
}
