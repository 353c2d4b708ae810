format: 1
name: hungarian
title: Heart disease, Hungarian Institute of Cardiology
source: UCI Machine Learning Repository, Heart Disease (data set 45)
credit: Andras Janosi, William Steinbrunn, Matthias Pfisterer and Robert Detrano
licence: CC BY 4.0
file: hungarian.csv
sha256: cd9febe971bfecc023f8a72be8f3f74edd19b1066cf21258e48d70d08acec89e
target: num
classes: {0: 188, 1: 106}
disease: [1]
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
  num: 0 no disease, 1 disease
faults:
  - Most rows lack slope, ca and thal, so dropping incomplete rows leaves almost none.
