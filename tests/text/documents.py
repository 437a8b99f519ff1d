"""Small documents in the formats that people have."""

import io
import zipfile
from html import escape

REPORTS = {
    "one.txt": "The quake destroyed forty houses in Valdora on Monday. Marta Okafor visited the "
    "town. Why? She promised new shelters.",
    "two.txt": "The temblor destroyed forty houses in Valdora on Monday. Marta Okafor promised "
    "help to the town.",
    "three.txt": "The quake destroyed forty houses in Valdora. Crews cleared the roads on Monday.",
}
CONLL = """#begin document (news/a); part 001
a 1 0 Ann NNP * - - - Bo_Lee * (1|(2)
a 1 1 's POS * - - - Bo_Lee * -
a 1 2 dog NN * - - - Bo_Lee * 1)

a 1 0 It PRP * - - - - * (1)
#end document
"""
CONLLU = """# newdoc id = talk
# speaker = Bo
# addressee = Cy
1-2|Ann's|_|_|_|_|_|_|_|_
1|Ann|_|_|_|_|3|nmod:poss|_|Entity=(e1-animal-new(e2-person-new)
2|'s|_|_|_|_|1|case|_|_
3|dog|_|_|_|_|0|root|_|Entity=e1)
3.1|is|_|_|_|_|_|_|_|Entity=(e3-event)

# newpar
1|It|_|_|_|_|0|root|_|Entity=(e1-animal-giv)
""".replace("|", "\t")
CAFE = "José Núñez said “we’ll rebuild” on Monday. The fire destroyed his shop in Leeds."
ARTICLE = [
    "Zoë Okafor opened a shop in Leeds on Friday, her second in the city. " * 3,
    "It sells bread. " * 9,
]


def pdf(pages, rotation=0):
    """A PDF with these lines on each page. A page without lines is like a scan.

    A page that is a string is drawn as it is, in PDF's own operators.
    """
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for lines in pages:
        stream = "BT /F1 11 Tf 14 TL 72 720 Td " + "".join(f"({it}) Tj T* " for it in lines) + "ET"
        stream = lines if isinstance(lines, str) else stream
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Rotate {rotation} "
            f"/Resources << /Font << /F1 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode()


def docx(paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{escape(it)}</w:t></w:r></w:p>" for it in paragraphs)
    body = body.replace("\n", "</w:t><w:br/><w:t>")
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        content = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", content)
    return packed.getvalue()


def web_page(paragraphs):
    article = "".join(f"<p>{escape(it)}</p>" for it in paragraphs)
    return (
        '<!DOCTYPE html><html><head><meta charset="utf-8"><script>var menu = 1;</script></head>'
        f'<body><nav><a href="/">Home</a></nav><article>{article}</article>'
        "<footer>All rights reserved</footer></body></html>"
    ).encode()
