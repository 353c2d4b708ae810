"""What papers call their methods. A name is added here alone."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Name:
    name: str
    step: str
    spellings: str = ""
    """Further ways to print it, with commas between."""


_SVM = ("SVM", "SVC", "support vector machine", "support vector")


def _svm_with(*kernels: str) -> str:
    def spellings() -> Iterator[str]:
        for svm in _SVM:
            for kernel in kernels:
                yield from (f"{svm} {kernel}", f"{kernel} {svm}")

    return ", ".join(spellings())


NAMES = (
    Name("SVM", "SVC", "support vector machine, support vector"),
    Name("RBF-SVM", "SVC", _svm_with("RBF", "radial", "Gaussian")),
    Name("KNN", "KNeighborsClassifier", "k nearest neighbor, nearest neighbor, k neighbor"),
    Name("RF", "RandomForestClassifier", "random forest, RFC"),
    Name("DT", "DecisionTreeClassifier", "decision tree, CART, DTC, classification tree"),
    Name("NB", "GaussianNB", "naive Bayes, GNB, Gaussian naive Bayes"),
    Name("Logit", "LogisticRegression", "logistic regression, log reg"),
    Name("XGBoost", "XGBClassifier", "XGB, extreme gradient boosting"),
    Name("LightGBM", "LGBMClassifier", "LGBM, LGB"),
    Name("AdaBoost", "AdaBoostClassifier", "Ada, adaptive boosting"),
    Name("GBM", "GradientBoostingClassifier", "GB, gradient boosting, GBDT"),
    Name("MLP", "MLPClassifier", "ANN, multilayer perceptron, neural network"),
    Name("LDA", "LinearDiscriminantAnalysis"),
    Name("QDA", "QuadraticDiscriminantAnalysis"),
)

AMBIGUOUS = {
    "LR": {"LogisticRegression": "logistic regression", "RidgeClassifier": "linear regression"},
    "NN": {"MLP": "a neural network", "KNN": "nearest neighbours"},
}
"""For each name, what to write instead, with what that means."""

NO_STAND_IN = {"JRip, RIPPER, PART": "It learns a list of rules, and no step here does."}
"""The reason, by names with commas between."""
