//! Writes a new release's `answers.jsonl`, for `tests/releases/freeze`.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use super::{
    Case,
    asking::{Asker, Reply, paths_under},
    compare::{self, ANY_NUMBER, ANY_TEXT, ANYTHING},
    read,
};
use crate::harness::{harm, root};

/// A longer play is held by its `expect`s, its snapshot and its odds alone, to keep the data small.
const MOST_STEPS: usize = 50;

/// A chance below this is within the promised error, so a later solver may cut it off.
const NEGLIGIBLE: f64 = 1e-12;

#[test]
#[ignore = "a step of tests/releases/freeze"]
fn record_answers() {
    let folder =
        PathBuf::from(std::env::var("HARM_FREEZE_INTO").expect("run tests/releases/freeze"));
    let files = folder.join("files");
    let answers =
        File::create_new(folder.join("answers.jsonl")).expect("a release is frozen only once");
    let mut recorder = Recorder {
        asker: Asker::in_copy_of(&files),
        answers,
    };

    recorder.scenarios(&files);
    for save in paths_under(&files) {
        if let Some(stem) = save.strip_suffix(".save.json") {
            recorder.save(&save, &format!("{stem}.harm"));
        }
    }
    let list = read(&root().join("tests/releases/freezer/questions.txt"));
    let questions: Vec<&str> = list
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect();
    assert_every_flag_is_in(&questions);
    for question in questions {
        recorder.whole(question);
    }
}

struct Recorder {
    asker: Asker,
    answers: File,
}

impl Recorder {
    /// Every scenario is tested and played. Those with measures are solved and sampled too. A file of
    /// cases is only tested.
    fn scenarios(&mut self, files: &Path) {
        let paths = paths_under(files);
        let scenarios = paths
            .iter()
            .filter(|path| path.ends_with(".harm") && !path.starts_with("wrong/"));
        for (path, seed) in scenarios.zip(1..) {
            let text = read(&files.join(path));
            let lines: Vec<&str> = text.lines().collect();
            self.brief(&format!("harm test {path}"));
            if lines.iter().any(|line| line.starts_with("case ")) {
                continue;
            }
            let run = format!("harm run {path} --seed {seed} --json");
            if !lines.contains(&"snapshot") && self.count_steps(&run) <= MOST_STEPS {
                self.brief(&run);
            }
            if lines.iter().any(|line| line.starts_with("measure ")) {
                self.brief(&format!("harm odds {path} --horizon 6 --json"));
                self.brief(&format!(
                    "harm sim {path} --horizon 6 --trials 25 --seed {seed} --json"
                ));
            } else if let Some(used) = lines.iter().find_map(|line| line.strip_prefix("use ")) {
                // A copy of a bundled ruleset, as `harm list` gives it, is a stored file like any other.
                let copy = format!("rulesets/{}.ron", used.split(' ').next().unwrap());
                if paths.contains(&copy) {
                    self.brief(&format!("harm test {path} --rules {copy}"));
                }
            }
        }
    }

    fn count_steps(&mut self, run: &str) -> usize {
        self.asker.ask(run).answer["out"]["steps"]
            .as_array()
            .unwrap()
            .len()
    }

    /// A host reads the save. Then `harm play` goes on from it, and the host reads where that led.
    fn save(&mut self, save: &str, scenario: &str) {
        let open = format!(
            r#"open {{"scenario": "{scenario}", "files": "<files>", "save": "<file {save}>"}}"#
        );
        self.game_as_it_stands(&open);
        self.brief(&format!("harm play --save {save} < input/go-on.txt"));
        self.game_as_it_stands(&open);
        self.brief(r#"game play {"lines": "let die = 1d1000000"}"#);
    }

    fn game_as_it_stands(&mut self, open: &str) {
        self.brief(open);
        assert_eq!(
            self.brief("game misfits {}"),
            json!({ "misfits": [] }),
            "{open}"
        );
        for name in self.brief("game characters {}")["characters"]
            .as_array()
            .unwrap()
        {
            self.brief(&format!(r#"game sheet {{"character": {name}}}"#));
        }
    }

    fn whole(&mut self, ask: &str) -> Value {
        self.record(ask, |_| {})
    }

    fn brief(&mut self, ask: &str) -> Value {
        self.record(ask, shorten)
    }

    /// A question must succeed unless it starts with `! `, so that a slip in one is not frozen as a promise.
    fn record(&mut self, question: &str, trim: fn(&mut Value)) -> Value {
        let ask = question.strip_prefix("! ").unwrap_or(question);
        let Reply {
            answer: reply,
            errors,
        } = self.asker.ask(ask);
        let failed =
            reply.get("failure").is_some() || reply.get("status").is_some_and(|status| status != 0);
        assert_eq!(
            failed,
            question.starts_with("! "),
            "{question}\n{reply}\n{errors}"
        );
        let mut answer = reply.clone();
        keep_what_is_promised(&mut answer);
        trim(&mut answer);
        compare::keeps(&answer, &reply).unwrap();
        let case = Case {
            ask: ask.into(),
            answer,
        };
        writeln!(self.answers, "{}", json!(case)).unwrap();
        case.answer
    }
}

/// Takes out wording, and whatever else a release is free to change.
fn keep_what_is_promised(value: &mut Value) {
    match value {
        Value::Array(items) => {
            items.retain(|item| item["kind"] != "note");
            for item in items {
                keep_what_is_promised(item);
            }
        }
        Value::Object(fields) => {
            let is_in_bundled_file = fields
                .get("file")
                .and_then(Value::as_str)
                .is_some_and(|f| f.ends_with("(bundled)"));
            for (key, field) in fields {
                match key.as_str() {
                    "text" | "message" | "reason" | "svg" | "rulebook" | "save" | "version"
                        if field.is_string() =>
                    {
                        *field = ANY_TEXT.into();
                    }
                    "about" | "about_options" | "ruling" | "credit" | "help" | "label"
                    | "best_play" | "utf16" => {
                        *field = ANYTHING.into();
                    }
                    "at" | "blamed" if field.is_null() => *field = ANYTHING.into(),
                    "line" if is_in_bundled_file => *field = ANY_NUMBER.into(),
                    "column" | "end_line" | "end_column" | "remainder" => {
                        *field = ANY_NUMBER.into()
                    }
                    "problems" => {
                        field
                            .as_array_mut()
                            .unwrap()
                            .retain(|problem| problem["severity"] != "warning");
                        keep_what_is_promised(field);
                    }
                    "distribution" => {
                        field
                            .as_object_mut()
                            .unwrap()
                            .retain(|_, chance| chance.as_f64() > Some(NEGLIGIBLE));
                    }
                    _ => keep_what_is_promised(field),
                }
            }
        }
        _ => {}
    }
}

/// Leaves out the keys that are alike on every step and field. The answers to `questions.txt` hold those.
fn shorten(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                shorten(item);
            }
        }
        Value::Object(fields) => {
            if fields.contains_key("drawn_as") {
                fields.retain(|key, _| key == "name" || key == "value");
            } else if fields.contains_key("kind") {
                fields.retain(|key, _| key != "text" && key != "at");
            }
            for field in fields.values_mut() {
                shorten(field);
            }
        }
        _ => {}
    }
}

/// A command or flag that no question uses would be promised, and not held.
fn assert_every_flag_is_in(questions: &[&str]) {
    let help = harm(&["-h"]).ok();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for command in listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|command| *command != "help")
    {
        let uses = questions
            .iter()
            .filter(|line| line.split(' ').take(2).eq(["harm", command]));
        let words: Vec<&str> = uses.flat_map(|line| line.split(' ')).collect();
        assert!(
            !words.is_empty(),
            "questions.txt never runs `harm {command}`"
        );
        for line in harm(&[command, "-h"]).ok().lines() {
            if let Some(flag) = line
                .strip_prefix("      --")
                .and_then(|rest| rest.split(' ').next())
            {
                assert!(
                    words.contains(&&*format!("--{flag}")),
                    "questions.txt never gives `{command}` `--{flag}`"
                );
            }
        }
    }
}
