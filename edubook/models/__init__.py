"""One module a paper. Every model is a scikit-learn estimator."""
