"""The tracking page: filters and smoothers on a simulated run, or on a user's data.

What can be chosen. Each option is one complete record, so to add an option, add a record:
    motions.py, sensors.py, estimators.py    for a simulated run
    data_motions.py                          for a user's data

From the settings to the screen, for each of the four views:
    settings.py -> simulation.py -> compute.py     -> figure.py, side_panels.py, run_marks.py
                                    close_up.py    -> close_up_figure.py
                                    comparison.py  -> comparison_figure.py
                -> time_series.py -> own_data.py   -> own_data_figure.py
    equations.py has the equations of all four.

page.py puts these together, with presets.py. After a change of the settings, timeline.py keeps the two players at one
step, and units.py converts what has changed its unit. parameters.py reads a model that the learning page has sent.
"""
