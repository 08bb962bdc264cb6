"""The pointer of See et al. 2017: a word is generated, or copied from where attention points."""

from typing import NamedTuple

import tensorflow as tf

# Keeps the loss finite when a saturated gate closes the only route to the target.
_LEAST_PROBABILITY = 1e-12


class Prediction(NamedTuple):
    """All in float32."""

    logits: tf.Tensor
    """[B, K, T, V] over the output vocabulary."""
    attention: tf.Tensor
    """[B, K, T, S]"""
    generate: tf.Tensor
    """[B, K, T] the logit of generating rather than copying."""


def log_probability(prediction: Prediction, copies: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
    """[B, K, T] at the extended ids `targets`, without building the whole distribution."""
    size = prediction.logits.shape[-1]
    in_vocabulary = tf.exp(
        -tf.nn.sparse_softmax_cross_entropy_with_logits(
            tf.minimum(targets, size - 1), prediction.logits
        )
    )
    generated = tf.where(targets < size, in_vocabulary, 0.0)
    points_at_target = tf.equal(targets[..., None], copies[:, None, None])
    copied = tf.reduce_sum(tf.where(points_at_target, prediction.attention, 0.0), -1)
    mixed = tf.sigmoid(prediction.generate) * generated + tf.sigmoid(-prediction.generate) * copied
    return tf.math.log(mixed + _LEAST_PROBABILITY)


def distribution(prediction: Prediction, copies: tf.Tensor) -> tf.Tensor:
    """[B, K, V + S]: the probability of every extended id at the last step."""
    generate = prediction.generate[:, :, -1:]
    generated = tf.nn.softmax(prediction.logits[:, :, -1]) * tf.sigmoid(generate)
    copied = prediction.attention[:, :, -1] * tf.sigmoid(-generate)
    extended = tf.concat([generated, tf.zeros_like(copied)], -1)
    batch, hypotheses, size = tf.unstack(tf.shape(extended))
    cells = (
        tf.reshape(tf.range(batch * hypotheses) * size, [batch, hypotheses, 1]) + copies[:, None]
    )
    added = tf.tensor_scatter_nd_add(
        tf.reshape(extended, [-1]), tf.reshape(cells, [-1, 1]), tf.reshape(copied, [-1])
    )
    return tf.reshape(added, tf.shape(extended))
