"""Randomness that is a function of (seed, step), whatever the device or the number of replicas."""

import tensorflow as tf


class Noise:
    """Each draw is made for the global batch, and a replica takes its own rows of it."""

    def __init__(self, seed: tf.Tensor, rows: tf.Tensor, global_rows: int) -> None:
        self._seed, self._rows, self.global_rows = seed, rows, global_rows
        self._draws = 0

    def next_seed(self) -> tf.Tensor:
        self._draws += 1
        return self._seed * [1, 256] + [0, self._draws]

    def own_rows(self, drawn: tf.Tensor) -> tf.Tensor:
        return tf.gather(drawn, self._rows)


def dropout(values: tf.Tensor, rate: float, noise: Noise | None, batch_axis: int = 0) -> tf.Tensor:
    """Drops the same features at every position of a row. Without noise it does nothing."""
    if noise is None or not rate:
        return values
    width = values.shape[-1]
    drawn = tf.random.stateless_uniform([noise.global_rows, width], noise.next_seed())
    shape = [1] * (values.shape.rank - 1) + [width]
    shape[batch_axis] = -1
    kept = tf.cast(noise.own_rows(drawn) >= rate, values.dtype) / (1 - rate)
    return values * tf.reshape(kept, shape)
