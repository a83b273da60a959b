"""One step, one limit and one model, as a viewer of the tracking pages meets them."""


def slider(tab, key):
    return tab.page.locator(f".st-key-{key}")


def reading(tab, key):
    return slider(tab, key).get_by_test_id("stSliderThumbValue").inner_text()


def test_the_close_up_opens_at_the_scrubbed_step_and_back(tab):
    tab.open("tracking").page.locator(".gl-player input").fill("43")
    assert tab.settle().click("Close-up").notes.startswith("Step 43: predict")
    tab.page.locator(".gl-player input").fill("150")
    tab.settle().page.get_by_role("radio", name="Run", exact=True).click()
    assert tab.settle().page.locator(".gl-time").inner_text() == "Forwards: step 50 of 60"


def test_the_time_slider_ends_at_the_length(tab):
    tab.open("messages?step=16").page.get_by_text("Data", exact=True).click()
    tab.settle().slide("messages--steps", 0.25)
    assert reading(tab, "messages--step") == tab.query["step"] == tab.query["steps"] == "5"
    assert slider(tab, "messages--step").locator("input").get_attribute("max") == "5" and "At t = 5" in tab.notes


def test_em_stops_goes_on_and_its_slider_follows(tab):
    def stop():
        tab.page.locator(".gl-status").get_by_role("button", name="Stop").click()
        return int(tab.settle().query["stopped"])

    tab.page.goto(f"{tab.url}/learning?preset=eight&system=spiral&sequences=12&length=200&iterations=2000")
    tab.page.locator(".gl-player").wait_for()
    first = stop()
    assert tab.query["iterations"] == "2000" and reading(tab, "learning--iteration") == str(first)
    assert reading(tab.click("Step back"), "learning--iteration") == str(first - 1)
    tab.page.get_by_role("button", name="Continue").click()
    tab.page.locator(".gl-status progress").wait_for()
    tab.page.wait_for_function(f"document.querySelector('.gl-player input').max > {first + 1}")
    assert stop() > first
