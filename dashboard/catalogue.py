"""Every page. To add one, write `views/<path>.py` and list its path here."""

from importlib import import_module

from dashboard.page import Page

SECTIONS = {
    "Gaussians": ("covariance", "norms", "conditioning"),
    "Tracking": ("tracking", "sigma-points", "mixtures", "messages", "learning"),
    "Gaussian processes": ("gp", "beta", "gp-kalman"),
}
PAGES: dict[str, Page] = {
    path: import_module(f"dashboard.views.{path.replace('-', '_')}").PAGE
    for paths in SECTIONS.values()
    for path in paths
}
