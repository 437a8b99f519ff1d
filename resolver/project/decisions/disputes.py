"""Give a share of the pairs to two curators, and settle those on which they disagree."""

from dataclasses import replace

from resolver.core.wording import quoted
from resolver.errors import InputError
from resolver.project.decisions import answers
from resolver.project.store.keys import Key
from resolver.project.store.state import Session
from resolver.project.views import second_opinions


def set_overlap(session: Session, share: float, *, expected: int | None = None) -> None:
    """Ask a second curator about this share of the answered pairs, from 0 to 1."""
    if not isinstance(share, int | float) or not 0 <= share <= 1:
        raise InputError(f"The share of pairs for a second curator is from 0 to 1, not {share!r}.")
    with session.writing(expected) as state:
        if share != second_opinions.overlap(state):
            summary = f"Gave {share:.0%} of the pairs to a second curator"
            state.step("overlap", summary).put_json(Key.OVERLAP, share)


def settle(
    session: Session, left: str, right: str, same: bool, *, expected: int | None = None
) -> None:
    """End a disagreement on two records. The decisions that contradict `same` are replaced."""
    answers.check_answer(same)
    summary = f"Settled that {left} and {right} are {'the same' if same else 'different'}"
    with session.writing(expected) as state:
        one, other = state.rows_of([left, right]).tolist()
        open_ = [
            it for it in second_opinions.disputed(state) if {it.left, it.right} == {one, other}
        ]
        if not open_:
            raise InputError(f"There is no disagreement on {quoted(left)} and {quoted(right)}.")
        edit = answers.regrouping(state, one, other, bool(same))
        step = edit.commit(
            "settle", summary, True, records=[str(left), str(right)], same=bool(same)
        )
        step.withdraw(open_)
        step.decide(*(replace(it, settled=True) for it in open_))
