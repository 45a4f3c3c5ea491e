"""The Keras side of benchmarks/cnn_lstm.py, run by an interpreter that has TensorFlow.

Usage: python cnn_lstm_keras.py TABLE.npz EPOCHS [unroll] [jit_compile]
Each line of input is a seed. The answer is a line with samples a second and test accuracy.
"""

import sys
import time

import keras
import numpy as np
import tensorflow as tf

BATCH = 32


def build(columns, options, steps_per_execution):
    layers = keras.layers
    model = keras.Sequential(
        [
            keras.Input((columns, 1)),
            layers.Conv1D(64, 3, activation="relu"),
            layers.MaxPooling1D(2),
            layers.LSTM(100, activation="relu", unroll="unroll" in options),
            layers.Dropout(0.5),
            layers.Dense(100, activation="relu"),
            layers.Dense(2, activation="softmax"),
        ]
    )
    model.compile(
        "adam",
        "sparse_categorical_crossentropy",
        jit_compile="jit_compile" in options,
        steps_per_execution=steps_per_execution,
    )
    return model


def main(path, epochs, *options):
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    table = np.load(path)
    data, target = table["train"][..., None], table["train_target"]
    # Batches cut once and cached are faster than arrays, which Keras slices anew at each step.
    batches = tf.data.Dataset.from_tensor_slices((data, target)).batch(BATCH).cache()
    steps = len(batches)
    batches = batches.shuffle(steps).repeat()
    model = build(data.shape[1], options, steps_per_execution=steps)
    model.optimizer.build(model.trainable_variables)
    unused_optimizer = [variable.numpy() for variable in model.optimizer.variables]
    for seed in sys.stdin:
        # One model serves every seed, so that only the first fit traces and compiles.
        keras.utils.set_random_seed(int(seed))
        model.set_weights(build(data.shape[1], options, 1).get_weights())
        model.optimizer.set_weights(unused_optimizer)
        start = time.process_time()
        model.fit(batches, steps_per_epoch=steps, epochs=int(epochs), shuffle=False, verbose=0)
        rate = int(epochs) * len(data) / (time.process_time() - start)
        answers = np.argmax(model(table["test"][..., None]), axis=1)
        print(rate, np.mean(answers == table["test_target"]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
