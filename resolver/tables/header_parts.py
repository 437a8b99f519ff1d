"""What a header says about the columns that it goes with."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from resolver.tables.numbered import header_words

_PARTS = {
    "address": (
        "address addr adresse adres direccion indirizzo endereco street strasse rue calle house "
        "housenumber hausnummer flat apt apartment suite building line city town suburb locality "
        "village ort stadt ville ciudad plaats postcode postal postalcode zip zipcode plz cp cep "
        "county state province region bundesland country land pays pais lat latitude lon lng long "
        "longitude streetaddress addressline box straat huisnummer woonplaats wohnort commune "
        "municipio provincia localidad comune citta cidade rua bairro"
    ),
    "date": "year yr yyyy jahr annee ano month mon mo mm monat mois mes day dy dd jour dia",
    "name": (
        "first firstname fname given givenname forename forenames vorname prenom middle middlename "
        "last lastname lname family familyname surname nachname apellido apellidos cognome "
        "voornaam tussenvoegsel achternaam"
    ),
}
_PART_OF_WORD = {word: part for part, words in _PARTS.items() for word in words.split()}
_UNITS = {"currency", "ccy", "curr", "wahrung", "waehrung", "devise", "moneda", "unit", "uom"}
_UNITS |= {"moeda", "valuta", "divisa", "waluta", "валюта"}
_LABELS = {"type", "label", "kind", "typ", "art", "tipo", *_UNITS}
_COORDINATES = {"lat", "latitude", "lon", "lng", "long", "longitude"}
_AMOUNTS = {"amount", "amt", "total", "paid", "payment", "spend", "revenue", "sales", "quantity"}
_AMOUNTS |= {
    "qty",
    "donation",
    "betrag",
    "umsatz",
    "montant",
    "importe",
    "importo",
    "bedrag",
    "gift",
}
_CURRENCIES = {"usd", "eur", "gbp", "chf", "cad", "aud", "jpy", "inr"}
# Words that do not say whose address, date or name a column holds.
_FILLERS = {"name", "number", "no", "nr", "num", "code", "post", "of", "or", "value", "po", "iso"}
_FILLERS |= {"extended", "formatted", "geo", "gps", "codigo", "numero"}
# Databases export headers in one letter case, which hides where "MailingCity" divides.
_OWNER = re.compile(r"^(mailing|billing|shipping|other|home|work|business|office|birth)(?=.)")
_REMARK = re.compile(r"\((?:[^\s()]+ ){2}[^()]*\)")  # But "City (home)" names an owner.
_LINES = ("line", "address", "addr", "street")


class Part(NamedTuple):
    """`whole` is "address", "date" or "name"; `owner` the other words, such as "billing"."""

    whole: str
    owner: tuple[str, ...]


def part_of(name: str) -> Part | None:
    """The whole that a header names a part of.

    >>> part_of("Billing Postal Code")
    Part(whole='address', owner=('billing',))
    """
    words = _OWNER.sub(r"\1 ", " ".join(header_words(_REMARK.sub("", name)))).split()
    if words[-1:] == ["st"] and not any(map(str.isdecimal, words[-2:])):  # But not "1st".
        words[-1] = "state"
    wholes = [_PART_OF_WORD[it] for it in words if it in _PART_OF_WORD]
    if not wholes:
        return None
    # "Address 2" and "Address line 2" go on from line 1, but "Address 2 - City" is another address.
    # Of two numbers, as in "address1_line2", the first counts the addresses.
    numbers = [at for at, word in enumerate(words) if word.isdecimal()]
    ends_a_line = numbers[-1:] == [len(words) - 1] and words[-2] in _LINES
    if numbers and wholes[0] == "address" and (len(wholes) == 1 or "line" in words or ends_a_line):
        del words[numbers[-1]]
    if "line" in words:
        words = [it for it in words if it not in ("second", "third")]
    return Part(wholes[-1], tuple(it for it in words if it not in _PART_OF_WORD.keys() | _FILLERS))


def is_coordinate(name: str) -> bool:
    """Whether a header names a latitude or a longitude."""
    return not _COORDINATES.isdisjoint(header_words(name))


def is_label(name: str) -> bool:
    """Whether a column says what another's value is: "Phone type", "Currency"."""
    words = [it for it in header_words(name) if not it.isdecimal() and it not in _FILLERS]
    return bool(words) and words[-1] in _LABELS


def adds_up(name: str) -> bool:
    """Whether a header names something that is usually totalled: "Amount (USD)", "Total paid"."""
    words = [it for it in header_words(name) if it not in _CURRENCIES]
    return bool(words) and (words[-1] in _AMOUNTS or words[0] in ("amount", "total"))


def subject(name: str) -> tuple[str, ...]:
    """The words that a label's header shares with its value's: "phone" and "1"."""
    return tuple(it for it in header_words(name) if it not in _LABELS | _FILLERS)


def unit_column(name: str, names: Sequence[str]) -> str | None:
    """The column that gives the currency or unit of the amounts in the column `name`."""
    units = [it for it in sorted(names) if is_label(it) and _UNITS & set(header_words(it))]
    own = [it for it in units if subject(it) == subject(name)]
    # A currency applies to any amount, but a unit only to the column that it names.
    general = [it for it in units if {"unit", "uom"}.isdisjoint(header_words(it))]
    general = [it for it in general if not subject(it) or len(general) == 1]
    return next((it for it in (*own, *general) if it != name), None)
