"""The CNN–LSTM of Adefemi and Mutanga (2025), and its DNN, CNN and LSTM baselines."""

from edubook.models.cnn_lstm.estimator import (
    CNNClassifier,
    CNNLSTMClassifier,
    DNNClassifier,
    LSTMClassifier,
)

__all__ = ["CNNClassifier", "CNNLSTMClassifier", "DNNClassifier", "LSTMClassifier"]
