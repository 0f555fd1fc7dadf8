import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def workbook(tmp_path, monkeypatch):
    """A student's folder, as the working directory."""
    from missmark.study.workbook import copy_workbook

    copy_workbook(tmp_path / "workbook")
    monkeypatch.chdir(tmp_path / "workbook")
    monkeypatch.delenv("MISSMARK_NO_RECORD")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))  # where trust is kept
    return tmp_path / "workbook"


@pytest.fixture(autouse=True)
def _leave_the_developers_own_record_alone(monkeypatch):
    monkeypatch.setenv("MISSMARK_NO_RECORD", "1")
