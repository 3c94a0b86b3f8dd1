import gzip
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.ontology.formats import dmoz, tsv
from tests.pipeline.interests.ontology.dumps import CURLIE, GOLF, HEADER, MATH, archive, written

RDF = b"""<?xml version="1.0"?><RDF xmlns="http://dmoz.org/rdf/">
<Topic r:id="Top/Arts"><link r:resource="http://a.test/"/></Topic>
<ExternalPage about="http://a.test/?x=1&amp;y=2&copy=3">
  <d:Title>Caf\xc3\xa9 &amp; tea</d:Title><d:Description>one\x0btwo</d:Description></ExternalPage>
<ExternalPage about="http://cut.test/"><d:Title>Never closed
<ExternalPage about="http://b.test/"><d:Title>B</d:Title><topic>Top/Games/Go</topic></ExternalPage></RDF>"""
WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_dmoz_dump_is_read_despite_its_faults(read, pack):
    entries, imported = read(pack(RDF))
    assert entries == [
        ("http://a.test/?x=1&y=2&copy=3", "Café & tea", "one two", "Top/Arts"),
        ("http://b.test/", "B", "", "Top/Games/Go"),
    ]
    assert imported.skipped == {"broken ExternalPage": 1}
    assert "Open Directory" in imported.about.credit


def test_declared_entities_stay_as_written(read, tmp_path):
    private = written(tmp_path / "private", "secret")
    entries, _ = read(
        f"""<!DOCTYPE RDF [<!ENTITY inner "expanded"><!ENTITY outer SYSTEM "{private.as_uri()}">]><RDF >
        <ExternalPage about="http://a.test/"><d:Title>&inner; &outer;</d:Title><topic>Top/A</topic></ExternalPage>"""
    )
    assert entries[0][1] == "&inner; &outer;"


@given(st.lists(st.tuples(WORDS, WORDS, WORDS, WORDS), min_size=1, max_size=4), st.integers(1, 200))
def test_a_dump_reads_the_same_wherever_it_is_cut_into_stretches(entries, size):
    text = "<RDF >" + "".join(
        f"<Topic r:id={quoteattr(topic)}/><ExternalPage about={quoteattr(url)}><d:Title>{escape(title)}</d:Title>"
        f"<d:Description>{escape(description)}</d:Description></ExternalPage>"
        for url, title, description, topic in entries
    )
    assert list(dmoz.parse((text[at : at + size] for at in range(0, len(text), size)), "dump")) == entries


@given(st.lists(st.tuples(WORDS, WORDS, WORDS, WORDS), max_size=4))
def test_a_spreadsheets_quoting_is_undone(entries):
    lines = ["\t".join('"' + field.replace('"', '""') + '"' for field in entry) for entry in entries]
    assert list(tsv.parse([HEADER, *lines], "table")) == entries


@pytest.mark.parametrize("order", [list, reversed])
def test_curlies_members_may_come_in_any_order(read, order):
    entries, imported = read(archive(dict(order(CURLIE.items()))))
    assert entries == [("http://math.test/", '"Algebra', "Proofs", "Top/Science/Math")]
    assert imported.about.credit.startswith("With content from Curlie.org")


def test_curlies_bad_rows_are_counted_and_nothing_is_extracted(read, tmp_path):
    outside = tmp_path / "outside-c.tsv"
    more = b"http://c.test/\tC\t\xff\t7\nhttp://a.test/\tA\ta\t7\r\nshort\nhttp://b.test/\tB\tb\t99\n"
    entries, imported = read(archive(CURLIE | {str(outside): more, "curlie-rdf/._rdf-Science-c.tsv": b"\0\5"}))
    assert entries[1] == ("http://a.test/", "A", "a", "Top/Science/Math")
    assert imported.skipped == {"wrong number of fields": 1, "unknown category id": 1, "bytes that are not UTF-8": 1}
    assert not outside.exists()


def test_a_folder_tree_follows_the_papers_size_rules(read, tmp_path):
    page = "<title>Sums</title><script>" + "code " * 300 + "</script><p>algebra"
    for folder, pages in (("Top/Science/Math", 5), ("Top/Sports", 4), (".git", 5)):
        for number in range(pages):
            written(tmp_path / "tree" / folder / f"{number}.html", page)
    written(tmp_path / "tree/Top/Sports/small.html", "golf")
    written(tmp_path / "tree/Top/Sports/logo.png", bytes(2000))
    entries, imported = read(tmp_path / "tree")
    assert entries == [("", "Sums", "algebra", "Top/Science/Math")] * 5
    assert imported.skipped == {"folder of fewer than 5 documents": 4, "file under 1 kB": 1, "not text or HTML": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_is_read_by_its_header(read, encoding):
    table = 'Category\tDescription\r\nArts/Film/\t"Amélie\r\n\r\n\tlost\r\nArts\t\r\nArts\tb\tc\r\n'
    entries, imported = read(table.encode(encoding))
    assert entries == [("", "", '"Amélie', "Top/Arts/Film")]
    assert imported.skipped == {"no category": 1, "no URL or text": 1, "wrong number of fields": 1}


def test_optional_branches_are_left_out_unless_asked_for(read):
    table = HEADER + "".join(f"\t\ttext\tTop/{top}/X\n" for top in ("Adult", "World", "Regional", "Arts"))
    assert read(table)[1].left_out == {"Adult": 1, "World": 1, "Regional": 1}
    assert [entry[3] for entry in read(table, branches=frozenset({"World"}))[0]] == ["Top/World/X", "Top/Arts/X"]


def test_a_depth_moves_entries_up(read):
    assert [entry[3] for entry in read(HEADER + MATH + GOLF, depth=1)[0]] == ["Top/Science", "Top/Sports"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not an ontology"),
        (bytes(range(256)), "not an ontology"),
        (b"<html><body>Please log in", "not an ontology"),
        (b'<RDF ><Topic r:id="Top/Arts"><narrow r:resource="Top/Arts/Film"/></Topic></RDF>', "structure dump"),
        (HEADER, "no usable entry"),
        (HEADER + "\t\ttext\tTop/World/Dansk\n", "--include world"),
        (archive({"notes.txt": b"x"}), "not Curlie's archive"),
        (archive(CURLIE)[:-20], "cannot be unpacked"),
        (archive(CURLIE, "w")[:1540], "cut short"),
    ],
    ids=range(9),
)
def test_what_is_no_ontology_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
