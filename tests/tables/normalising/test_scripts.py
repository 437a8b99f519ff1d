import pyarrow as pa

from resolver.tables.normalising.scripts import romanised
from resolver.tables.texts import TYPE


def test_romanising_keeps_words_and_members():
    forms = pa.array(["서울 12 | αθηνα", "", "ъ b", "თბილისი", "محمد علي"], TYPE)
    assert romanised(forms).to_pylist() == ["seoul 12 | athina", "", "a b", "tbilisi", "mhmd ly"]
