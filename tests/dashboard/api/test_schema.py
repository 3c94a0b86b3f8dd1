import os
import re

import pytest
import schemathesis
from flask import Flask
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from limits import RateLimitItemPerSecond
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from clickscape.dashboard import api as http_api
from tests.dashboard.api.callers import BUYERS, PAGES, ROUTES, Api

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 20))  # for each operation


@pytest.fixture(scope="module")
def unlimited(services):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(http_api.authentication, "REQUESTS", RateLimitItemPerSecond(10**6))
        http_api.register(server := Flask(__name__), services)
    return server


@pytest.fixture(scope="module")
def description(unlimited):
    return schemathesis.openapi.from_wsgi("/api/v1/openapi.json", unlimited)


@pytest.mark.thorough
@pytest.mark.parametrize("route", ROUTES)
def test_no_request_fails_or_is_answered_off_the_schema(route, description, unlimited, services):
    (method, rule), (kinds, _) = route.split(), ROUTES[route]
    operation = description[re.sub(r"<(?:text:)?(\w+)>", r"{\1}", rule)][method]
    api, statuses = Api(unlimited, services), set()
    regular = api.owner(*PAGES)
    modes = GenerationMode if operation.body else [GenerationMode.POSITIVE]
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in modes)

    @given(cases, st.sampled_from(sorted(kinds)), st.booleans(), st.booleans())
    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
    def answers(case, kind, made_up_id, made_up_query):
        owner = api.owner() if method == "DELETE" else regular
        real = {"profile": owner.id, "dataset": services.opening.id}
        real |= {} if made_up_id else {"visit": "chess", "visitor": BUYERS[0]}
        case.path_parameters = {name: real.get(name, value) for name, value in (case.path_parameters or {}).items()}
        case.query = case.query if made_up_query else {}
        case.headers = {"Authorization": f"Bearer {api.credential(owner, kind)}"}
        statuses.add(case.call_and_validate(checks=CHECKS).status_code)

    answers()
    assert statuses.isdisjoint({401, 403, 429})
    assert min(statuses) < 300 or route.endswith("scores")  # made-up rows are seldom events


def test_the_server_is_named_under_its_prefix(api):
    document = api("GET", "/openapi.json", base_url="http://localhost/team/clickscape").json
    assert document["servers"] == [{"url": "/team/clickscape/api/v1"}]
    assert "/pairings" in document["paths"]


def test_the_description_is_valid_openapi(description):
    description.validate()
