import pytest

from clickscape.cli import main
from tests.pipeline.interests.ontology.dumps import CURLIE, archive, written


@pytest.fixture
def command(tmp_path, capsys):
    def command(*arguments):
        code = main(["ontology", *map(str, arguments), "--workspace", str(tmp_path / "workspace")])
        return code, "".join(capsys.readouterr())

    return command


def test_import_info_and_the_way_back(command, tmp_path):
    more = {"w-c.tsv": b"http://a.test/\tA\ta\t8\nhttp://b.test/\tB\tb\t9\nbad\n", "w-s.tsv": b"8\tWorld\n9\tAdult\n"}
    code, printed = command("import", "--include", "world", written(tmp_path / "c.tgz", archive(CURLIE | more)))
    assert code == 0
    for line in ("Skipped 1: wrong number of fields.", "Left out 1 in Adult", "Entries:    2", "Curlie.org"):
        assert line in printed
    assert "Curlie.org" in command("info")[1]
    assert "model-written" in command("starter")[1]
    assert "Starter" in command("info")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import"], "Name the file"),
        (["import", "absent.tsv"], "not a file or a folder"),
        (["import", "absent.tsv", "--depth", "0"], "1 or more"),
        (["info", "--depth", "2"], "takes no --depth"),
        (["starter", "dump.tsv"], "takes no PATH"),
    ],
)
def test_a_mistake_exits_2(command, arguments, message):
    code, printed = command(*arguments)
    assert code == 2
    assert message in printed
