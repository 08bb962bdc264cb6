"""TiZen's network (Figure 2): three LSTMs over the abstract, two over the title, and attention."""

import keras
import tensorflow as tf

from titlecore.nn.attention import AdditiveAttention, Attention
from titlecore.nn.decoding import (
    CopyHistory,
    DecoderLSTM,
    DeepOutput,
    Memory,
    State,
    WordChooser,
    input_ids,
)
from titlecore.nn.embedding import Embedding
from titlecore.nn.linear import Linear
from titlecore.nn.network import Batch, Measures, TitleNetwork
from titlecore.nn.noise import Noise, dropout
from titlecore.nn.pointer import Prediction
from titlecore.nn.recurrent import LSTM, last_kept, swap_time
from titlecore.text.vocabulary import Vocabulary
from tizen.config import TizenConfig


class AbstractEncoder(keras.layers.Layer):
    """By default the middle LSTM runs backwards, and attention sees all three."""

    def __init__(self, config: TizenConfig) -> None:
        super().__init__()
        self.printed, width = config.printed_network, config.hidden
        self.width = width if self.printed else 3 * width
        self.first = LSTM(config.embedding, width)
        middle_input = width if self.printed else width + config.embedding
        self.second = LSTM(middle_input, width, reverse=not self.printed)
        self.third = LSTM(width, width)
        self.built = True

    def call(self, embedded: tf.Tensor, keep: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """embedded [S, B, E], keep [S, B] -> states [S, B, H], final states [B, H]."""
        first, _ = self.first(embedded, keep)
        second, _ = self.second(first if self.printed else tf.concat([first, embedded], -1), keep)
        third, _ = self.third(second, keep)
        if self.printed:
            return third, last_kept(third, keep)
        finals = [last_kept(first, keep), second[0], last_kept(third, keep)]
        return tf.concat([first, second, third], -1), tf.concat(finals, -1)


class TitleEncoder(keras.layers.Layer):
    """The paper's name for the decoder: at inference it is fed its own output."""

    def __init__(self, config: TizenConfig, summary_width: int) -> None:
        super().__init__()
        self.printed, width = config.printed_network, config.decoder_hidden
        self.first = DecoderLSTM("first", config.embedding, width, summary_width)
        self.second = DecoderLSTM("second", width, width, summary_width)
        self.built = True

    def start(self, memory: Memory, hypotheses: tf.Tensor | int) -> State:
        return self.first.start(memory, hypotheses) | self.second.start(memory, hypotheses)

    def call(self, embedded: tf.Tensor, state: State) -> tuple[tf.Tensor, State]:
        lower, first = self.first(embedded, state)
        upper, second = self.second(lower, state)
        return upper if self.printed else lower + upper, state | first | second


class Tizen(TitleNetwork):
    def __init__(self, config: TizenConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config)
        words, query = config.embedding, config.decoder_hidden
        self.embedding = Embedding(len(vocabulary), words, config.features)
        self.abstract_encoder = AbstractEncoder(config)
        states = self.abstract_encoder.width
        self.title_encoder = TitleEncoder(config, states)
        self.attention = (AdditiveAttention if config.printed_network else Attention)(query, states)
        self.history = CopyHistory(states, words, query) if config.copy_history else None
        self.salience = Linear(states, 1) if config.salience_weight else None
        deep = config.tied_output or not config.printed_network
        self.output_state = DeepOutput(query + states, 2 * words, words) if deep else None
        self.chooser = WordChooser(
            vocabulary.output_size,
            words if deep else query + states,
            query + states,
            config.tied_output,
            config.pointer,
        )
        self.built = True

    def encode(self, batch: Batch, content: tf.Tensor, noise: Noise | None = None) -> Memory:
        states, summary = self.abstract_encoder(*self.embed_document(batch, noise))
        states = swap_time(states)
        return Memory(states, states, summary, batch["words"], batch["copies"])

    def start(self, memory: Memory, hypotheses: tf.Tensor | int) -> State:
        state = self.title_encoder.start(memory, hypotheses)
        return state if self.history is None else state | self.history.start(memory, hypotheses)

    def decode(
        self,
        memory: Memory,
        previous: tf.Tensor,
        state: State,
        style: tf.Tensor,
        noise: Noise | None = None,
    ) -> tuple[Prediction, State]:
        inputs = self.embedding(input_ids(previous, memory, self.chooser.size))
        if self.history is not None:
            read, marks, history = self.history(previous, memory, state)
            inputs, state = inputs + read, state | history
        query, state = self.title_encoder(dropout(inputs, self.settings.dropout, noise), state)
        bias = None if self.history is None else self.history.bias(query, marks)
        context, weights = self.attention(query, memory.states, memory.keep, bias)
        evidence = dropout(tf.concat([query, context], -1), self.settings.dropout, noise)
        output = evidence if self.output_state is None else self.output_state(evidence)
        return self.chooser(output, evidence, weights, self.embedding.table.value), state

    def measure(self, batch: Batch, noise: Noise | None, progress: tf.Tensor) -> Measures:
        no_latent = tf.zeros([tf.shape(batch["words"])[0], 0])
        memory = self.encode(batch, no_latent, noise)
        return self.title_losses(memory, batch["target"], no_latent, noise)
