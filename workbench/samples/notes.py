"""The notes of several groups as one list."""

from collections.abc import Mapping, Sequence


def notes_of_groups(notes: Mapping[str, Sequence[str]]) -> list[str]:
    """What holds for every group, once; then each group's own notes under its name."""
    shared = [note for note in next(iter(notes.values())) if all(note in own for own in notes.values())]
    each = [f"{name}: {note}" for name, own in notes.items() for note in own if note not in shared]
    return [*(f"Every group: {note}" for note in shared), *each]
