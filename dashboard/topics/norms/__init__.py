"""p-norms, and the norm that they induce on a matrix.

This is the smallest whole page, and the one to copy. Read its files in the order in which the data flow:

    settings.py    what the viewer can choose
    compute.py     settings -> result, and the result as columns of a table
    figure.py      result -> scene: the panels and the notes beside them
    equations.py   result -> LaTeX
    page.py        presets, hints, controls and gestures, gathered in `PAGE`
"""
