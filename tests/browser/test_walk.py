"""A short random walk. See `walk.py` for a long one."""

from tests.browser.walk import Walk


def test_controls_figure_and_address_agree_after_every_step(browser):
    with Walk(browser, seed=0) as walk:
        try:
            walk.run(12, restart_at=[7])
        finally:
            print(*walk.log, sep="\n")
