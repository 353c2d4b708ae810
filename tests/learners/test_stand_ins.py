import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.utils.estimator_checks import check_estimator

from audit.errors import InputError
from audit.learners.building import build
from audit.learners.checks import check_settings
from audit.learners.stand_ins import STAND_INS
from audit.learners.steps import read_steps
from audit.methods.stand_in import stand_in_mode

X, y = make_classification(120, 6, n_informative=3, class_sep=2, random_state=0)
TREES = [name for name, found in STAND_INS.items() if ".trees." in found.__module__]


def built(step):
    return build(read_steps([step])[0], 0)


def what_ran(model, reference=False):
    with stand_in_mode(reference) as ran:
        model.fit(X, y)
    return ran


@pytest.mark.parametrize("name", STAND_INS)
def test_a_stand_in_has_its_originals_parameters_and_defaults(name):
    expected = STAND_INS[name].original().get_params() | {"reference": False}
    assert STAND_INS[name]().get_params() == expected


@pytest.mark.parametrize("name", TREES)
def test_trees_pass_the_estimator_checks(name):
    model = STAND_INS[name]()
    if not name.startswith("DecisionTree"):
        model.set_params(n_estimators=3, **{"learning_rate": 0.8} if "Boost" in name else {})
    reason = "Random draws, and ties between splits, fall otherwise on repeated rows."
    check_estimator(
        model,
        expected_failed_checks={
            "check_sample_weight_equivalence_on_dense_data": reason,
            "check_sample_weight_equivalence_on_sparse_data": reason,
        },
        on_skip=None,
    )


@pytest.mark.parametrize("name", TREES)
def test_a_step_is_compiled_unless_its_seed_is_pinned_or_the_reference_is_asked_for(name):
    few = {} if name.startswith("DecisionTree") else {"n_estimators": 3}
    assert what_ran(built({name: few})) == {"compiled"}
    assert what_ran(built({name: few}), reference=True) == {"scikit-learn"}
    pinned = built({name: {"random_state": 7, **few}})
    assert what_ran(pinned) == {"scikit-learn"}
    theirs = STAND_INS[name].original(random_state=7, **few).fit(X, y)
    np.testing.assert_array_equal(pinned.predict(X + 0.5), theirs.predict(X + 0.5))


@pytest.mark.parametrize("holder", ["BaggingClassifier", "AdaBoostClassifier"])
def test_a_pinned_seed_reaches_the_members_that_it_seeds(holder):
    settings = {"estimator": "DecisionTreeClassifier", "n_estimators": 2, "random_state": 1}
    assert what_ran(built({holder: settings})) == {"scikit-learn"}


@pytest.mark.parametrize(
    "step",
    [
        {"BaggingClassifier": {"estimator": "DecisionTreeClassifier"}},
        {"AdaBoostClassifier": {"estimator": {"DecisionTreeClassifier": {"max_depth": 2}}}},
        {"RUSBoostClassifier": {"estimator": "DecisionTreeClassifier", "n_estimators": 3}},
        {"RFE": {"estimator": "GradientBoostingClassifier"}},
        {"RFE": {"estimator": "AdaBoostClassifier"}},
        {"OneVsRestClassifier": {"estimator": "GradientBoostingClassifier"}},
        {
            "VotingClassifier": {
                "estimators": ["ExtraTreesClassifier", "AdaBoostClassifier"],
                "voting": "soft",
            }
        },
    ],
)
def test_stand_ins_work_inside_other_steps(step):
    model = built(step)
    assert what_ran(model) == {"compiled"}
    assert model.score(X, y) > 0.95


def test_a_refused_setting_is_blamed_on_the_name_that_the_file_gave():
    (step,) = read_steps([{"GradientBoostingClassifier": {"max_depth": 0}}])
    with pytest.raises(InputError, match="'max_depth' parameter of GradientBoostingClassifier"):
        check_settings(step)
