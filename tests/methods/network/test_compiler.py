"""Training amplifies a last-bit difference into another estimate, which would trip a gate."""

import os
import subprocess
import sys

import pytest
from llvmlite.binding import get_host_cpu_features

TRAIN = """
import hashlib
import numpy as np
from audit.methods.network import CompiledPerceptron, ConvNetClassifier, DenseNetwork

X = np.random.default_rng(0).normal(size=(100, 12))
for optimizer, activation in dict(adagrad="selu", adam="tanh", rmsprop="relu", sgd="elu").items():
    model = ConvNetClassifier(
        optimizer=optimizer, conv_activation=activation, dropout=0.1, epochs=10, random_state=0
    )
    print(hashlib.sha256(model.fit(X, X[:, 0] > 0).transform(X).tobytes()).hexdigest())
for model in (
    CompiledPerceptron(max_iter=20, tol=1, random_state=0),
    DenseNetwork(batch_norm=True, l2=0.01, patience=2, epochs=10, cv=5, random_state=0),
):
    print(hashlib.sha256(model.fit(X, X[:, 0] > 0).predict_proba(X).tobytes()).hexdigest())
"""


def trained(**environment):
    command = [sys.executable, "-c", TRAIN]
    return subprocess.check_output(command, env=os.environ | environment, text=True).split()


@pytest.mark.skipif(not get_host_cpu_features().get("avx2"), reason="It runs code for AVX2.")
def test_code_for_another_processor_trains_the_same_network_bit_for_bit(tmp_path):
    other = trained(NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="", NUMBA_CACHE_DIR=str(tmp_path))
    assert len(set(other)) == 6
    assert trained() == other
