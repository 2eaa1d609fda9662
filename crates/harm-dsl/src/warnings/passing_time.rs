//! Warns of an event in which a unit of story time can pass more than once for its character.

use crate::{
    error::{Draft, Problems},
    lower::{Job, Lowered},
    model::Model,
};

pub(super) fn warn(model: &Model, lowered: &Lowered, problems: &mut Problems) {
    let program = &lowered.program;
    let bodies = model.actions.iter().flat_map(|action| &action.body);
    let passed: Vec<_> = bodies
        .flat_map(|body| &body.passes)
        .map(|passing| passing.clock)
        .collect();

    let story_clocks = model.clocks().skip(1).zip(&model.story_time);
    for (clock, unit) in story_clocks.filter(|(clock, _)| passed.contains(clock)) {
        let unit = &unit.name;
        for &action in &model.events {
            let steps = &program.routines[lowered.routines[&Job::Action(action)]].body;
            if program.most_own_calls(steps, program.character.clocks[clock].elapse) > 1 {
                let message = format!("more than one {unit} can pass in this event");
                let help = format!(
                    "windows act when the event is over, so one that would have acted twice acts \
                     once. In a scenario, `wait 2 {unit}` takes them one at a time"
                );
                problems.warn(Draft::new(model.actions[action].name.span, message).help(help));
            }
        }
    }
}
