"""Fitted models as plain arrays, and the code that predicts with them.

An exported ``model.py`` carries the source of the modules that ``source.CARRIED`` lists, so those import only NumPy,
the standard library and each other. A model takes one float a cell (a label's position, NaN if missing) and gives a row
of class probabilities, or one number, for each row.
"""
