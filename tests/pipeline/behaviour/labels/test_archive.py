import zipfile

import pytest

from clickscape.pipeline.behaviour.labels.file import read_label_file
from clickscape.pipeline.errors import InputError


def zipped(path, *visitors):
    with zipfile.ZipFile(path, "w") as archive:
        for visitor in visitors:
            archive.writestr(f"{visitor}.csv", f"visitor,label\n{visitor},bot\n")
    return path


def test_a_zip_of_one_file_is_read(tmp_path):
    assert read_label_file(zipped(tmp_path / "labels.zip", "a"))["label"].to_dict() == {"a": "bot"}


def test_a_zip_of_several_is_refused_and_not_read_in_part(tmp_path):
    with pytest.raises(InputError, match="several files"):
        read_label_file(zipped(tmp_path / "labels.zip", "a", "b"))
