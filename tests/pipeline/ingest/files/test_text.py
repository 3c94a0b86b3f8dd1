import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.files import text
from tests.pipeline.ingest.reading import T0, rows


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 7)

    def titles(title, saved_as, named=None, end="\r\n"):
        lines = ["vid,time,url,title", f"a,{T0},/,Home", f"a,{T0 + 1},/b,{title}"]
        (tmp_path / "a.csv").write_bytes(end.join(lines).encode(saved_as, "surrogateescape"))
        return rows(Choices(encoding=named).read([tmp_path / "a.csv"]), "title")

    return titles


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Café €5", "windows-1252"), ("Přihlášení", "cp1250"), ("Вход", "windows-1251"), ("ログイン", "shift_jis")],
)
def test_an_encoding_is_asked_for_and_never_guessed(read, title, encoding):
    with pytest.raises(InputError, match=r"a.csv, line 3: this is not UTF-8.*--encoding"):
        read(title, encoding)
    assert read(title, encoding, named=encoding) == ["Home", title]


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_one_bad_byte_is_located(read, end):
    with pytest.raises(InputError, match="line 3"):
        read("Café \udcff", "utf-8", end=end)


def test_a_byte_order_mark_decides_and_utf_16_without_one_is_asked_for(read):
    assert read("Größe", "utf-8-sig", named="windows-1251") == ["Home", "Größe"]
    assert read("Größe", "utf-16-le", named="utf-16-le") == ["Home", "Größe"]
    with pytest.raises(InputError, match=r"line 1.*--encoding"):
        read("Size", "utf-16-le")


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_an_unknown_encoding_is_refused(read, name):
    with pytest.raises(InputError, match=f"no encoding “{name}”"):
        read("Home", "utf-8", named=name)
