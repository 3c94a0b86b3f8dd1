"""The findings that are about visitors, by the keys under which those are a group."""

import hashlib
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.behaviour.findings.evidence import Found
from clickscape.pipeline.behaviour.findings.stages import findings
from clickscape.pipeline.behaviour.stages import whole_lexicon
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.privacy.redactor import HIDDEN


def shown_findings(context: Context) -> dict[str, Found]:
    """Past the redactor, and without those whose title it would leave a blank in."""
    found = [each for each in context.run[findings] if not each.attribute or each.attribute in context.attributes]
    texts = pd.DataFrame([(each.title, each.evidence) for each in found], columns=["title", "evidence"], dtype="str")
    texts = context.shown(tables.FINDINGS, texts)
    own_host = rf" (www\.)?{re.escape(context.run[whole_lexicon].site.host)}/"
    texts["evidence"] = texts["evidence"].str.replace(own_host, " /", regex=True)
    return {
        hashlib.sha256(f"{each.kind} {each.about}".encode()).hexdigest()[:6]: replace(each, title=title, evidence=text)
        for each, (title, text) in zip(found, texts.itertuples(index=False), strict=True)
        if not (context.redaction and HIDDEN in title)
    }


def members(context: Context, key: str) -> tuple[str, np.ndarray]:
    """A finding's title, and the rows of its visitors."""
    if (found := shown_findings(context).get(key)) is None:
        raise InputError("There is no such finding under these settings.")
    return found.title, found.members
