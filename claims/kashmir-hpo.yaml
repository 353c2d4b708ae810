format: 1
id: kashmir-hpo
paper:
  title: >-
    An Intelligent and Reliable Hyperparameter Optimization Machine Learning Model for Early Heart
    Disease Assessment Using Imperative Risk Attributes
  note: >-
    The data is private. With the real file, whose class is a column "target" with 1 for disease,
    pass --data kashmir-hpo=FILE for real verdicts.

data:
  private: The authors collected the 5776 records in Jammu and Kashmir, and have not published them.
  target: target
  positive: 1
  missing: keep
  described: {rows: 5776}
  stand_in:
    dataset: cardio
    target: cardio
    positive: 1
    features: [age, gender, height, weight, ap_hi, ap_lo, smoke, alco, active]
    sample: 2000   # enough to show the method working

protocol: {split: holdout, test_share: 30%}

methods:
  prepared:
    steps:
      - SimpleImputer: {strategy: median}
      - OutlierClipper
      - StandardScaler
      - VIFSelector
      - RFE: {estimator: LogisticRegression, n_features_to_select: 8}
    repeats: 3
    assumed:
      - what: Missing values take the median, outliers are clipped at Tukey's fences, and columns are scaled.
        why: The paper deals with missing values and outliers, and does not say how.
      - what: Features with a VIF over 5 go first. RFE around logistic regression then keeps eight.
        why: Table 2 keeps eight features, and names neither a model nor a VIF limit.
      - what: >-
          Bayesian optimisation is Optuna's TPE, with as many trials as the model's table has rows,
          over the ranges that the table spans, on three inner folds.
        why: The paper gives no optimiser, budget or number of folds.
      - what: In the tables, "auto" is "sqrt", 0 is the library's default, and the "Sqrt" kernel is left out.
        why: The first was once a synonym, and no SVM library that we know has such a kernel.
  decision-tree:
    extends: prepared
    then: [DecisionTreeClassifier: {max_features: sqrt}]
    tune:
      by: bayesian
      trials: 13
      validation: single_cv
      folds: 3
      space:
        DecisionTreeClassifier.max_depth: {low: 10, high: 100}
        DecisionTreeClassifier.min_samples_split: {low: 5, high: 25}
        DecisionTreeClassifier.min_samples_leaf: {low: 1, high: 50}
        DecisionTreeClassifier.criterion: [gini, entropy]
  knn:
    extends: prepared
    then: [KNeighborsClassifier]
    tune:
      by: bayesian
      trials: 10
      validation: single_cv
      folds: 3
      space:
        KNeighborsClassifier.leaf_size: {low: 5, high: 30}
        KNeighborsClassifier.metric: [euclidean, minkowski, cityblock]
        KNeighborsClassifier.n_neighbors: {low: 5, high: 15}
        KNeighborsClassifier.weights: [uniform, distance]
  svm:
    extends: prepared
    then: [SVC]
    tune:
      by: bayesian
      trials: 15
      validation: single_cv
      folds: 3
      space:
        SVC.kernel: [linear, sigmoid, rbf]
        SVC.gamma: {low: 0.00001, high: 0.11, log: true}
        SVC.C: {low: 0.0001, high: 1.0, log: true}
  random-forest:
    extends: prepared
    then: [RandomForestClassifier]
    tune:
      by: bayesian
      trials: 11
      folds: 3
      space:
        RandomForestClassifier.criterion: [gini, entropy]
        RandomForestClassifier.max_depth: {low: 20, high: 100}
        RandomForestClassifier.n_estimators: {low: 30, high: 100}
        RandomForestClassifier.min_samples_leaf: {low: 1, high: 100}

claims:
  - id: headline
    method: random-forest
    where: Table 7
    test_set: table-7
    scores: {accuracy: 87%, auroc: 87%, tpr: 87%, tnr: 84%, precision: 86%, error_rate: 13%}
  - id: tree-table-7
    method: decision-tree
    where: Table 7
    test_set: table-7
    note: Section 5.1 gives this model's error rate as 18%, and Table 3 its best accuracy as 84%.
    scores: {accuracy: 82%, auroc: 82%, tpr: 83%, tnr: 80%, precision: 82%, error_rate: 5%}
  - id: knn-table-7
    method: knn
    where: Table 7
    test_set: table-7
    note: Table 4 gives this model's best accuracy as 85%.
    scores: {accuracy: 84%, auroc: 85%, tpr: 87%, tnr: 81%, precision: 83%, error_rate: 15%}
  - id: svm-table-7
    method: svm
    where: Table 7
    test_set: table-7
    scores: {accuracy: 82%, auroc: 82%, tpr: 80%, tnr: 82%, precision: 86%, error_rate: 18%}
  - id: tree-text
    method: decision-tree
    where: Section 5.1
    scores: {accuracy: 81.85%, auroc: 82%, tpr: 83.3%, tnr: 80%, precision: 82.94%, error_rate: 18%}
  - id: svm-text
    method: svm
    where: Section 5.3
    note: Table 7 gives this model's accuracy and AUROC as 82%.
    scores: {accuracy: 81%, auroc: 81%, tpr: 80%, tnr: 82%, precision: 86%, error_rate: 18%}
  - id: forest-text
    method: random-forest
    where: Section 5.4
    note: Table 7 gives this model's accuracy and AUROC as 87%.
    scores: {accuracy: 86%, auroc: 86%, tpr: 87%, tnr: 84%, precision: 86%, error_rate: 13%}
  - id: forest-wins
    where: Section 6
    note: This is also the claim of the lowest error rate, which is one minus the accuracy.
    ranking: {best: random-forest, over: &rivals [decision-tree, knn, svm]}
  - id: forest-wins-on-sensitivity
    where: Abstract and section 6
    note: Table 7 gives k-NN the same 87%.
    ranking: {best: random-forest, over: *rivals, metric: tpr}
  - id: forest-wins-on-specificity
    where: Abstract and section 6
    ranking: {best: random-forest, over: *rivals, metric: tnr}
  - id: forest-wins-on-precision
    where: Abstract and section 6
    note: Table 7 gives the SVM the same 86%.
    ranking: {best: random-forest, over: *rivals, metric: precision}
  - id: forest-wins-on-auroc
    where: Abstract and section 6
    ranking: {best: random-forest, over: *rivals, metric: auroc}
  - id: fourteen-attributes
    where: Section 3
    note: Table 2 lists 12 attributes.
    described: {features: 14}
  - id: rfe-ranks
    method: random-forest
    where: Table 2
    importances:
      of: rank
      values:
        {age: 1, sex: 2, height: 1, weight: 1, systolic_bp: 1, diastolic_bp: 1, hereditary: 1,
         unhealthy_diet: 1, physical_activity: 1, alcohol_consumption: 2, smoking: 2,
         socioeconomic_level: 1}
      kept:
        [age, height, weight, systolic_bp, diastolic_bp, hereditary, unhealthy_diet,
         physical_activity]
  - id: vifs
    where: Table 2
    importances:
      of: vif
      values:
        {age: 1.1, sex: 1.4, height: 1.1, weight: 1.1, systolic_bp: 1.3, diastolic_bp: 1.1,
         hereditary: 1.2, unhealthy_diet: 1.1, physical_activity: 1.2,
         alcohol_consumption: 1.5, smoking: 1.7, socioeconomic_level: 1.3}
  - id: tree-settings
    where: Table 3
    hyperparameters:
      step: DecisionTreeClassifier
      columns: [max_depth, min_samples_split, min_samples_leaf, max_features, criterion, accuracy]
      rows:
        - [10, 18, 15, Auto, Entropy, 81%]
        - [15, 25, 12, Auto, Gini, 82%]
        - [18, 11, 10, Sqrt, Gini, 72%]
        - [20, 15, 20, Sqrt, Gini, 83%]
        - [25, 10, 50, Auto, Entropy, 71%]
        - [30, 12, 30, Auto, Entropy, 74%]
        - [35, 22, 25, Sqrt, Entropy, 75%]
        - [40, 8, 14, Sqrt, Gini, 78%]
        - [45, 5, 16, Auto, Entropy, 73%]
        - [50, 14, 0, Auto, Gini, 78%]
        - [70, 17, 18, Auto, Entropy, 75%]
        - [80, 13, 0, Auto, Entropy, 84%]
        - [100, 20, 0, Sqrt, Entropy, 84%]
  - id: knn-settings
    where: Table 4
    hyperparameters:
      step: KNeighborsClassifier
      columns: [leaf_size, metric, n_neighbors, weights, accuracy]
      rows:
        - [5, Euclidean, 5, Distance, 82%]
        - [10, Minkowski, 11, Uniform, 67%]
        - [30, City block, 13, Distance, 85%]
        - [25, Euclidean, 9, Distance, 70%]
        - [15, Minkowski, 7, Uniform, 72%]
        - [20, City block, 11, Uniform, 68%]
        - [12, Euclidean, 15, Distance, 75%]
        - [16, Minkowski, 13, Uniform, 77%]
        - [18, Minkowski, 7, Uniform, 80%]
        - [28, Euclidean, 9, Distance, 82%]
  - id: svm-settings
    where: Table 5
    hyperparameters:
      step: SVC
      columns: [kernel, gamma, C, accuracy]
      rows:
        - [Linear, 0.001, 0.11, 71%]
        - [Sigmoid, 0.1, 1.0, 70%]
        - [Sqrt, 0.00001, 0.001, 68%]
        - [Rbf, 0.1, 1.0, 81%]
        - [Linear, 0.001, 0.001, 72%]
        - [Rbf, 0.0001, 0.1, 80%]
        - [Linear, 0.01, 0.10, 73%]
        - [Rbf, 0.0011, 0.0001, 78%]
        - [Sqrt, 0.0001, 0.010, 75%]
        - [Sqrt, 0.1, 0.11, 76%]
        - [Sigmoid, 0.01, 1.0, 74%]
        - [Linear, 0.0001, 1.0, 71%]
        - [Sigmoid, 0.010, 0.11, 77%]
        - [Rbf, 0.11, 0.0001, 69%]
        - [Sqrt, 0.10, 0.001, 73%]
  - id: forest-settings
    where: Table 6
    hyperparameters:
      step: RandomForestClassifier
      columns: [criterion, max_depth, max_features, n_estimators, min_samples_leaf, accuracy]
      rows:
        - [Gini, 70, 0, 0, 0, 85%]
        - [Entropy, 60, Auto, 0, 0, 86%]
        - [Gini, 50, Auto, 100, 0, 87%]
        - [Entropy, 80, Auto, 100, 100, 73%]
        - [Gini, 100, Auto, 100, 50, 76%]
        - [Entropy, 30, 0, 80, 60, 80%]
        - [Gini, 40, 0, 90, 40, 78%]
        - [Gini, 25, Auto, 70, 30, 75%]
        - [Entropy, 20, Auto, 40, 25, 82%]
        - [Entropy, 35, Auto, 30, 20, 81%]
        - [Gini, 45, 0, 60, 35, 80%]

readings:
  - id: cross-validated
    title: scores from cross-validation
    why: >-
      The scores may be means over the folds of the cross-validation in section 4, and not from the
      30% test set of section 3. Ten folds are assumed.
    protocol: {split: kfold, folds: 10}

questions:
  - >-
    Section 3 scores the models on a 30% test set, and section 4 takes the mean over the folds of a
    cross-validation. Which of the two gave Table 7?
  - >-
    The random forest's accuracy is 86% in section 5.4 and 87% in Table 7, and the SVM's is 81% in
    section 5.3 and 82% in Table 7. Are these the same results, truncated in one place and rounded
    in the other?
  - >-
    The best accuracy of k-NN is 85% in Table 4 and 84% in Table 7, and the decision tree's is 84%
    in Table 3 and 82% in Table 7. Were Tables 3 and 4 scored on other rows than Table 7?
  - >-
    The abstract gives the random forest the highest sensitivity and precision, but in Table 7 k-NN
    has the same sensitivity and the SVM the same precision. Is the forest ahead before rounding?
  - Section 3 gives the data 14 attributes, and Table 2 lists 12. Which are the other two?
