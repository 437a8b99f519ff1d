"""Tables of mentions from marked text, so that tests of names need no parser."""

import re

import pandas as pd

from resolver.tables.records import Records
from resolver.text.columns import COLUMNS

TYPES = {"p": "person", "o": "organisation", "l": "place"}
_MARK = re.compile(r"\[(.+?) ([pol])(\d)\]")


def marked(*documents):
    """`[Ann Lee p1]` is a person of chain 1; o is an organisation, and l a place.

    A bar parts sentences, the first of which is the third of its document. A capital marks a name.
    """
    rows, latest = [], {}
    for document, text in enumerate(documents):
        for number, sentence in enumerate(text.split("|"), start=3):
            for found in _MARK.finditer(sentence):
                words, kind, chain = found[1], TYPES[found[2]], f"{document}#{found[3]}"
                start = len(_MARK.sub(r"\1", sentence[: found.start()]))
                antecedent, latest[chain] = latest.get(chain, ""), f"m{len(rows)}"
                rows.append(
                    dict.fromkeys(COLUMNS, "")
                    | {
                        "record_id": latest[chain],
                        "mention": words,
                        "name": words * words[0].isupper(),
                        "head": "" if words in ("he", "she", "it") else words.split()[-1].lower(),
                        "type": kind,
                        "document": f"d{document}",
                        "sentence": _MARK.sub(r"\1", sentence),
                        "sentence_number": str(number),
                        "start": str(start),
                        "end": str(start + len(words)),
                        "chain": chain,
                        "antecedent": antecedent,
                        "link": "strict-head" * bool(antecedent),
                    }
                )
    return Records.from_frame(pd.DataFrame(rows), id="record_id")
