format: 1
id: hrflm
paper:
  title: Effective Heart Disease Prediction Using Hybrid Machine Learning Techniques
  authors: [Mohan, Thirumalai, Srivastava]
  year: 2019
  note: >-
    Audited from a slide deck about the paper, which lacks its tables. A slip in the slides need
    not be the authors'. The figures 89.01%, 87.4% and 86.8% read like other studies' results,
    and are left out.

data:
  dataset: cleveland
  target: num
  positive: [1, 2, 3, 4]
  missing: drop
  described: {rows: 297, positives: 137, negatives: 160, features: 13, incomplete_rows: 6}

protocol: {split: holdout, test_rows: 45}

methods:
  hrflm:
    steps: [HRFLMClassifier]
    assumed:
      - what: An entropy tree cuts the data into eight parts.
        why: The slides cluster the data by a decision tree, and give no number of clusters.
      - what: >-
          In each part, 3-fold cross-validation compares a tree, a forest and logistic regression.
          The winner's above-average features are kept, with those that define the part.
        why: The slides take the best classifier's features without saying how.
      - what: >-
          A part is predicted by the mean probability of a forest and logistic regression on its
          features, both trained on all training rows.
        why: How the two combine is not stated, and a part can hold a handful of rows or one class.
  naive-bayes: {steps: [GaussianNB]}
  glm:
    steps: [StandardScaler, LogisticRegression: {l1_ratio: 0.5, solver: saga, max_iter: 1000}]
    assumed:
      - what: The GLM is binomial with an elastic-net penalty; the other rivals have library defaults.
        why: The slides name the comparison models and give no settings.
  logistic: {steps: [StandardScaler, LogisticRegression]}
  network:
    steps: [StandardScaler, MLPClassifier: {hidden_layer_sizes: [50, 50], max_iter: 50}]
    assumed:
      - what: The neural network has two hidden layers of 50 units and trains for 50 epochs.
        why: The slides say only "DL".
  tree: {steps: [DecisionTreeClassifier: {criterion: entropy, ccp_alpha: 0.01}]}
  forest: {steps: [RandomForestClassifier]}
  boosting: {steps: [GradientBoostingClassifier]}
  svm: {steps: [StandardScaler, SVC: {kernel: linear}]}
  knn: {steps: [StandardScaler, KNeighborsClassifier]}
  parts:
    steps: [HRFLMClassifier]
    assumed:
      - what: The per-part error rates are the forest's highest and the linear model's lowest.
        why: The slides' "dataset 4" can't be identified without their tree.

claims:
  - id: headline
    method: hrflm
    where: Slide 11
    scores: {accuracy: 88.47%, sensitivity: 92.8%, specificity: 82.6%, precision: 87.5%, f1: 0.90}
  - id: confusion-matrix
    where: Slide 11
    note: The slide divides the 260 right answers by 295.
    matrix: {tp: 155, fp: 22, fn: 12, tn: 105}
    scores: {accuracy: 88.47%, sensitivity: 92.8%, specificity: 82.6%, precision: 87.5%, f1: 0.90}
  - id: hrflm-wins
    where: Slide 12
    note: The eight compared models are from slide 6. k-NN, from slide 7, is added.
    ranking:
      best: hrflm
      over: [naive-bayes, glm, logistic, network, tree, forest, boosting, svm, knn]
  - id: forest-beats-tree
    where: Slide 12
    ranking: {best: forest, over: [tree]}
  - id: linear-beats-tree
    where: Slide 12
    ranking: {best: logistic, over: [tree]}
  - id: forest-part-error
    method: parts
    where: Slide 12
    note: &weak >-
      A weak test. The slides' parts can't be rebuilt, and ours range from a few rows to a hundred,
      so their error rates scatter widely.
    validation: {of: forest, metric: error_rate, highest: 20.9%}
  - id: linear-part-error
    method: parts
    where: Slide 12
    note: *weak
    validation: {of: linear, metric: error_rate, lowest: 9.1%}
  - id: women
    where: Slide 3
    association: {when: {sex: 0}, positive_is: less_common}

readings:
  - id: soft-vote
    why: The hybrid may be a plain vote between a forest and a linear model.
    methods: &vote
      hrflm:
        steps:
          - VotingClassifier:
              voting: soft
              estimators: [RandomForestClassifier, [StandardScaler, LogisticRegression]]
        assumed: []
  - id: entropy-selection
    why: Slide 4 selects features by tree entropy first, while slide 12 uses all 13.
    methods:
      hrflm: {steps: [EntropyTreeSelector, HRFLMClassifier]}
  - id: all-rows-tested
    why: >-
      The printed matrix holds 294 rows, not 45. Without leakage that takes cross-validation;
      ten folds are assumed.
    protocol: {split: kfold, folds: 10}
  - id: all-rows-tested-vote
    why: Cross-validation over all rows, with the plain vote.
    protocol: {split: kfold, folds: 10}
    methods: *vote

questions:
  - Was the test set the 45 held-out rows, or the 294 rows of the confusion matrix?
  - How are the forest and the linear model combined into one prediction?
