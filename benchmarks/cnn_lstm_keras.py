"""The Keras side of benchmarks/cnn_lstm.py, run by an interpreter that has TensorFlow.

Usage: python cnn_lstm_keras.py TABLE.npz EPOCHS
Each line of input is a seed. The answer is a line with processor seconds and test accuracy.
"""

import os
import sys
import time

os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"

import keras
import numpy as np
import tensorflow as tf

BATCH = 32


def build(columns, steps_per_execution):
    layers = keras.layers
    model = keras.Sequential(
        [
            keras.Input((columns, 1)),
            layers.Conv1D(64, 3, activation="relu"),
            layers.MaxPooling1D(2),
            layers.LSTM(100, activation="relu", unroll=True),
            layers.Dropout(0.5),
            layers.Dense(100, activation="relu"),
            layers.Dense(2, activation="softmax"),
        ]
    )
    model.compile(
        "adam",
        "sparse_categorical_crossentropy",
        jit_compile=True,
        steps_per_execution=steps_per_execution,
    )
    return model


def main(path, epochs):
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    data, target, test_data, test_target = np.load(path).values()
    # Batches cut once and cached are faster than arrays, which Keras slices anew at each step.
    batches = tf.data.Dataset.from_tensor_slices((data[..., None], target)).batch(BATCH).cache()
    steps = len(batches)
    batches = batches.shuffle(steps).repeat()
    model = build(data.shape[1], steps_per_execution=steps)
    model.optimizer.build(model.trainable_variables)
    unused_optimizer = [variable.numpy() for variable in model.optimizer.variables]
    for seed in sys.stdin:
        # One model serves every seed, so that only the first fit traces and compiles.
        keras.utils.set_random_seed(int(seed))
        model.set_weights(build(data.shape[1], 1).get_weights())
        model.optimizer.set_weights(unused_optimizer)
        start = time.process_time()
        model.fit(batches, steps_per_epoch=steps, epochs=int(epochs), shuffle=False, verbose=0)
        seconds = time.process_time() - start
        answers = np.argmax(model(test_data[..., None]), axis=1)
        print(seconds, np.mean(answers == test_target), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
