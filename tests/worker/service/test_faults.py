import pytest

from tests import faults


@pytest.mark.parametrize("servers", [False, True], ids=["embedded", "redis and postgresql"])
def test_every_acknowledged_recording_gets_one_report_whatever_is_killed(tmp_path, servers):
    outcome = faults.run(tmp_path, servers=servers, recordings=8, seed=1, pause_s=0.7, lease_s=5)
    assert outcome.acknowledged == 8
    assert outcome.kills.total() >= (7 if servers else 5)
    assert outcome.faults == []
