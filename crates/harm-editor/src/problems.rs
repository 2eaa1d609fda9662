//! A file's errors and warnings, each at a place in that file.

use harm_dsl::{Problem, Ruleset, Scenario, Severity};

use crate::{Document, Language};

impl Document<'_> {
    /// What `harm check` would say of it. An error in a file that it uses is shown where it names
    /// that file. A `.ron` file that does not start with `Ruleset` is another program's, and has none.
    pub fn problems(&self) -> Vec<Problem> {
        let source = self.source.clone();
        let checked = match self.language {
            language if !language.is_that_of(&source) => Ok(vec![]),
            Language::Ruleset => {
                Ruleset::load(source, &self.options()).map(|rules| rules.warnings().to_vec())
            }
            Language::Scenario => Scenario::check(source, &self.options()),
        };
        let problems = checked.unwrap_or_else(|error| error.problems().to_vec());
        problems
            .into_iter()
            .filter_map(|problem| self.placed_here(problem))
            .collect()
    }

    /// Another file's warnings are left to that file.
    fn placed_here(&self, mut problem: Problem) -> Option<Problem> {
        match &problem.at {
            Some(at) if at.file == self.source.name() => return Some(problem),
            _ if problem.severity == Severity::Warning => return None,
            Some(at) => {
                let file = at.file.rsplit(['/', '\\']).next().unwrap_or_default();
                let mut original = problem.clone();
                original.related.clear();
                problem.message = format!("in {file}, line {}: {}", at.line, problem.message);
                problem.related.insert(0, original);
            }
            None => {}
        }
        problem.at = Some(
            self.study()
                .base
                .clone()
                .unwrap_or_else(|| self.source.start()),
        );
        problem.fix = None;
        Some(problem)
    }
}
