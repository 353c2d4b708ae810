"""A last-bit difference can choose another split, and so another estimate."""

import os
import subprocess
import sys
from typing import NamedTuple

import pytest
from llvmlite.binding import get_host_cpu_features
from numba import njit

from audit.methods.trees.compiler import compiled_methods

BOOST = """
import hashlib
import numpy as np
from audit.methods.trees import CompiledBoosting

X = np.random.default_rng(0).normal(size=(300, 5)).round(1)
y = np.digitize(X[:, 0] + X[:, 1] * X[:, 2], [-0.5, 0.5])
model = CompiledBoosting(subsample=0.8, random_state=0).fit(X, y)
print(hashlib.sha256(model.predict_proba(X).tobytes()).hexdigest())
"""


@pytest.mark.skipif(not get_host_cpu_features().get("avx2"), reason="It runs code for x86.")
def test_code_for_another_processor_boosts_the_same_trees_bit_for_bit(tmp_path, capsys):
    older = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    other = subprocess.check_output(
        [sys.executable, "-c", BOOST], env=os.environ | older, text=True
    )
    exec(BOOST, {})
    assert capsys.readouterr().out == other


@compiled_methods
class Square(NamedTuple):
    side: float

    def area(self):
        return self.side**2


class Plot(NamedTuple):
    area: float


def test_a_method_hides_no_field_of_that_name_in_another_tuple():
    assert njit(lambda square, plot: square.area() + plot.area)(Square(3.0), Plot(1.0)) == 10
