import io

import pytest
import xlsxwriter

from resolver.samples.bundled import SAMPLES
from resolver.tables.reading import read_table

WAYS = {
    "CSV UTF-8": ("utf-8-sig", ",", ""),
    "CSV on Windows": ("cp1252", ",", ""),
    "CSV in Europe": ("cp1252", ";", ""),
    "Unicode text": ("utf-16", "\t", ""),
    "with a title": ("utf-8", ";", "Export of 3 March;;\r\n;;\r\n"),
}


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize(("encoding", "separator", "above"), WAYS.values(), ids=WAYS)
def test_a_sample_saved_as_text(sample, encoding, separator, above):
    clean = read_table(SAMPLES[sample].records_path).frame
    # As in Excel, a letter that the code page lacks becomes a question mark.
    clean = clean.map(lambda cell: cell.encode(encoding, "replace").decode(encoding))
    text = above + clean.to_csv(index=False, sep=separator, lineterminator="\r\n")
    assert read_table(("saved.csv", text.encode(encoding))).frame.equals(clean)


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_saved_as_a_workbook_with_numbers(sample):
    clean = read_table(SAMPLES[sample].records_path).frame
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        sheet.write(1, 1, "Export of 3 March")
        for row, cells in enumerate([clean.columns, *clean.to_numpy()], 3):
            sheet.write_row(row, 1, [int(c) if c.isdigit() and c[0] != "0" else c for c in cells])
    assert read_table(("saved.xlsx", file.getvalue())).frame.equals(clean)
