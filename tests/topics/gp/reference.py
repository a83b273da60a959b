"""What the tests of the GP pages share: scikit-learn's regression, and a way into a scene."""

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor

X, Y = np.array([-2, -1, 0, 3.5, 4]), np.array([4.1, 0.9, 2, 12.3, 15.8])  # the five points of the published example


def column(x):
    """Inputs as scikit-learn takes them: (N, D)."""
    return np.asarray(x, dtype=float).reshape(len(x), -1)


def reference(kernel, noise, x=X, y=Y, **options):
    """scikit-learn's posterior, with the hyperparameters as they are given."""
    return GaussianProcessRegressor(kernel, alpha=noise, optimizer=None, **options).fit(column(x), y)


def panel(view, name="main"):
    return next(each for each in view.scene.panels if each.name == name)


def trace(view, start, panel_name="main"):
    """The one trace of a panel whose name begins with `start`."""
    (found,) = (each for each in panel(view, panel_name).traces if each.get("name", "").startswith(start))
    return found
