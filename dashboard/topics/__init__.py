"""Every page. To add one, write its folder here, with `PAGE` in `page.py`, and list its path below."""

from importlib import import_module

from dashboard.spec.page import Page

SECTIONS = {
    "Gaussians": ("covariance", "norms", "conditioning"),
    "Tracking": ("tracking", "sigma-points", "mixtures", "messages", "learning"),
    "Gaussian processes": ("gp", "beta", "gp-kalman"),
}
PAGES: dict[str, Page] = {
    path: import_module(f"dashboard.topics.{path.replace('-', '_')}.page").PAGE
    for paths in SECTIONS.values()
    for path in paths
}
