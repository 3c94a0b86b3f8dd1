"""Fields that a vendor keeps somewhere other than in a column of their own."""

from dataclasses import dataclass

from clickscape.pipeline.sources.roles import find
from clickscape.pipeline.sources.table import Table


@dataclass(frozen=True)
class Vendor:
    """A table that has all the `columns` gets the `fields`: SQL for a role's text, with {column} for a column."""

    columns: tuple[str, ...]
    fields: dict[str, str]


def listed(column: str, name: str) -> str:
    """SQL for the value of one entry in a list of {name, value} objects, nested or written as JSON."""
    entries = f"""try(from_json({{{column}}}::JSON, '[{{{{"name": "VARCHAR", "value": "VARCHAR"}}}}]'))"""
    return f"list_filter({entries}, lambda entry: entry.name = '{name}')[1].value"


VENDORS = {
    "Smartlook": Vendor(columns=("props",), fields={"title": listed("props", "pageTitle")}),
}


def vendor_fields(table: Table) -> dict[str, str]:
    """SQL for each role that the table's vendor knows how to find."""
    for vendor in VENDORS.values():
        found = {name: find(table, name) for name in vendor.columns}
        if None not in found.values():
            aliases = {name: f"c{i}" for name, i in found.items()}
            return {role: sql.format_map(aliases) for role, sql in vendor.fields.items()}
    return {}
