"""Small model-written files in linguists' formats, by file name."""

import io

from tests.support.office import zipped


def eaf(*tiers):
    """Each tier is its attributes, and its annotations as (id, parent's id or None, value)."""
    body = ""
    for attributes, annotations in tiers:
        body += f"<TIER {attributes}>"
        for own, parent, value in annotations:
            tag = "REF_ANNOTATION" if parent else "ALIGNABLE_ANNOTATION"
            link = f' ANNOTATION_REF="{parent}"' if parent else ""
            body += f'\n<ANNOTATION><{tag} ANNOTATION_ID="{own}"{link}>'
            body += f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></{tag}></ANNOTATION>"
        body += "</TIER>\n"
    return f'<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT><HEADER/>{body}</ANNOTATION_DOCUMENT>'


def tmx(*units):
    rows = (
        "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items())
        for unit in units
    )
    body = "\n".join(f"<tu>{row}</tu>" for row in rows)
    return f'<tmx version="1.4"><header srclang="sw"/><body>{body}</body></tmx>'


def parquet(**columns):
    from arro3.core import Array, DataType, Table
    from arro3.io import write_parquet

    arrays = {name: Array(values, DataType.string()) for name, values in columns.items()}
    write_parquet(Table.from_pydict(arrays), file := io.BytesIO())
    return file.getvalue()


def odt(body, **parts):
    content = f'<d xmlns:text="t" xmlns:office="o"><office:text>{body}</office:text></d>'
    return zipped(
        {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content, **parts}
    )


def epub(**parts):
    item = '<item id="{}" href="{}" media-type="application/xhtml+xml" {}/>'.format
    items = item("b", "a%20b.xhtml", "") + item("z", "z.xhtml", "")
    items += item("n", "nav.xhtml", 'properties="nav"')
    spine = "".join(f'<itemref idref="{key}"/>' for key in "nzb")
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="E/c.opf"/></container>',
            "E/c.opf": f"<package><language>swa</language>{items}<spine>{spine}</spine></package>",
            "E/a b.xhtml": "<html><body><p>mvua inanyesha</p></body></html>",
            "E/nav.xhtml": "<ol><li>Contents</li></ol>",
            "E/z.xhtml": "<html><title>One</title><body><p>mbuzi anakula</p></body></html>",
            **parts,
        }
    )


def _item(kind, text, system="sw"):
    return f'<item type="{kind}" lang="{system}">{text}</item>'


_MORPHS = "".join(f"<morph>{_item('txt', morph)}</morph>" for morph in ("a-", "na-", "kula"))
_INTERVALS = 'class = "IntervalTier"\nname = "{}"\nxmin = 0\nxmax = 1\nintervals: size = 1\n'
_INTERVALS += 'intervals [1]:\nxmin = 0\nxmax = 1\ntext = "{}"\n'
FILES = {
    "story.eaf": eaf(
        ('TIER_ID="ref@A"', [("r", None, "s.001")]),
        ('TIER_ID="ft@A" PARENT_REF="ref@A"', [("f", "r", "The goat eats leaves.")]),
        ('TIER_ID="tx@A" PARENT_REF="ref@A" LANG_REF="swa"', [("t", "r", "mbuzi anakula majani")]),
        ('TIER_ID="wd@A" PARENT_REF="tx@A"', [("v", "t", "mbuzi"), ("w", "t", "anakula")]),
        ('TIER_ID="mb@A" PARENT_REF="wd@A"', [(m, "w", m) for m in ("a-", "na-", "kula")]),
        ('TIER_ID="ge@A" PARENT_REF="mb@A"', [("g", "kula", "eat")]),
        ('TIER_ID="tx@B"', [("u", None, "ndiyo")]),
    ),
    "story.flextext": (
        "<document><interlinear-text><paragraphs><paragraph><phrases><phrase><words>\n"
        f"<word>{_item('punct', '«')}</word>\n"
        f"<word>{_item('txt', 'Anakula')}<morphemes>{_MORPHS}</morphemes></word>\n"
        f"<word>{_item('txt', 'majani')}</word><word>{_item('punct', '.»')}</word></words>\n"
        f"{_item('gls', 'it eats leaves', 'en')}</phrase></phrases></paragraph></paragraphs>"
        "</interlinear-text></document>"
    ),
    "toolbox.txt": (
        "\\_sh v3.0 400 Text\n\n\\ref s.001\n\\tx mbuzi anakula\n\\mb mbuzi a- na- kula\n"
        "\\ge goat 3SG PRS eat\n\n\\tx majani\n\\ft The goat eats\nleaves.\n"
    ),
    "glossed.txt": (
        "\\t Evde , kitabı .\n\\m ev-de , kitap=ı-Ø .\n\\g house-LOC , book=ACC .\n\\l At home\n\n"
        "\\t Geldi\n\\m gel-di\n\\g come-PST\n\\l She came\n"
    ),
    "examples.csv": (
        "ID,Language_ID,Primary_Text,Analyzed_Word,Gloss,Translated_Text\n"
        '1,swah1253,"Mbuzi anakula, leo.",mbuzi\\ta-na-kula\\tleo,goat\\t3-PRS-eat\\ttoday,Eats\n'
    ),
    "talk.TextGrid": (
        'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = 1\n'
        "tiers? <exists>\nsize = 2\nitem []:\n"
        f"item [1]:\n{_INTERVALS.format('translation', 'the goat eats')}"
        f"item [2]:\n{_INTERVALS.format('tx', 'mbuzi ' + 2 * chr(34) + 'anakula' + 2 * chr(34))}"
    ),
    "short.TextGrid": (
        'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n4\n<exists>\n1\n"IntervalTier"\n'
        '"words"\n0\n4\n4\n0\n1\n"mbuzi"\n1\n2\n"anakula"\n2\n3\n""\n3\n4\n"ndiyo"\n'
    ),
    "film.srt": (
        "1\n00:00:01,000 --> 00:00:02,500\n{\\an8}<i>mbuzi</i>\nanakula\n\n"
        "2\n00:00:03,000 --> 00:00:04,000\nmwaka\n1990\n\n3\n00:00:05,000 --> 00:00:06,000\n42\n"
    ),
    "film.vtt": (
        "WEBVTT\n\nNOTE a remark\n\nfirst\n00:01.000 --> 00:02.500 line:0\n"
        "<v Juma>mbuzi &amp; <00:02.000>paka\n\nsecond\n00:03.000 --> 00:04.000\nmvua\n"
    ),
    "swa-sentences.txt": "1\tMbuzi anakula majani.\n2\tMvua inanyesha leo.\n3\tWanacheza nje.\n",
    "listed.tsv": "7\ttur\tKedi uyuyor.\n9\ttur\tYağmur yağıyor.\n",
    "tei-join.xml": (
        '<TEI><text xml:lang="eng"><s>\n<w>The</w>\n<w join="right">goat</w>\n<w>\'s</w>\n'
        '<w>bell</w>\n<w>rang</w>\n<pc join="left">.</pc>\n</s></text></TEI>'
    ),
    "letter.odt": odt(
        "<text:h>Mbuzi</text:h><text:p>ana<text:span>kula</text:span><text:note><text:p>a note"
        '</text:p></text:note><text:s text:c="2"/>leo<text:line-break/>nje</text:p>'
    ),
    "book.epub": epub(),
    "rows.parquet": parquet(id=["a", "b", "c"], text=["mbuzi", None, "کتاب"]),
    "pair.tmx": tmx(
        {"sw": "mbuzi <bpt>&lt;b&gt;</bpt>anakula", "en": "the goat eats"},
        {"sw": "peke yake"},
        {"EN": "it rains", "sw": "mvua"},
    ),
    "old.xlf": (
        '<xliff version="1.2"><file source-language="sw" target-language="en"><body><trans-unit>'
        "<source>mbuzi <g>anakula</g></source><target>the goat eats</target>"
        "<alt-trans><target>no</target></alt-trans></trans-unit>\n<trans-unit><source>mvua</source>"
        "<target>it rains</target></trans-unit></body></file></xliff>"
    ),
    "recent.xliff": (
        '<xliff version="2.0" srcLang="sw" trgLang="en"><file><unit><segment><source>mbuzi anakula'
        "</source><target>the goat eats</target></segment>\n<segment><source>mvua</source>"
        "<target>it rains</target></segment></unit></file></xliff>"
    ),
    "table.csv": "id,Swahili,eng\n1,mbuzi anakula,the goat eats\n2,mvua,it rains\n",
    "pairs.txt": "Come.\tNjoo.\nSit down.\tKaa chini.\nIt rains.\tMvua inanyesha.\n",
    "antconc-list.txt": (
        "#Word Types: 3\n#Word Tokens: 60\n#Search Hits: 0\n"
        "1\t30\tna\t\n2\t20\tya\t\n3\t10\tkwa\t\n"
    ),
    "swa-words.txt": "1\tna\t30\n2\tya\t20\n3\tkwa\t10\n",
}
