import pytest

from benchmarks.live import kill_under_load
from tests.browser.servers import KillableServer
from tests.dashboard.api.callers import shop_log


@pytest.mark.thorough
def test_no_acknowledged_visit_is_lost_or_counted_twice_when_the_server_is_killed(tmp_path):
    shop_log().to_csv(tmp_path / "shop.csv", index=False)
    tally = kill_under_load(KillableServer(tmp_path / "workspace", tmp_path / "shop.csv"), 3)
    assert tally.acknowledged == tally.counted > 500
    assert (tally.lost, tally.twice) == (0, 0)
    assert tally.failed_requests >= 3
