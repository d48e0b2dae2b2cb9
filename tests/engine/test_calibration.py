import numpy as np
import pytest
from scipy.special import expit, logit

from vswidget.engine import calibration
from vswidget.engine.calibration import draw_corrections, share_range


def test_the_corrections_agree_with_integration_on_a_grid():
    rng = np.random.default_rng(0)
    foreseen = rng.uniform(0.05, 0.95, 150)
    happened = rng.random(150) < expit(0.6 * logit(foreseen) - 0.8)
    a, log_b = np.meshgrid(np.linspace(-3, 3, 81), np.linspace(-2, 2, 81))
    chances = expit(a[..., None] + np.exp(log_b)[..., None] * logit(foreseen))
    weights = np.where(happened, chances, 1 - chances).prod(axis=2) ** calibration.HEEDED
    weights *= np.exp(-((a / calibration.SHIFT) ** 2 + ((log_b - calibration.STEEPER) / calibration.SLOPE) ** 2) / 2)
    shifts, slopes = draw_corrections(foreseen, happened, rng)
    assert shifts.mean() == pytest.approx(np.average(a, weights=weights), abs=0.06)
    assert np.log(slopes).mean() == pytest.approx(np.average(log_b, weights=weights), abs=0.06)


def test_a_range_is_the_middle_nine_tenths_rounded_outwards():
    assert share_range(np.linspace(0.203, 0.603, 1001)) == (0.22, 0.59)
    assert share_range(np.ones(10)) == (1, 1)
