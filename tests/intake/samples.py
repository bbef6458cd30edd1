"""Public test mail, which is kept beside the project under its own licences."""

from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "mail-samples"

needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason=f"{SAMPLES} is missing")


def sample_files(pattern: str) -> list[Path]:
    """The samples that match a glob such as `replies/*.eml`; none if the folder is missing."""
    return sorted(SAMPLES.glob(pattern))


def each_sample(pattern: str) -> pytest.MarkDecorator:
    """Run a test once for each matching sample, passed as `path`."""
    paths = sample_files(pattern) or [pytest.param(SAMPLES, marks=needs_samples)]
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)
