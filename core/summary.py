"""How results and models print: a few lines, whatever their size."""

import numpy as np

LARGEST = 16  # entries; a larger array is shown by its shape alone
WIDTH = 100  # characters; a longer summary gets a line for each attribute


def summary(result: object, *names: str) -> str:
    """Return the text `Class(name=value, ...)` for the named attributes of `result`."""
    title = type(result).__name__.lstrip("_")
    parts = [f"{name}={_one_line(getattr(result, name))}" for name in names]
    text = f"{title}({', '.join(parts)})"
    if len(text) <= WIDTH:
        return text
    separator = ",\n" + " " * (len(title) + 1)
    return f"{title}({separator.join(parts)})"


def _one_line(value: object) -> str:
    if isinstance(value, np.ndarray) and value.size > LARGEST:
        return f"<array {value.shape}>"
    if isinstance(value, np.ndarray):
        text = np.array2string(value, separator=", ", formatter={"float_kind": "{:.6g}".format})
    elif isinstance(value, float):
        text = f"{value:.6g}"
    elif callable(value) and hasattr(value, "__name__"):
        text = value.__name__
    else:
        text = repr(value)
    return " ".join(text.split())
