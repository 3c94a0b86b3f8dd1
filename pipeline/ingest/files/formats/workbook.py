"""Excel and OpenDocument workbooks, whose sheets are read as CSV files."""

import csv
from dataclasses import replace

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.table import File

OLD_START = b"\xd0\xcf\x11\xe0"  # .xls, and any workbook with a password
PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}  # a zip with one of these is a workbook


def sheets(file: File) -> list[File]:
    """Save each sheet as a CSV file."""
    try:
        with file.path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            return [
                _saved(book.get_sheet_by_index(i, load_merged_cells=False), file, f"sheet{i}")
                for i in range(len(book.sheet_names))
            ]
    except PasswordError as error:
        raise InputError(f"{file.name} has a password. Save it without one.") from error
    except CalamineError as error:
        raise InputError(f"{file.name} is damaged, too large or no workbook. Save it again, or as CSV.") from error


def _saved(sheet: CalamineSheet, file: File, copy_name: str) -> File:
    copy = replace(file, name=f"{file.name}, sheet {sheet.name}", path=file.scratch / copy_name, encoding=None)
    with copy.path.open("w", encoding="utf-8", newline="") as stream:
        if sheet.height:
            csv.writer(stream, lineterminator="\n").writerows(map(_text, row) for row in sheet.iter_rows())
    return copy


def _text(cell: object) -> str:
    """A workbook keeps every number as a float, whose ".0" is not the user's."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
