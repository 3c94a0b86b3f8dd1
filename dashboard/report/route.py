"""The dashboard's Report button. assets/report.js asks for the file until the work behind it is done."""

from dash import html
from flask import Flask, Response, request

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.components.panel import data
from clickscape.dashboard.downloads import attachment
from clickscape.dashboard.presenting.address import safe_params
from clickscape.dashboard.report.document import NEEDS, report_of
from clickscape.dashboard.report.view import ReportView
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis.masking.run import masked
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import percent

AGAIN = "X-Again"  # the header of a press of the button, which restarts work that failed or was cancelled


def report_button() -> html.Button:
    title = "Save this analysis as one HTML file, with aliases for visitors and no sensitive interests"
    return html.Button([icon("download"), html.Span("Report")], title=title, **data(report="./download/report.html"))


def register(server: Flask, services: Services) -> None:
    @server.get("/download/report.html")
    def download_report() -> Response:
        return attachment(services, "report.html", "text/html", _report)


def _report(view: View) -> str | Response:
    """The file, or else what is being worked out."""
    run = masked(view.run)
    job = view.services.jobs.ask(run, NEEDS, again=AGAIN in request.headers)
    if job is None:
        goal = safe_params(view).get("goal", "")
        return report_of(ReportView(run, view.dataset, goal))
    if job.state in ("failed", "cancelled"):
        raise InputError(job.error or "The work for the report was cancelled.")
    return Response(f"{job.step}: {percent(job.share)}", 202, {"Refresh": "1"}, mimetype="text/plain")
