from clickscape.sample_data.ontology import FILES

LINES = {path.stem: [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()] for path in FILES}
ROWS = [row for lines in LINES.values() for row in lines[1:]]


def test_there_is_a_file_for_each_of_13_top_levels() -> None:
    assert len(FILES) == 13
    for top, lines in LINES.items():
        assert all(row[-1].startswith(f"Top/{top}/") for row in lines[1:])


def test_files_have_the_header_and_four_columns() -> None:
    assert all(lines[0] == ["url", "title", "description", "category"] for lines in LINES.values())
    assert all(title for _, title, _, _ in ROWS)


def test_every_third_level_has_its_parent() -> None:
    categories = {row[3] for row in ROWS}
    parents = {category.rpartition("/")[0] for category in categories if category.count("/") == 3}
    assert parents
    assert parents <= categories


def test_no_site_is_listed_twice() -> None:
    urls = [row[0] for row in ROWS if row[0]]
    assert len(urls) == len(set(urls))
