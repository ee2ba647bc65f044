import json
import os
import signal

from pydicom import dcmread

from tests.peers import free_port, wait_for
from tests.service import Role


def test_the_demo_ends_with_a_report_and_ignores_a_real_sites_settings(tmp_path):
    site = {"DEGLUT_BROKER_URL": f"redis://127.0.0.1:{free_port()}", "DEGLUT_CONFIG": str(tmp_path / "missing.toml")}
    with Role(tmp_path, "demo", environment=site, cwd=tmp_path) as demo:
        assert demo.process.wait(900) == 0, demo.log.read_text()
        wait_for(lambda: not demo.family(), "every process to end", 10)
    out = tmp_path / "deglut-demo"
    assert str(out / "report.pdf") in demo.log.read_text()
    assert "Analysing" in demo.log.read_text()
    assert (out / "report.pdf").read_bytes().startswith(b"%PDF")
    assert len(json.loads((out / "analysis.json").read_text())["swallows"]) > 20
    received = [dcmread(path) for path in (out / "archive").iterdir()]
    assert {"DOC", "SR", "RESP"} < {each.Modality for each in received}
    assert len({each.StudyInstanceUID for each in received}) == 1


def test_ctrl_c_leaves_no_process_and_no_file(tmp_path):
    (scratch := tmp_path / "tmp").mkdir()
    with Role(tmp_path, "demo", "--out", tmp_path / "out", environment={"TMPDIR": str(scratch)}) as demo:
        wait_for(lambda: "Waiting for the analysis" in demo.log.read_text() or "Analysing" in demo.log.read_text())
        os.killpg(demo.process.pid, signal.SIGINT)
        assert demo.process.wait(60) != 0
        wait_for(lambda: not demo.family(), "every process to end", 10)
    assert "Traceback" not in demo.log.read_text()
    assert not list(scratch.glob("deglut*"))
