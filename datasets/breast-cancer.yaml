format: 1
name: breast-cancer
title: Wisconsin diagnostic breast cancer
source: UCI Machine Learning Repository, data set 17, as scikit-learn ships it
credit: William Wolberg, Nick Street and Olvi Mangasarian
licence: CC BY 4.0
file: breast-cancer.csv
sha256: 7e115a871fc47b0002ff74842ddb6b61b08baf51b137f171c34af4d053c0b081
target: diagnosis
classes: {benign: 357, malignant: 212}
disease: [malignant]
fingerprint: [mean radius, mean texture, mean perimeter, mean area]
columns:
  mean radius: radius of the cell nuclei, averaged over the image
  mean texture: texture of the cell nuclei, averaged over the image
  mean perimeter: perimeter of the cell nuclei, averaged over the image
  mean area: area of the cell nuclei, averaged over the image
  mean smoothness: smoothness of the cell nuclei, averaged over the image
  mean compactness: compactness of the cell nuclei, averaged over the image
  mean concavity: concavity of the cell nuclei, averaged over the image
  mean concave points: concave points of the cell nuclei, averaged over the image
  mean symmetry: symmetry of the cell nuclei, averaged over the image
  mean fractal dimension: fractal dimension of the cell nuclei, averaged over the image
  radius error: standard error of radius
  texture error: standard error of texture
  perimeter error: standard error of perimeter
  area error: standard error of area
  smoothness error: standard error of smoothness
  compactness error: standard error of compactness
  concavity error: standard error of concavity
  concave points error: standard error of concave points
  symmetry error: standard error of symmetry
  fractal dimension error: standard error of fractal dimension
  worst radius: mean of the three largest values of radius
  worst texture: mean of the three largest values of texture
  worst perimeter: mean of the three largest values of perimeter
  worst area: mean of the three largest values of area
  worst smoothness: mean of the three largest values of smoothness
  worst compactness: mean of the three largest values of compactness
  worst concavity: mean of the three largest values of concavity
  worst concave points: mean of the three largest values of concave points
  worst symmetry: mean of the three largest values of symmetry
  worst fractal dimension: mean of the three largest values of fractal dimension
  diagnosis: malignant or benign
