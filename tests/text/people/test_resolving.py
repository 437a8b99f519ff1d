import pytest

from resolver.text import people
from resolver.text.detection import find_mentions, given_mentions
from resolver.text.parsing import Parser
from tests.text.needs import needs_model
from tests.text.trees import document


def marked(parsed, *texts):
    spans = [
        (number, start, end)
        for number, sentence in enumerate(parsed.sentences)
        for start in range(len(sentence))
        for end in range(start + 1, len(sentence) + 1)
        if sentence.text(start, end) in texts
    ]
    return given_mentions(parsed, spans)


@needs_model
def test_the_five_mentions_of_figure_3_join_in_one_entity():
    parsed = Parser().parse(
        "The club has hired Larry Bowa, their new manager for 2001. "
        "The fiery Bowa once played shortstop here. "
        "On Monday, 54 year-old Bowa met the press. He promised a better season."
    )
    texts = ["Larry Bowa", "their new manager for 2001", "The fiery Bowa", "54 year-old Bowa", "He"]
    [(members, entity)] = people.entities(parsed, marked(parsed, *texts))
    assert members == [0, 1, 2, 3, 4]
    assert (entity.first, entity.last) == ("Larry", "Bowa")
    assert (entity.gender, entity.number) == ("male", "singular")


@needs_model
@pytest.mark.parametrize("system", ["joint", "first-mention", "mention-only"])
def test_people_are_joined_by_the_model_and_things_by_the_sieve(system):
    parsed = Parser().parse(
        "Mary Tate sold the mill to John Reed. She had run the mill for years. "
        "Mr. Reed said that he would keep it open."
    )
    mentions = find_mentions(parsed)
    chains = people.resolve(parsed, mentions, people.PeopleModel.default().with_system(system))
    assert [[mentions[one].text for one in chain] for chain in chains.groups() if chain[1:]] == [
        ["Mary Tate", "She"],
        ["the mill", "the mill", "it"],
        ["John Reed", "Mr. Reed", "he"],
    ]
    by_model = {mentions[link.mention].text for link in chains.links if link.name == "joint"}
    assert by_model == {"She", "Mr. Reed", "he"}


@pytest.mark.parametrize(
    ("trees", "groups"),
    [([], []), (["Rain/NN/-1/ROOT"], [[0]]), (["She/PRP/-1/ROOT", "He/PRP/-1/ROOT"], [[0], [1]])],
)
def test_documents_with_nothing_to_join(trees, groups):
    parsed = document(*trees)
    assert people.resolve(parsed, find_mentions(parsed)).groups() == groups
    assert [members for members, _ in people.entities(parsed, find_mentions(parsed))] == groups
