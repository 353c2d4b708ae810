format: 1
id: hrflm
paper:
  title: Effective Heart Disease Prediction Using Hybrid Machine Learning Techniques
  authors: [Mohan, Thirumalai, Srivastava]
  year: 2019
  note: >-
    Audited from a slide deck about the paper, which lacks its tables. Every verdict is about the
    slides, and a slip in them need not be the authors'. The figures 89.01%, 87.4% and 86.8% read
    like other studies' results, and are left out.

data:
  dataset: cleveland
  target: num
  positive: [1, 2, 3, 4]
  missing: drop
  described: {rows: 297, positives: 137, negatives: 160, features: 13, incomplete_rows: 6}

protocol: {split: holdout, test_rows: 45}

experiments:
  evaluation: {}   # slide 11, to which alone the readings of its confusion matrix apply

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
  logistic-regression: {steps: [StandardScaler, LogisticRegression]}
  neural-network:
    steps: [StandardScaler, MLPClassifier: {hidden_layer_sizes: [50, 50], max_iter: 50}]
    assumed:
      - what: The neural network has two hidden layers of 50 units and trains for 50 epochs.
        why: The slides say only "DL".
  decision-tree:
    steps: [DecisionTreeClassifier: {criterion: entropy, ccp_alpha: 0.01}]
    assumed:
      - what: The decision tree loses every branch that gains under 0.01 bits a split.
        why: Slide 7 says that the tree is pruned, and not how much.
  random-forest: {steps: [RandomForestClassifier]}
  gradient-boosting: {steps: [GradientBoostingClassifier]}
  svm: {steps: [StandardScaler, SVC: {kernel: linear}]}
  knn: {steps: [StandardScaler, KNeighborsClassifier]}
  hrflm-parts:
    steps: [HRFLMClassifier]
    assumed:
      - what: The per-part error rates are the forest's highest and the linear model's lowest.
        why: The slides' "dataset 4" can't be identified without their tree.

claims:
  - id: headline
    experiment: evaluation
    method: hrflm
    where: Slide 11
    note: >-
      The slide computes these scores from a confusion matrix of 294 rows, so they are judged on
      all rows. The 252 training and 45 test rows of slide 4 may be another study's.
    scores: {accuracy: 88.47%, sensitivity: 92.8%, specificity: 82.6%, precision: 87.5%, f1: 0.90}
  - id: confusion-matrix
    experiment: evaluation
    where: Slide 11
    note: The slide divides the 260 right answers by 295.
    matrix: {tp: 155, fp: 22, fn: 12, tn: 105}
    scores: {accuracy: 88.47%, sensitivity: 92.8%, specificity: 82.6%, precision: 87.5%, f1: 0.90}
  - id: hrflm-wins
    where: Slide 12
    note: The eight compared models are from slide 6. k-NN, from slide 7, is added.
    ranking:
      best: hrflm
      over:
        [naive-bayes, glm, logistic-regression, neural-network, decision-tree, random-forest,
         gradient-boosting, svm, knn]
  - id: forest-beats-tree
    where: Slide 12
    ranking: {best: random-forest, over: [decision-tree]}
  - id: linear-beats-tree
    where: Slide 12
    ranking: {best: logistic-regression, over: [decision-tree]}
  - id: linear-beats-forest
    where: Slide 12
    note: The slide may mean only one of its parts of the data. The models are compared on all rows.
    ranking: {best: logistic-regression, over: [random-forest]}
  - id: forest-part-error
    method: hrflm-parts
    where: Slide 12
    note: &weak >-
      A weak test. The slides' parts can't be rebuilt, and ours range from a few rows to a hundred,
      so their error rates scatter widely.
    validation: {of: forest, metric: error_rate, highest: 20.9%}
  - id: linear-part-error
    method: hrflm-parts
    where: Slide 12
    note: *weak
    validation: {of: linear, metric: error_rate, lowest: 9.1%}
  - id: women
    where: Slide 3
    association: {when: {sex: 0}, positive_is: less_common}

readings:
  - id: soft-vote
    title: a plain vote of the two models
    why: The hybrid may be a plain vote between a forest and a linear model.
    methods: &vote
      hrflm:
        steps:
          - VotingClassifier:
              voting: soft
              estimators: [RandomForestClassifier, [StandardScaler, LogisticRegression]]
        assumed: []
  - id: entropy-selection
    title: the features selected first
    why: Slide 4 has a tree's entropy select the features first, though slide 12 uses all 13.
    methods:
      hrflm: {steps: [EntropyTreeSelector, HRFLMClassifier]}
  - id: all-rows-tested
    title: all rows tested by cross-validation
    experiment: evaluation
    why: >-
      The confusion matrix of slide 11 holds 294 rows, not 45, so all rows may have been tested.
      Without leakage that takes cross-validation, for which ten folds are assumed.
    protocol: &all-rows {split: kfold, folds: 10}
  - id: all-rows-tested-vote
    title: all rows tested and a plain vote of the two models
    experiment: evaluation
    why: >-
      All rows may have been tested, by ten-fold cross-validation, and the hybrid may be a plain
      vote between a forest and a linear model.
    protocol: *all-rows
    methods: *vote
  - id: without-age-and-sex
    title: age and sex left out
    experiment: evaluation
    why: >-
      Slide 6 sets age and sex aside as personal information, so the model may use only the other
      11 features. It is taken as a plain vote, and tested on all rows.
    data: {exclude: [age, sex], described: {features: null}}
    protocol: *all-rows
    methods: *vote
  - id: healthy-as-positive
    title: all rows tested, a plain vote, and the healthy counted as positive
    experiment: evaluation
    why: >-
      The confusion matrix has 167 positives, nearer the 160 healthy patients than the 137 with
      disease, so the healthy may count as positive. The model is taken as a plain vote, and tested
      on all rows.
    data: {positive: 0, described: {positives: 160, negatives: 137}}
    protocol: *all-rows
    methods: *vote

questions:
  - >-
    Slide 4 leaves 45 rows for testing, but the confusion matrix of slide 11 holds 294. On which
    rows was HRFLM tested?
  - >-
    Slide 12 says that HRFLM combines a random forest and a linear model, but not how. How do the
    two give one prediction?
