"""The schemes that give Weka's own numbers, from arrays to the array form of a model. No scikit-learn is needed.

These modules import Numba, so others import them only when there is something to fit or to predict.
"""
