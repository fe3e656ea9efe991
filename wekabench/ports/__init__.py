"""Weka's classifiers and ensembles as scikit-learn estimators that need no Java. ``__init__.pyi`` lists them."""

import lazy_loader

# Names load on first use, so the parts of this package that do without scikit-learn do not pay for it.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
