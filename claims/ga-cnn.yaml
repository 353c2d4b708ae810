format: 1
id: ga-cnn
paper:
  title: >-
    Genetic Algorithm-based Convolutional Neural Network Feature Engineering for Optimizing
    Coronary Heart Disease Prediction Performance
  note: Audited from the text alone. Its tables, with further metrics, were not available.

data: {dataset: cleveland, target: num, missing: keep}

protocol: {split: unstated}

experiments:
  binary:
    data:
      positive: [1, 2, 3, 4]
      described: {rows: 303, positives: 499, negatives: 526}
  five-class:
    data:
      described: {rows: 303, classes: {1: 55, 2: 36, 3: 35, 4: 13}}
  binary-searches:   # the costly comparison of searches, which no reading applies to
    data: {positive: [1, 2, 3, 4]}

methods:
  genetic-search:
    steps: &network
      - SimpleImputer: {strategy: median}
      - InformationGainSelector: {k: 12}
      - MinMaxScaler
      - ConvNetClassifier: {shape: [3, 4], extract: outputs}
    tune:
      by: genetic
      population: 10
      generations: 10
      validation: holdout
      positive: [1, 2, 3, 4]   # the search runs on the binary task, also for five classes
      space: &space
        ConvNetClassifier.filters_1: {low: 4, high: 16}
        ConvNetClassifier.filters_2: {low: 4, high: 16}
        ConvNetClassifier.dense_1: {low: 8, high: 64}
        ConvNetClassifier.dense_2: {low: 8, high: 64}
        ConvNetClassifier.conv_activation: [relu, selu, elu, tanh]
        ConvNetClassifier.dense_activation: [relu, selu, elu, tanh]
        ConvNetClassifier.optimizer: [adagrad, adam, rmsprop, sgd]
        ConvNetClassifier.epochs: {low: 10, high: 150}
    repeats: 3
    assumed:
      - what: >-
          The network has two 3×3 convolutions of 4 to 16 filters and two dense layers of 8 to 64
          units. It trains for 10 to 150 epochs in batches of 32.
        why: The paper names what is searched, but neither the ranges nor the depth.
      - what: A candidate's fitness is its accuracy on a fifth of the training rows.
        why: The paper reports validation accuracies without describing the validation set.
      - what: The six missing values of the Cleveland file take their column's median.
        why: The paper uses all 303 rows and found no missing values.
      - what: Each feature is scaled to run from 0 to 1.
        why: The paper says that the features are normalised, and shows them as colour intensities.
  network:
    extends: genetic-search
    assumed:
      - what: The five classifiers have scikit-learn's defaults.
        why: The paper gives no settings for them.
  five-class-network:
    extends: network
    set: {InformationGainSelector.k: 8}
    assumed:
      - what: Eight features fill the first two rows of the 3×4 image, and zeros the third.
        why: The five-class task lists eight features, and the image has twelve cells.
  naive-bayes: {extends: network, then: [GaussianNB]}
  svm: {extends: network, then: [SVC]}
  decision-tree: {extends: network, then: [DecisionTreeClassifier]}
  logistic-regression: {extends: network, then: [LogisticRegression]}
  random-forest: {extends: network, then: [RandomForestClassifier]}
  five-class-naive-bayes: {extends: five-class-network, then: [GaussianNB]}
  five-class-svm: {extends: five-class-network, then: [SVC]}
  five-class-decision-tree: {extends: five-class-network, then: [DecisionTreeClassifier]}
  five-class-logistic-regression: {extends: five-class-network, then: [LogisticRegression]}
  five-class-random-forest: {extends: five-class-network, then: [RandomForestClassifier]}
  forest-without-network:
    steps: [SimpleImputer: {strategy: median}, InformationGainSelector: {k: 12}, RandomForestClassifier]
    repeats: 3
    assumed:
      - what: Ordinary feature engineering is the paper's own selection of 12 features, with no network.
        why: The paper does not say what it means by traditional feature engineering.
  random-search:
    steps: *network
    tune: {by: random, trials: 8, validation: holdout, space: *space}
    repeats: 3
    assumed: &rival-budget
      - what: >-
          Grid, random and Bayesian search try 8 networks each, against up to 100 for the genetic
          search, on the Cleveland file only. That favours the genetic search.
        why: The paper gives no budget for them, and each network costs a training run.
  bayesian-search:
    steps: *network
    tune: {by: bayesian, trials: 8, validation: holdout, space: *space}
    repeats: 3
    assumed: *rival-budget
  grid-search:
    steps: *network
    tune:
      by: grid
      validation: holdout
      space:
        ConvNetClassifier.conv_activation: [relu, selu]
        ConvNetClassifier.optimizer: [adagrad, adam]
        ConvNetClassifier.epochs: [30, 100]
    repeats: 3
    assumed: *rival-budget
  published-grid-and-random-search:
    unavailable: The 97.52% of grid and random search is from another study's models and splits.
  published-particle-swarm:
    unavailable: The 99.51% of particle swarm search is from another study's models and splits.

claims:
  - {id: headline, experiment: binary, method: random-forest, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: naive-bayes-binary, experiment: binary, method: naive-bayes, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: svm-binary, experiment: binary, method: svm, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: tree-binary, experiment: binary, method: decision-tree, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: logistic-binary, experiment: binary, method: logistic-regression, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: forest-five-class, experiment: five-class, method: five-class-random-forest, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - {id: naive-bayes-five-class, experiment: five-class, method: five-class-naive-bayes, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - {id: svm-five-class, experiment: five-class, method: five-class-svm, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - {id: tree-five-class, experiment: five-class, method: five-class-decision-tree, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - {id: logistic-five-class, experiment: five-class, method: five-class-logistic-regression, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - id: validation-range
    experiment: binary
    method: genetic-search
    where: Results, section 2
    validation: {highest: 85.1021%, lowest: 57.2591%}
  - id: information-gain-binary
    experiment: binary
    where: Results, section 1
    importances:
      of: information_gain
      values:
        {chol: 0.212439, thalach: 0.164900, cp: 0.150377, oldpeak: 0.148694, thal: 0.138485,
         ca: 0.111282, exang: 0.094309, age: 0.085682, slope: 0.076467, trestbps: 0.060951,
         sex: 0.046134, restecg: 0.009632, fbs: 0.000000}
  - id: information-gain-five-class
    experiment: five-class
    where: Results, section 1
    importances:
      of: information_gain
      values:
        {cp: 0.141675, thal: 0.127007, exang: 0.111727, thalach: 0.090939, oldpeak: 0.090754,
         ca: 0.076833, slope: 0.076124, age: 0.027281, sex: 0, trestbps: 0, chol: 0, restecg: 0}
  - {id: complete-binary, experiment: binary, where: "Results, section 1", described: {incomplete_rows: 0}}
  - {id: complete-five-class, experiment: five-class, where: "Results, section 1", described: {incomplete_rows: 0}}
  - id: beats-other-searches
    experiment: binary
    where: Discussion and Table 3
    ranking: {best: random-forest, over: [published-grid-and-random-search, published-particle-swarm]}
  - id: beats-ordinary-features
    experiment: binary
    where: Discussion, section 1
    ranking: {best: random-forest, over: [forest-without-network]}
  - id: genetic-search-wins
    experiment: binary-searches
    where: Abstract and Introduction
    note: Each search tunes the same network, whose own predictions are scored.
    ranking: {best: genetic-search, over: [grid-search, random-search, bayesian-search]}

readings:
  - id: kaggle-file
    title: the 1,025-row Kaggle file
    experiment: binary
    why: The data may be the 1025-row Kaggle file, whose class counts, 499 and 526, the paper gives.
    data: {dataset: kaggle-heart-1025, target: target, positive: 0}
  - id: hidden-features
    title: the last hidden layer as the features
    why: The network's "output" may be its last hidden layer rather than its class probabilities.
    methods:
      network: {set: {ConvNetClassifier.extract: hidden}}
  - id: printed-settings
    title: the printed settings and no new search
    why: >-
      The network may be taken with its winning settings as far as they are printed (SELU and ReLU,
      Adagrad, 140 epochs), with no new search. Its 32 filters a layer and 64 dense units are assumed.
    methods:
      network: &printed
        repeats: 3
        steps:
          - SimpleImputer: {strategy: median}
          - InformationGainSelector: {k: 12}
          - MinMaxScaler
          - ConvNetClassifier:
              {shape: [3, 4], extract: outputs, filters_1: 32, filters_2: 32, dense_1: 64,
               conv_activation: selu, dense_activation: relu, optimizer: adagrad, epochs: 140}
  - id: twelve-features
    title: twelve features
    experiment: five-class
    why: The five-class task is said to use twelve features, though eight are listed.
    methods:
      five-class-network: &twelve {set: {InformationGainSelector.k: 12}, assumed: []}
  - id: printed-settings-twelve-features
    title: the printed settings and twelve features
    experiment: five-class
    why: >-
      The five-class network may have the twelve features that the text speaks of, and the winning
      settings as far as they are printed, with no new search.
    methods: {network: *printed, five-class-network: *twelve}

questions:
  - >-
    The Methods give 303 patients, but 499 with heart disease and 526 without, which makes 1025.
    Which file is Table 1 from?
  - >-
    The best network has a validation accuracy of 85.1%, and all five classifiers that it feeds
    have 100% in Tables 1 and 2. Which rows was the network trained on, and which were scored?
  - >-
    The Results select twelve features for the five-class task, but list eight with a gain above
    zero. Which features filled the 3×4 image for Table 2?
