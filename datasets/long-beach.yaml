format: 1
name: long-beach
title: Heart disease, Veterans Administration Medical Center, Long Beach
source: UCI Machine Learning Repository, Heart Disease (data set 45)
credit: Andras Janosi, William Steinbrunn, Matthias Pfisterer and Robert Detrano
licence: CC BY 4.0
file: long-beach.csv
sha256: bbd7a172b76624205dec0d063011c40aeaa59dc46e8191dbf1192f590282a4da
target: num
classes: {0: 51, 1: 56, 2: 41, 3: 42, 4: 10}
disease: [1, 2, 3, 4]
fingerprint: [age, trestbps, chol, thalach, oldpeak]
columns:
  age: years
  sex: 1 male, 0 female
  cp: chest pain (1 typical angina, 2 atypical, 3 non-anginal, 4 none)
  trestbps: resting systolic pressure, mmHg
  chol: serum cholesterol, mg/dl
  fbs: 1 if fasting blood sugar is over 120 mg/dl
  restecg: resting ECG (0 normal, 1 ST-T abnormality, 2 hypertrophy)
  thalach: highest heart rate in the exercise test
  exang: 1 if exercise brought on angina
  oldpeak: ST depression under exercise
  slope: slope of the ST segment at peak exercise (1 up, 2 flat, 3 down)
  ca: major vessels seen on fluoroscopy, 0 to 3
  thal: thallium scan (3 normal, 6 fixed defect, 7 reversible defect)
  num: 0 no disease, 1 to 4 disease
faults:
  - A cholesterol of 0, in 49 rows, stands for a missing value.
  - Most rows lack slope, ca and thal.
