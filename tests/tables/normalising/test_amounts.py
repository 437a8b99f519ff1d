from decimal import Decimal

import pytest

from resolver.tables.normalising.amounts import read_amount


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("1,23,456.70", "123456.70", ""),
        ("1\u202f234,5 zł", "1234.5", "pln"),
        (".5", "0.5", ""),
        ("Rs.500", "500", "rs"),
        ("$5 CAD", "5", "cad"),
        ("12%", "12", "%"),
        ("(3)", "-3", ""),
        ("45.00-", "-45", ""),
        ("1,063.57 CR", "-1063.57", ""),
        ("£9.50Cr", "-9.5", "gbp"),
        ("DR 12.00", "12", ""),
        ("12 IDR", "12", "idr"),
        ("1.234,56 €", "1234.56", "eur"),
        ("$ 12", "12", "usd"),
        ("USD 12", "12", "usd"),
        ("CAD $12", "12", "cad"),
        ("-R$ 1.200,00", "-1200", "brl"),
        ("Rs. 1,200/-", "1200", "rs"),
    ],
)
def test_an_amount(text, number, unit):
    assert read_amount(text)[:2] == (Decimal(number), unit)


@pytest.mark.parametrize(
    "text", ["", "-", "5m", "2 million", "<5", "100 XY", "3:20", "1.2.3", "2020-01-05", "€5 USD"]
)
def test_no_amount(text):
    assert read_amount(text) is None
