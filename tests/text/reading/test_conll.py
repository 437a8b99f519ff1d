import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.text.document import Document, Sentence, Token
from resolver.text.reading.conll import read_conll, write_conll
from resolver.text.reading.files import read_documents
from resolver.text.sources import spaced
from tests.text.documents import CONLL, CONLLU

CHAINS = [[(0, 0, 3), (1, 0, 1)], [(0, 0, 1)]]


def read(name, text, encoding="utf-8"):
    return read_documents((name, text.encode(encoding)))


@pytest.mark.parametrize("name", ["a.conll", "a.v4_gold_conll", "a.key", "a.txt"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_conll_2012(name, newline):
    [source] = read(name, CONLL.replace("\n", newline))
    assert (source.label, source.chains) == ("news/a part 001", CHAINS)
    assert [(one.text(), one.speaker) for one in source.document.sentences] == [
        ("Ann's dog", "Bo Lee"),
        ("It", ""),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_conllu(newline):
    [source] = read("A.CONLLU", CONLLU.replace("\n", newline))
    first, second = source.document.sentences
    assert (source.name, source.chains) == ("talk", CHAINS)
    assert [one.type for one in source.annotations] == ["animal", "person", "animal"]
    assert (first.text(), first.speaker, first.addressee) == ("Ann's dog", "Bo", "Cy")
    assert second.paragraph == 1


def test_spans_say_nothing_of_chains():
    assert read("a.conll", CONLL)[0].spans == [(0, 0, 1), (0, 0, 3), (1, 0, 1)]


def test_words_are_spaced_as_written():
    words = ["He", "said", ",", '"', "I", "do", "n't", "(", "yet", ")", ".", '"', "Fine"]
    assert Sentence(tuple(spaced(words))).text() == 'He said, "I don\'t (yet)." Fine'


@given(st.dictionaries(st.tuples(st.integers(0, 5), st.integers(1, 3)), st.integers(0, 99)))
def test_written_chains_read_back(chain_of):
    chains = {}
    for (start, length), chain in chain_of.items():
        own, end = chains.setdefault(chain % 3, set()), start + length
        # Brackets cannot say which of two crossing mentions of one chain ends first.
        if not any(a < start < b - 1 < end - 1 or start < a < end - 1 < b - 1 for _, a, b in own):
            own.add((0, start, end))
    document = Document("a b", (Sentence(tuple(map(Token, ["#", "two words", *"cdefgh"]))),))
    [source] = read_conll(write_conll(document, map(list, chains.values())), "a.conll")
    assert set(map(frozenset, source.chains)) == set(map(frozenset, chains.values()))
    assert (source.name, source.document.word_count) == ("a b", 8)


@pytest.mark.parametrize("closing", ["1)", "person-1)"])
def test_conllu_obeys_the_order_of_its_entity_header(closing):
    words = [("Ann", "(person-1"), ("Lee", closing), ("met", ""), ("Bo", "(person-2)")]
    rows = "".join(
        f"{n}\t{word}" + "\t_" * 7 + f"\tEntity={it}\n" for n, (word, it) in enumerate(words, 1)
    )
    text = f"# global.Entity = etype-GRP\n# newdoc id = a\n{rows}\n# newdoc id = b\n{rows}"
    for source in read("a.conllu", text):
        assert source.annotations == (((0, 0, 2), "1", "person"), ((0, 3, 4), "2", "person"))


def test_conll_2012_brackets_are_brackets():
    rows = "".join(f"a 0 0 {word} -\n" for word in ("Acme", "-LRB-", "AC", "-RRB-", "/."))
    [source] = read("a.conll", f"#begin document (a)\n{rows}#end document")
    assert source.document.sentences[0].text() == "Acme (AC)."
