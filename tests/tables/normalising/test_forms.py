import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.core.kinds import Kind
from resolver.tables.normalising.forms import (
    MEMBERS,
    fold,
    generations,
    legal_forms,
    nicknames,
    normalise,
)
from resolver.tables.profile import ColumnProfile

# Per kind: a comparing form, and the spellings that have it.
FORMS = {
    Kind.NAME: {
        "zoe muller": ["Zoë Müller", "ZOE  MULLER", "Zoe\u0308 M&uuml;ller", "Müller, Dr. Zoë"],
        "ann oneill": ["Mrs Ann O'Neill", "Ann O’Neill, Ph.D.", "Ann ONeill MD"],
        "tom hale jr": ["Tom Hale Jr.", "Hale, Tom, Jnr", "Hale Jr., Tom", "Hale, Jr., Tom"],
        "tom hale iii": ["Tom Hale III", "Tom Hale, 3rd"],
        "r b smith": ["R.B. Smith", "Smith, R. B."],
        "bothcirenna berg": ["Eric & Ann Berg", "Berg, Ann and Eric", "Ann Berg + Eric Berg"],
        "both berg": ["Mr and Mrs Berg"],
        "eric berg sons": ["Eric Berg & Sons"],
        "ann lee | олег ким": ["Олег Ким ::: Lee, Ann", "Ann Lee\nОлег Ким\nn/a"],
        "ann senior": ["Ann Senior"],
        "li jun": ["Li Jun"],
        "jun li": ["Li, Jun"],
        "peter lord": ["Peter Lord", "Lord, Peter"],
        "soren lukasz": ["Søren Łukasz"],
        "이서연": ["이 서연", unicodedata.normalize("NFD", "이서연")],
        "петр иванов": ["ПЁТР ИВАНОВ"],
        "οδυσσευσ": ["Οδυσσεύς", "ΟΔΥΣΣΕΥΣ"],
        "محمد": ["مُحَمَّد"],
        "सुनीता": ["सुनीता"],
    },
    Kind.ORGANISATION: {
        "reed and sons ltd": [
            "Reed & Sons Limited",
            "The Reed and Sons, Ltd.",
            "Reed &amp; Sons Ltd",
        ],
        "acme llc": ["Acme, L.L.C.", "Acme Limited Liability Company", "Acme™ LLC"],
        "ibm international": ["I.B.M. Int'l"],
        "华星 有限公司": ["华星有限责任公司", "华星有限公司", "华星 股份有限公司"],
        "青空電機 kk": ["株式会社青空電機", "青空電機㈱", "（株） 青空電機", "青空電機株式會社"],
        "한빛전자 주식회사": [
            "(주)한빛전자",
            "한빛전자주식회사",
            "주식회사 한빛전자",
            "㈜한빛전자",
        ],
        "ромашка llc": ["ООО «Ромашка»", "Общество с ограниченной ответственностью Ромашка"],
        "romashka jsc": ["PAO Romashka", "Joint Stock Company Romashka", "Romashka, OJSC"],
        "aceros lara sadecv": ["Aceros Lara, S.A. de C.V.", "ACEROS LARA SA DE CV"],
        "ag barr": ["A.G. Barr"],
        "acme inc | zenith ltd": ["Zenith Limited; Acme, Inc.", "Acme Inc ::: Zenith Ltd"],
        "reed and sons trust": ["Reed &amp; Sons\nTrust"],
    },
    Kind.ADDRESS: {
        "12 w 53rd st apt 4": ["12 West Fifty-Third Street, Suite 4", "12 W. 53rd St. Apt. 04"],
        "haupt st 5": ["Hauptstraße 5", "Hauptstr. 5", "Haupt-Strasse 5"],
        "pobox 7": ["P.O. Box 7", "Post Office Box 7"],
        "1 ne oak ave": ["1 North East Oak Avenue", "1 N.E. Oak Av"],
    },
    Kind.DATE: {
        "1975 03 09": [
            *["1975-03-09", "9/3/1975", "09.03.75", "19750309", "09031975", "9 March 1975"],
            *["Sunday, March 9th, 1975", "9-Mar-75", "9. März 1975", "9 марта 1975 г."],
            *["1975年3月9日", "1975-03-09T00:00:00Z", "9/3/1975 12:00 AM", "27462"],
            *["昭和50年3月9日", "昭和五十年三月九日", "一九七五年三月九日"],
            *["19750309.0", "9 de marzo de 1975", "١٩٧٥/٣/٩"],
        ],
        "2021 03 09 143000": [
            *["2021-03-09T14:30:00+01:00", "9/3/2021 2:30 PM", "20210309143000"],
            *["1615300200", "1615300200000"],
        ],
        "1961 | 1966 02 03": ["3/2/1966; 1961"],
        "1975 03 25": ["3/25/1975", "25/3/1975", "1975-25-03"],
        "1975 03": ["March 1975", "1975-03", "03/1975", "1975-03-00"],
        "2008": ["2008", "(2008).", "'08", "2008.0"],
        "2000": ["'00"],
        "1975 02 31": ["31/02/1975"],
        "1975 87 15": ["1975-87-15", "19758715"],
        "spring": ["Spring"],
        "": ["0000-00-00", "9999-12-31", "00/00/0000", "n/a"],
    },
    Kind.NUMBER: {
        "1234.5": ["1,234.50", "$1234.5", "1.234,50 €", "1 234,5", "1'234.5", "USD 1,234.5"],
        "7": ["007", "7.0", "No. 7"],
        "1500ml": ["1,5 л", "150 cl", "6 x 250ml", "1.500 ml"],
        "-33.8675": ["33°52′03″S", "33.8675 S", "-33.8675°", "S 33° 52.05'"],
        "0.5": [".5", "0,50"],
        "-12": ["-12", "(12)", "−12", "-$12", "$-12", "12.00-", "($12.00)"],
        "100000": ["1E5", "100,000", "1,00,000"],
        "191": ["3:11", "03:11", "3m 11sec", "0:03:11"],
        "12345678901234567890": ["12345678901234567890"],
        "0": ["0", "-0.0"],
        "": ["many", "3 to 4", "null"],
    },
    Kind.PHONE: {
        "7700900042": ["07700 900042", "+44 (0)7700 900042", "0044 7700-900042", "447700900042"],
        "2125550187": ["(212) 555-0187 x12", "1-212-555-0187", "2125550187.0", "212/555-0187"],
        "3055512": ["+49 30 55512", "030 / 55512"],
        "15550123": ["+353 1 555 0123", "01 555 0123"],
        "15550123 | 15550999": ["01 555 0999; 01 555 0123", "01 555 0123 / 01 555 0999"],
        "7734870044": ["(773)\n487-0044", "773 487 0044; 000-000-0000", "773-487-0044, ext. 3"],
        "": ["000-000-0000", "(999) 999-9999", "123-456-7890", "+1 000 000 0000", "0"],
        "5550123": ["555-0123; ***-***-0199"],
    },
    Kind.EMAIL: {
        "ann lee exampleorg": ["Ann.Lee@Example.org", "Ann <ann.lee+x@example.org>"],
        "ann exampleorg": ["mailto:ann@example.org"],
        "": ["noemail@example.org", "none@none.com", "a***@example.org"],
        "ann exampleorg | bo examplenet": ["bo@example.net, Ann <ann@example.org>"],
    },
    Kind.CODE: {
        "sw1a2aa": ["SW1A 2AA", "sw1a2aa"],
        "731": ["00731", "731.0"],
        "exampleorga": ["https://www.example.org/a/", "example.org/a"],
        "": ["000000", "999-99-9999", "XXXX", "•••• 4417", "4111 xxxx xxxx 1111", "4,00638E+12"],
        "1234567": ["1.234567E+6"],
        "2e3": ["2E3"],
        "ab12 | cd34": ["CD-34|AB-12", "AB12\nCD34", "AB12, CD34; ab12"],
        "1010021097co2y": ["10.1002/1097.CO;2-Y"],
    },
    Kind.LIST: {"a lee b ray": ["A. Lee and B. Ray", "A. Lee; B. Ray et al.", "A Lee & B Ray"]},
    Kind.CATEGORY: {"a plus": ["A+"], "a": ["A-"], "": ["Unknown", " - ", "#N/A", "[NULL]"]},
    Kind.TEXT: {
        "phone kxts108w": ["Phone KX-TS108W", "<b>phone</b> - kxts108w"],
        "2 way pages 183 189": ["2-way, pages 183-189"],
        "21st symposium": ["Twenty-First Symposium", "21th symposium"],
        "editor 7": ["Editor 7.0", "Editor (R) 07"],
        "東京タワー": ["東京タワー", "東京ﾀﾜｰ"],
        "กรุงเทพ 10": ["กรุงเทพ10"],
        "мука 2500g": ["Мука 2,5 кг", "Мука 2500г", "мука 2.500 г"],
        "大米 5000g": ["大米5公斤", "大米 5000克"],
        "kabel 1500mm": ["Kabel 1,5 m", "Kabel 150cm", "Kabel 1500 mm"],
        "butter 454g": ["Butter 1 lb", "Butter 16oz", "Butter 454 g"],
        "tabs 0p5g": ["Tabs 500mg", "Tabs 0.5 g"],
        "tonic 200ml x8": ["Tonic 8 x 20cl", "Tonic 0,2 l × 8", "Tonic 200ml, 8-pack"],
        "frame 100mm 150mm": ["Frame 10x15 cm", "Frame 100 x 150mm"],
        "screen 610mm": ['Screen 24"', "Screen 24-inch", "Screen 24in"],
        "2 in 1 apollo 13": ['2 in 1 "Apollo 13"'],
        "отчет 1998 г": ["Отчёт 1998 г."],
        "a b": ["a; b"],
        "local 34 v hale": ["Local 34 v. Hale"],
    },
}


@pytest.mark.parametrize(
    ("kind", "form"), [(kind, form) for kind, forms in FORMS.items() for form in forms]
)
def test_spellings_share_a_form(kind, form):
    spellings = FORMS[kind][form]
    found = normalise(spellings, ColumnProfile("c", kind))
    assert dict(zip(spellings, found, strict=True)) == dict.fromkeys(spellings, form)


def test_marks_that_spell_another_word_stay():
    assert fold("が") != fold("か")
    assert fold("कमला") != fold("कमल")


def test_the_columns_conventions_decide_ambiguous_values():
    american = ColumnProfile("c", Kind.DATE, day_first=False, last_year=2005)
    assert normalise(["3/9/25"], american) == ["1925 03 09"]
    german = ColumnProfile("c", Kind.NUMBER, decimal_comma=True)
    assert normalise(["1.234", "1,234"], german) == ["1234", "1.234"]


def test_quantities_are_converted_to_the_columns_unit():
    litres = ColumnProfile("c", Kind.NUMBER, unit="l")
    values = ["0,75 l", "750 ml", "0.75", "75 l", "750 g", "-50 cl"]
    assert normalise(values, litres) == ["0.75", "0.75", "0.75", "75", "750g", "-0.5"]


def test_a_mostly_masked_column_is_compared_by_what_it_shows():
    cards = ColumnProfile("c", Kind.CODE, shown_digits=4)
    values = ["**** 0417", "5500 1200 3400 0417", "xxxx-17", "5.50012E+15"]
    assert normalise(values, cards) == ["0417", "0417", "", ""]


def test_other_names_may_be_single_words_on_lines_of_their_own():
    aliases = ColumnProfile("c", Kind.ORGANISATION, other_name_of="name")
    assert normalise(["Zenith\nAcme Limited; n/a"], aliases) == ["acme ltd | zenith"]


def test_a_shared_value_is_no_evidence_beside_others_either():
    phones = ColumnProfile("c", Kind.PHONE, weak=("020 7946 0000",))
    assert normalise(["02079460000; 020 7946 0123"], phones) == ["2079460123"]


def test_a_title_alone_is_no_given_name_but_may_be_a_family_name():
    assert normalise(["Lord"], ColumnProfile("c", Kind.NAME, name_part="given")) == [""]
    assert normalise(["Lord"], ColumnProfile("c", Kind.NAME, name_part="family")) == ["lord"]


def test_word_lists_for_the_matcher():
    assert "william" in nicknames()["bill"]
    assert "bill" in nicknames()["william"]
    assert {"ltd", "gmbh", "inc"} <= legal_forms()
    assert {"jr", "sr", "iii"} <= generations().keys()


@given(st.text() | st.text("0123456789.,:-+/ ()ehms@²٣", max_size=20), st.sampled_from(Kind))
def test_any_text_has_a_well_formed_form(text, kind):
    (form,) = normalise([text], ColumnProfile("c", kind))
    assert form == " ".join(form.split())
    if kind is Kind.NUMBER:
        assert form[-1:].isalpha() or abs(float(form or 0)) < float("inf")
    else:
        assert not set(form) & set(".,-'@")
    if kind in (Kind.CODE, Kind.PHONE):
        assert " " not in form.replace(MEMBERS, "")
