"""The Style Space and Content Space Constraints (Eq. 2 to 11)."""

from typing import NamedTuple

import keras
import tensorflow as tf

from titlecore.nn.linear import Linear
from titlecore.nn.network import Measures


class Choice(NamedTuple):
    """Two representations [B, H], of which the first goes with the latent."""

    right: tf.Tensor
    wrong: tf.Tensor
    weight: tf.Tensor | float = 1.0
    """[B]: 0 where it is not known which is right."""


class Matcher(keras.layers.Layer):
    """The logit that a latent goes with a text. A two-way softmax is a sigmoid of one logit."""

    def __init__(self, latent_size: int, text_width: int, printed: bool) -> None:
        super().__init__()
        self.additive = Linear(latent_size + text_width, 1) if printed else None
        # W[z; h] is a term in z plus a term in h, so it cannot tell whether they match.
        self.bilinear = None if printed else Linear(text_width, latent_size)
        self.built = True

    def call(self, latent: tf.Tensor, text: tf.Tensor) -> tf.Tensor:
        if self.additive is not None:
            return tf.cast(self.additive(tf.concat([latent, text], -1))[:, 0], tf.float32)
        assert self.bilinear is not None
        return tf.cast(tf.reduce_sum(latent * self.bilinear(text), -1), tf.float32)


def _loss_and_accuracy(right: tf.Tensor, wrong: tf.Tensor, choice: Choice) -> tuple:
    loss = tf.nn.softplus(-right) + tf.nn.softplus(wrong)
    correct = (tf.cast(right > 0, tf.float32) + tf.cast(wrong < 0, tf.float32)) / 2
    known = tf.maximum(tf.reduce_mean(choice.weight), 1e-6)
    return loss * choice.weight, correct * choice.weight / known


class SpaceConstraint(keras.layers.Layer):
    """A classifier keeps one thing in a latent, and a discriminator keeps another out."""

    def __init__(
        self, space: str, size: int, kept_width: int, barred_width: int, printed: bool
    ) -> None:
        super().__init__()
        self.space, self.printed = space, printed
        self.classifier = Matcher(size, kept_width, printed)  # Eq. 2, 7
        self.discriminator = Matcher(size, barred_width, printed)  # Eq. 4, 9
        self.built = True

    def measure(self, latent: tf.Tensor, kept: Choice, barred: Choice) -> Measures:
        right, wrong = (self.classifier(latent, text) for text in kept[:2])
        classified, classifier_accuracy = _loss_and_accuracy(right, wrong, kept)  # Eq. 3, 8
        texts = barred[:2] if self.printed else [tf.stop_gradient(text) for text in barred[:2]]
        right, wrong = (self.discriminator(latent, text) for text in texts)
        told, discriminator_accuracy = _loss_and_accuracy(right, wrong, barred)  # Eq. 5, 10
        if self.printed:
            fooled = tf.nn.softplus(right)  # Eq. 6, 11
        else:
            # Least at chance. A discriminator that is always wrong still knows the answer.
            fooled = (tf.nn.softplus(right - wrong) + tf.nn.softplus(wrong - right)) / 2
        return {
            f"loss/{self.space}_classifier": classified,
            f"loss/{self.space}_discriminator": told,
            f"loss/{self.space}_adversarial": fooled * barred.weight,
            f"accuracy/{self.space}_classifier": classifier_accuracy,
            f"accuracy/{self.space}_discriminator": discriminator_accuracy,
        }
