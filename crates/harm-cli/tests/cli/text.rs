//! A name that holds markup, a formula or a terminal's escapes comes out as that text.

use std::fs;

use crate::harness::harm_in;

const NAME: &str = "=1+1,\"<b>&*x*|[a](b)\u{1b}[31m\u{7f}\u{9b}\u{202e}";
const WRITTEN: &str = r#"=1+1,\"<b>&*x*|[a](b)\u{1b}[31m\u{7f}\u{9b}\u{202e}"#;
const SHOWN: &str = r#"=1+1,"<b>&*x*|[a](b)\u{1b}[31m\u{7f}\u{9b}\u{202e}"#;

fn folder() -> tempfile::TempDir {
    let ruleset = r#"Ruleset(
        format: 1, name: "NAME", about: "NAME", credit: "NAME",
        settings: { "size": Setting(default: 1, about: "NAME") },
        tracks: { "cuts": Track(max: 2, labels: ["NAME"]), "worst": Text, "harms": List() },
        events: {
            "hit": Event(about: "NAME", takes: { "name": Text }, then: ["mark cuts size; worst = name; add harms name", Note("{name}")]),
            "rest": Event(refused_if: { "true": "NAME" }),
        },
    )"#;
    let scenario = "use \"odd.ron\" \n character \"NAME\" \n hit \"NAME\" \n try rest \n measure \"NAME\" = cuts \n measure worst";
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("odd.ron"),
        ruleset.replace("NAME", WRITTEN),
    )
    .unwrap();
    fs::write(
        folder.path().join("odd.harm"),
        scenario.replace("NAME", WRITTEN),
    )
    .unwrap();
    fs::write(
        folder.path().join("wrong.harm"),
        format!("use \"odd.ron\" \n \"{WRITTEN}\": rest # {NAME}"),
    )
    .unwrap();
    folder
}

/// What a command writes to `out`, or else prints. It holds nothing that a terminal would obey.
fn output(arguments: &str) -> String {
    let folder = folder();
    let ran = harm_in(folder.path(), &Vec::from_iter(arguments.split(' ')), "");
    assert_eq!(
        ran.status,
        if arguments.contains("wrong") { 2 } else { 0 },
        "{arguments}: {}",
        ran.errors
    );
    let text = fs::read_to_string(folder.path().join("out")).unwrap_or(ran.out + &ran.errors);
    assert!(
        !text.contains(['\u{1b}', '\u{7f}', '\u{9b}', '\u{202e}']),
        "{arguments}: {text}"
    );
    text
}

#[test]
fn in_a_terminal() {
    for command in [
        "run odd.harm",
        "odds odd.harm",
        "sim odd.harm --trials 9",
        "check wrong.harm",
    ] {
        // Off a terminal an escape is dropped, so the whole name must be seen to be there.
        assert!(output(command).contains(SHOWN), "{command}");
    }
}

#[test]
fn in_json() {
    let json = |command| serde_json::from_str::<serde_json::Value>(&output(command)).unwrap();
    let played = json("run odd.harm --json");
    assert_eq!(
        [
            &played["ruleset"],
            &played["characters"][0]["name"],
            &played["measures"]["worst"]
        ],
        [NAME; 3]
    );
    let solved = json("odds odd.harm --json");
    assert_eq!(
        [
            &solved["measures"][NAME]["mean"],
            &solved["measures"]["worst"]["distribution"][NAME]
        ],
        [1.0; 2]
    );
}

#[test]
fn in_a_spreadsheet() {
    for command in [
        "odds odd.harm --csv out",
        "sweep odd.harm size=1..2 --csv out",
    ] {
        let text = output(command);
        let rows = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(text.as_bytes())
            .into_records();
        let cells: Vec<String> = rows
            .flat_map(|row| Vec::from_iter(row.unwrap().iter().map(String::from)))
            .collect();
        assert!(
            cells.contains(&format!("'{SHOWN}")) && !cells.iter().any(|cell| cell.starts_with('=')),
            "{text}"
        );
    }
}

#[test]
fn in_a_chart() {
    let text = output("odds odd.harm --svg out");
    assert!(
        text.contains("&lt;b&gt;&amp;*x*") && !text.contains("<b>"),
        "{text}"
    );
}

#[test]
fn in_a_rulebook_page() {
    let source = harm_engine::Source::new(
        "odd.ron",
        fs::read_to_string(folder().path().join("odd.ron")).unwrap(),
    );
    let page = harm_engine::Ruleset::load(source, &Default::default())
        .unwrap()
        .rulebook();
    assert!(
        page.contains(r"\<b\>\&\*x\*\|\[a\](b)")
            && !page.contains("<b>")
            && !page.contains('\u{1b}'),
        "{page}"
    );
}
