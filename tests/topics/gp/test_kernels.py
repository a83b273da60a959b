"""Each kernel's record is true of its class, and a new record is all that the pages need."""

import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest

from core.gp.markov import is_markov
from dashboard.topics.gp.kernels import KERNELS, build_kernel

VALUES = {"length": 0.8, "beta": 4.5, "alpha": 0.5, "period": 2.8}
WITH_A_NEW_KERNEL = """
import dataclasses, importlib.util, sys
from core.gp.kernels import Role, Stationary, hyperparameter

@dataclasses.dataclass(frozen=True)
class Triangle(Stationary):
    length: float = hyperparameter(1.0, Role.LENGTH)
    variance: float = hyperparameter(1.0, Role.VARIANCE)

    def correlation(self, r):
        return (1 - r / self.length).clip(0)

# The record must be there before the pages are imported, as it would be if it were written in the file.
spec = importlib.util.spec_from_file_location("dashboard.topics.gp.kernels", sys.argv[1])
kernels = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(kernels)
kernels.KERNELS["triangle"] = kernels.KernelType(
    "Triangle", "max(0, 1 - r/L)", "(1-r/L)_+", Triangle, uses=("length",), symbols={"length": "L"}
)

from dashboard import explore

view = explore("gp", kernel="triangle", length=2)
assert view.scene.notes[0]["rows"][0][0] == "Triangle: L = 2.00, amplitude = 1.00"
assert "(1-r/L)_+" in view.equations[0]
assert view.page.kinds["length"].when(view.settings)
assert view.table["triangle variance of f"].iloc[-1] == 1
assert "Triangle" in explore("gp", combine="sum", second="triangle").scene.notes[0]["rows"][0][0]
"""


@pytest.mark.parametrize("kernel_type", KERNELS.values(), ids=KERNELS)
def test_a_record_agrees_with_its_class(kernel_type):
    kernel = build_kernel(kernel_type, VALUES)
    assert [*kernel_type.symbols, "variance"] == [field.name for field in fields(kernel)]
    assert kernel.variance == 1
    assert kernel_type.has_state_space == is_markov(kernel, np.zeros((2, 1)))


def test_one_record_adds_a_kernel():
    file = sys.modules[build_kernel.__module__].__file__
    subprocess.run([sys.executable, "-c", WITH_A_NEW_KERNEL, file], check=True)
