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

methods:
  search:
    steps:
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
      space:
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
  network:
    extends: search
    assumed:
      - what: The five classifiers have scikit-learn's defaults.
        why: The paper gives no settings for them.
  network-5:
    extends: network
    set: {InformationGainSelector.k: 8}
    assumed:
      - what: Eight features fill the first two rows of the 3×4 image, and zeros the third.
        why: The five-class task lists eight features, and the image has twelve cells.
  naive-bayes: {extends: network, then: [GaussianNB]}
  svm: {extends: network, then: [SVC]}
  tree: {extends: network, then: [DecisionTreeClassifier]}
  logistic: {extends: network, then: [LogisticRegression]}
  forest: {extends: network, then: [RandomForestClassifier]}
  naive-bayes-5: {extends: network-5, then: [GaussianNB]}
  svm-5: {extends: network-5, then: [SVC]}
  tree-5: {extends: network-5, then: [DecisionTreeClassifier]}
  logistic-5: {extends: network-5, then: [LogisticRegression]}
  forest-5: {extends: network-5, then: [RandomForestClassifier]}
  grid-and-random-search:
    unavailable: Its 97.52% is another study's figure, from that study's own models and splits.
  particle-swarm:
    unavailable: Its 99.51% is another study's figure, from that study's own models and splits.

claims:
  - {id: headline, experiment: binary, method: forest, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: naive-bayes-binary, experiment: binary, method: naive-bayes, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: svm-binary, experiment: binary, method: svm, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: tree-binary, experiment: binary, method: tree, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: logistic-binary, experiment: binary, method: logistic, where: Abstract and Table 1, scores: {accuracy: 100%}}
  - {id: forest-five-class, experiment: five-class, method: forest-5, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - {id: naive-bayes-five-class, experiment: five-class, method: naive-bayes-5, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - {id: svm-five-class, experiment: five-class, method: svm-5, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - {id: tree-five-class, experiment: five-class, method: tree-5, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - {id: logistic-five-class, experiment: five-class, method: logistic-5, where: Abstract and Table 2, scores: {accuracy: 100%}}
  - id: validation-range
    experiment: binary
    method: search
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
    ranking: {best: forest, over: [grid-and-random-search, particle-swarm]}

readings:
  - id: kaggle-file
    experiment: binary
    why: The class counts, 499 and 526, are those of the 1025-row Kaggle file.
    data: {dataset: kaggle-heart-1025, target: target, positive: 0}
  - id: hidden-features
    why: The network's "output" may be its last hidden layer rather than its class probabilities.
    methods:
      network: {set: {ConvNetClassifier.extract: hidden}}
  - id: printed-settings
    why: >-
      The winning settings as far as they are printed (SELU and ReLU, Adagrad, 140 epochs), with
      no new search. 32 filters in each convolution and 64 dense units are assumed.
    methods:
      network:
        repeats: 3
        steps:
          - SimpleImputer: {strategy: median}
          - InformationGainSelector: {k: 12}
          - MinMaxScaler
          - ConvNetClassifier:
              {shape: [3, 4], extract: outputs, filters_1: 32, filters_2: 32, dense_1: 64,
               conv_activation: selu, dense_activation: relu, optimizer: adagrad, epochs: 140}
  - id: twelve-features
    experiment: five-class
    why: The five-class task is said to use twelve features, though eight are listed.
    methods:
      network-5: {set: {InformationGainSelector.k: 12}, assumed: []}

questions:
  - The binary classes hold 499 and 526 rows, and the data is said to have 303. Which is right?
  - What takes the accuracy from 85.1% in validation to 100% with the five classifiers?
