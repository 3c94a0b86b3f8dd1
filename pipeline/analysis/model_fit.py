"""How well a log fits the saved model that is in force, and when to refit."""

from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.clusters.assigning import Assignment
from clickscape.pipeline.wording import counted, percent

REFIT_MARGIN = 0.05  # more misfits than the model's own log had, as a share: enough visitors for a kind of their own
FEWEST_MISFITS = 10  # fewer can be chance
FAITHFUL = 0.98  # a model that gives fewer of its own visitors their cluster says so


def model_summary(context: Context) -> dict[str, Any]:
    """The entry `saved_model` of a summary, or nothing."""
    run = context.run
    if not (model := stages.model_in_force(run)) or not isinstance(found := run[stages.sweep], Assignment):
        return {}
    misfits = int(np.count_nonzero(~found.fits))
    share = misfits / len(found.fits)
    about = {
        "name": context.shown(tables.NAMES, pd.DataFrame({"name": [model.name]}))["name"].item(),
        "fitted_on": model.visitors,
        "agreement": round(model.agreement, 4),
        "before_funnel": len(model.rules.before) > 0,
        "misfits": misfits,
        "misfit_share": round(share, 4),
        "usual_misfit_share": round(model.misfit, 4),
        "refit": share > model.misfit + REFIT_MARGIN and misfits >= min(FEWEST_MISFITS, len(found.fits)),
        "empty_clusters": np.setdiff1d(np.arange(len(model.clusters)), found.clusters).tolist(),
    }
    return {"saved_model": about}


def model_remarks(about: dict[str, Any]) -> list[str]:
    """From the entry `saved_model` of a summary."""
    count, usual = about["misfits"], about["usual_misfit_share"]
    misfits = (
        f"{counted(count, 'visitor')} ({percent(about['misfit_share'])}) {'fits' if count == 1 else 'fit'} no cluster "
        f"and {'is' if count == 1 else 'are'} put in the nearest, against {percent(usual)} in the model’s own data."
    )
    advice = (
        "Refit: cluster this data without the model, and save a new one."
        if about["refit"]
        else f"Refit when over {percent(min(usual + REFIT_MARGIN, 1))} fit none, and {FEWEST_MISFITS} visitors or more."
    )
    found = [
        f"The clusters and their names are those of the saved model “{about['name']}”, "
        f"made from {counted(about['fitted_on'], 'visitor')}.",
        f"{misfits if count else 'Every clustered visitor fits a cluster.'} {advice}",
    ]
    if empty := len(about["empty_clusters"]):
        found.append(f"{counted(empty, 'cluster')} of the model {'has' if empty == 1 else 'have'} no visitor here.")
    return [*found, *filter(None, [agreement_remark(about["agreement"])])]


def agreement_remark(agreement: float) -> str:
    """Empty for a model that reproduces its clusters."""
    if agreement >= FAITHFUL:
        return ""
    return (
        f"The saved model gives only {agreement:.1%} of the visitors that it was made from the cluster that they had."
    )
