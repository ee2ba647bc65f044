import pytest

from tests.peers import Orthanc


@pytest.fixture
def orthanc(tmp_path):
    with Orthanc(tmp_path) as server:
        yield server
