"""Plays a few events, saves while a question is waiting, and answers it after resuming."""

import sys

import harm


def show(outcome: harm.Outcome) -> None:
    match outcome:
        case harm.Done(trace=trace):
            for step in trace:
                print(step)
        case harm.Refused(reason=reason):
            print(f"refused: {reason}")
        case harm.Asked(question=question):
            print(f"asked: {question.name}")
            for option in question.options:
                print(f"- {option.value}")


game = harm.Game("keepers", seed=7)
ada = game.add_character("Ada", stress=2)

show(ada.apply("harm", level="standard", name="Deep cut", area="body"))
show(ada.apply("tend", name="Deep cut"))
show(ada.apply("harm", level="extreme", name="Impaled", area="body"))

# This text is all that another process would need, tomorrow.
save = game.save()

resumed = harm.Game("keepers", save=save)
for misfit in resumed.misfits():
    print(misfit, file=sys.stderr)
show(resumed.answer("resist"))
print("harms:", resumed.character("Ada").value("count(harms)"))
