"""One training of the network against PyTorch on one thread, from the same weights and batches."""

import numpy as np
import torch
from sklearn.datasets import make_classification
from sklearn.preprocessing import scale
from torch import nn

from audit.methods.network import ConvNetClassifier
from audit.methods.network.classifier import Plan
from audit.methods.network.layout import Network
from benchmarks.timing import Row, best_of

SPEED_UP = 4
LOSS_GAP = 0.01  # float32 sums in another order drift apart over 1120 steps


def measure() -> list[Row]:
    table, labels = make_classification(240, 12, n_informative=6, flip_y=0.1, random_state=0)
    table = scale(table).astype(np.float32)
    model = ConvNetClassifier(
        shape=[3, 4],
        filters_1=32,
        filters_2=32,
        dense_1=64,
        conv_activation="selu",
        dense_activation="relu",
        optimizer="adagrad",
        epochs=140,
        random_state=0,
    )
    plan = model._plan(len(table), (3, 4), classes=2)
    torch.set_num_threads(1)

    def rival() -> list[float]:
        return _train(_twin(plan.network), table, labels, plan)

    gap = np.abs(np.subtract(model.fit(table, labels).loss_curve_, rival())).max()
    ours, theirs = best_of(lambda: model.fit(table, labels), 5), best_of(rival, 3)
    return [
        Row(
            work="one CNN training (32/32/64 units, 240 rows, 140 epochs)",
            against="PyTorch",
            ours=ours,
            theirs=theirs,
            target=f"{SPEED_UP}×, loss curves within {LOSS_GAP}",
            met=bool(theirs >= SPEED_UP * ours and gap <= LOSS_GAP),
            note=f"the loss curves differ by at most {gap:.1e}",
        )
    ]


def _twin(network: Network) -> nn.Module:
    """The untrained network in PyTorch, whose scales also start at one."""
    twin = nn.Sequential(
        *(nn.Conv2d(1, 32, 3, padding=1, bias=False), nn.BatchNorm2d(32), nn.SELU()),
        *(nn.Conv2d(32, 32, 3, padding=1, bias=False), nn.BatchNorm2d(32), nn.SELU()),
        *(nn.Flatten(), nn.Linear(32 * 12, 64), nn.ReLU(), nn.Linear(64, 2)),
    )
    weighted = [module for module in twin if isinstance(module, nn.Conv2d | nn.Linear)]
    with torch.no_grad():
        for depth, module in enumerate(weighted):
            by_tap = torch.from_numpy(network.weights(depth))
            module.weight.copy_(by_tap.permute(1, 2, 0).reshape(module.weight.shape))
            if module.bias is not None:
                module.bias.zero_()
    return twin


def _train(twin: nn.Module, table: np.ndarray, labels: np.ndarray, plan: Plan) -> list[float]:
    images, targets = torch.from_numpy(table).reshape(-1, 1, 3, 4), torch.from_numpy(labels)
    optimizer = torch.optim.Adagrad(twin.parameters(), plan.descent.learning_rate, eps=1e-8)
    curve = []
    for order in torch.from_numpy(plan.orders):
        total = 0.0
        for rows in order.split(plan.descent.batch_size):
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(twin(images[rows]), targets[rows])
            loss.backward()
            optimizer.step()
            total += loss.item() * len(rows)
        curve.append(total / len(order))
    return curve
