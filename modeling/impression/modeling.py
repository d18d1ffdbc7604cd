"""The pointer-generator network. Equation numbers are those of Gundogdu et al., section II."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import GenerationMixin
from transformers.utils import ModelOutput

from cxr_report.modeling.common.base import PartModel
from cxr_report.modeling.common.generation import decoder_inputs, generation_options
from cxr_report.modeling.impression.configuration import ImpressionGeneratorConfig
from cxr_report.modeling.impression.layers import AdditiveAttention, BiLSTM, SequenceDropout, matching_runs, shifted
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.impression.tokenization import spelt_out
from cxr_report.modeling.impression.vocabulary import END, PAD, START, UNKNOWN
from cxr_report.modeling.tokenization.special_tokens import IGNORED_LABEL
from cxr_report.modeling.tokenization.words import stacked

LONGEST_RUN = 3
LSTMState = tuple[Tensor, Tensor]
_ENCODER_INPUTS = ("background_ids", "findings_features", "background_features", "source_bytes")


@dataclass
class EncodedReport(ModelOutput):
    """What the decoder needs of one batch of reports.

    Attributes:
        last_hidden_state: The findings' word states h(f), [batch, words, hidden].
        keys_for_attention: The same, projected for attention.
        source_ids: The findings' ids, copy slots included, [batch, words].
        final_state: The findings encoder's last state, [batch, hidden].
        background: The background vector b, [batch, background hidden].
    """

    last_hidden_state: Tensor
    keys_for_attention: Tensor = None  # type: ignore[assignment]
    source_ids: Tensor = None  # type: ignore[assignment]
    final_state: Tensor = None  # type: ignore[assignment]
    background: Tensor = None  # type: ignore[assignment]


@dataclass
class ImpressionOutput(ModelOutput):
    """`logits` are log-probabilities over the vocabulary and the copy slots, and `pointed` is the probability that
    the pointer adds to each of them: both [batch, steps, vocabulary + slots]."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    pointed: Tensor | None = None
    cache: LSTMState | None = None


class ReportEncoder(nn.Module):
    """Reads the findings and the background."""

    main_input_name = "input_ids"

    def __init__(self, config: ImpressionGeneratorConfig) -> None:
        super().__init__()
        self.config = config
        narrowed = config.text_encoder_size and config.text_projection_size
        width = config.glove_size + (narrowed or config.text_encoder_size)
        self.projection = nn.Linear(config.text_encoder_size, narrowed) if narrowed else nn.Identity()
        self.glove = nn.Embedding(config.word_count, config.glove_size)
        self.dropout = SequenceDropout(config.dropout)
        self.findings = BiLSTM(width, config.hidden_size, config.findings_layers, config.dropout)
        self.background = BiLSTM(width, config.background_size, config.background_layers, config.dropout)
        self.background_attention = AdditiveAttention(config.background_size, config.hidden_size, config.attention_size)
        self.findings_attention = AdditiveAttention(config.hidden_size, config.hidden_size, config.attention_size)

    def embed(self, ids: Tensor, features: Tensor | None = None) -> Tensor:
        """Eq. 2: GloVe vectors, joined to the BERT vectors of eq. 5 where given. Copy slots read as unknown."""
        vectors = self.glove(ids.masked_fill(ids >= self.config.word_count, UNKNOWN))
        if features is not None:
            features = nn.functional.pad(features, (0, 0, 0, ids.shape[1] - features.shape[1]))  # To the ids' length.
            vectors = torch.cat([vectors, self.projection(features.to(vectors.dtype))], -1)
        return self.dropout(vectors)

    def encode_findings(self, ids: Tensor, features: Tensor | None) -> tuple[Tensor, Tensor]:
        """Eq. 6: h(f) [batch, words, hidden] and its last state [batch, hidden]."""
        return self.findings(self.embed(ids, features), ids != PAD)

    def encode_background(self, ids: Tensor, features: Tensor | None) -> Tensor:
        """Eq. 6: h(b) [batch, words, background hidden]."""
        return self.background(self.embed(ids, features), ids != PAD)[0]

    def attend_background(self, states: Tensor, final_state: Tensor, mask: Tensor) -> Tensor:
        """Eq. 7: the weights a' [batch, 1, words] that the findings' last state gives to the background."""
        return self.background_attention(self.background_attention.key(states), final_state[:, None], mask)

    @staticmethod
    def background_vector(states: Tensor, weights: Tensor) -> Tensor:
        """Eq. 8: b [batch, background hidden]."""
        return (weights @ states)[:, 0]

    def forward(
        self,
        input_ids: Tensor,
        background_ids: Tensor,
        findings_features: Tensor | None = None,
        background_features: Tensor | None = None,
        **_: Any,
    ) -> EncodedReport:
        states, final_state = self.encode_findings(input_ids, findings_features)
        background = self.encode_background(background_ids, background_features)
        weights = self.attend_background(background, final_state, background_ids != PAD)
        return EncodedReport(
            last_hidden_state=states,
            keys_for_attention=self.findings_attention.key(states),
            source_ids=input_ids,
            final_state=final_state,
            background=self.background_vector(background, weights),
        )


class ImpressionGenerator(PartModel, GenerationMixin):
    """Writes an impression word by word, from its vocabulary or by pointing at a word of the findings.

    Example:
        >>> model = AutoModelForSeq2SeqLM.from_pretrained(BUNDLED / "impression")
        >>> inputs = model.processor(text="Small left pleural effusion.", background="Dyspnea")
        >>> model.processor.batch_decode(model.generate(**inputs))
    """

    config: ImpressionGeneratorConfig
    config_class = ImpressionGeneratorConfig
    processor_class = ImpressionProcessor
    part = processor_class.part
    task_class = "AutoModelForSeq2SeqLM"
    base_model_prefix = "impression_generator"

    def __init__(self, config: ImpressionGeneratorConfig) -> None:
        super().__init__(config)
        hidden = config.hidden_size
        step_size = config.glove_size + config.background_size + (hidden if config.track_copying else 0)
        self.encoder = ReportEncoder(config)
        self.decoder = nn.LSTM(step_size, hidden, batch_first=True)
        self.copy_cues = nn.Linear(hidden, LONGEST_RUN + 1) if config.track_copying else None
        self.combine = nn.Linear(2 * hidden, hidden)
        self.word_scores = nn.Linear(hidden, config.word_count)
        self.gate = nn.Linear(2 * hidden + config.glove_size, 1)
        self.dropout = SequenceDropout(config.dropout)
        self.post_init()

    def decode_state(self, inputs: Tensor, report: EncodedReport, state: LSTMState | None) -> tuple[Tensor, LSTMState]:
        """Eq. 9: s_t [batch, steps, hidden], from the previous words' vectors and the background."""
        if state is None:
            state = (report.final_state[None].contiguous(), torch.zeros_like(report.final_state[None]))
        background = report.background[:, None].expand(-1, inputs.shape[1], -1)
        return self.decoder(torch.cat([inputs, background], -1), state)

    def attend_findings(self, states: Tensor, report: EncodedReport, bias: Tensor | float) -> Tensor:
        """Eq. 10: a [batch, steps, words]."""
        return self.encoder.findings_attention(report.keys_for_attention, states, report.source_ids != PAD, bias)

    @staticmethod
    def attended_findings(attention: Tensor, report: EncodedReport) -> Tensor:
        """Eq. 11: h*_t [batch, steps, hidden]."""
        return attention @ report.last_hidden_state

    def predict(
        self, context: Tensor, states: Tensor, attention: Tensor, previous: Tensor, source_ids: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Eq. 12: each word's probability, and the pointer's part of it, both [batch, steps, vocabulary + slots].

        A word that the findings repeat gets the sum of its attention.
        """
        summary = self.dropout(torch.cat([context, states], -1))
        gate = self.gate(torch.cat([summary, previous], -1)).float().sigmoid()
        generated = gate * self.word_scores(torch.tanh(self.combine(summary))).float().softmax(-1)
        pointed = generated.new_zeros(*states.shape[:2], self.config.vocab_size)
        pointed = pointed.scatter_add(-1, source_ids[:, None].expand_as(attention), (1 - gate) * attention)
        return nn.functional.pad(generated, (0, self.config.copy_slots)) + pointed, pointed

    @staticmethod
    def locate_copy(written: Tensor, report: EncodedReport, steps: int) -> tuple[Tensor, Tensor]:
        """Where the text so far stands in the findings. Not in the paper: see `track_copying` in the config.

        Returns:
            The state of the findings at the word last written [batch, steps, hidden], and cues for each word of the
            findings [batch, steps, words, 4]: it continues a run of 1, 2 or 3 written words, or was itself written.
        """
        runs = matching_runs(written, report.source_ids, LONGEST_RUN)
        used = runs[..., :1].cumsum(1) > 0
        runs, used = runs[:, -steps:], used[:, -steps:]
        length = runs.sum(-1)
        place = ((length > 0) & (length == length.amax(-1, keepdim=True))).to(report.last_hidden_state.dtype)
        read = place / place.sum(-1, keepdim=True).clamp(min=1) @ report.last_hidden_state
        return read, torch.cat([shifted(runs, 2), used], -1).to(read.dtype)

    def forward(
        self,
        input_ids: Tensor | None = None,
        background_ids: Tensor | None = None,
        findings_features: Tensor | None = None,
        background_features: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: EncodedReport | None = None,
        labels: Tensor | None = None,
        cache: LSTMState | None = None,
        attention_mask: Tensor | None = None,
        source_bytes: Tensor | None = None,
        copy_bytes: Tensor | None = None,
        **others: Any,
    ) -> ImpressionOutput:
        """Score the next word after each of `decoder_input_ids`, or after the last one only when given a `cache`.

        A label of -100 adds no loss, and nor does a word that can be neither generated nor copied. `attention_mask`
        and `copy_bytes` are named only so that `Trainer` keeps them for `generate`.
        """
        report = encoder_outputs or self.encode(
            input_ids, background_ids, findings_features, background_features, source_bytes
        )
        decoder_input_ids = decoder_inputs(self, decoder_input_ids, labels, others.get("label_ids"))
        steps = decoder_input_ids.shape[1] if cache is None else 1
        previous = self.encoder.embed(decoder_input_ids[:, -steps:])
        bias: Tensor | float = 0.0
        if self.copy_cues is None:
            states, cache = self.decode_state(previous, report, cache)
        else:
            read, cues = self.locate_copy(decoder_input_ids, report, steps)
            states, cache = self.decode_state(torch.cat([previous, self.dropout(read)], -1), report, cache)
            bias = (cues * self.copy_cues(states)[:, :, None]).sum(-1)
        attention = self.attend_findings(states, report, bias)
        context = self.attended_findings(attention, report)
        probabilities, pointed = self.predict(context, states, attention, previous, report.source_ids)
        logits = (probabilities + torch.finfo(probabilities.dtype).tiny).log()
        loss = None
        if labels is not None:
            targets = labels.masked_fill((labels == UNKNOWN) | (labels == IGNORED_LABEL), PAD)
            loss = nn.functional.nll_loss(logits.flatten(0, 1), targets.flatten(), ignore_index=PAD)
        # `DataParallel` joins its replicas' outputs along the first axis, which for the cache is not the batch.
        return ImpressionOutput(loss=loss, logits=logits, pointed=pointed, cache=None if self._is_replica else cache)

    def encode(
        self,
        input_ids: Any,
        background_ids: Tensor | None = None,
        findings_features: Tensor | None = None,
        background_features: Tensor | None = None,
        source_bytes: Tensor | None = None,
    ) -> EncodedReport:
        """Takes the processor's inputs, or a tokenizer's, which lack the text encoder's vectors."""
        if background_ids is None:
            background_ids = torch.full_like(input_ids[:, :1], END)
        if self.config.text_encoder_size and findings_features is None:
            processor = self.own_processor()
            if source_bytes is None:
                words = list(map(processor.tokenizer.known_words_in, (input_ids, background_ids)))
            else:
                words = processor.tokenizer.source_words_in(source_bytes)
            findings_features, background_features = map(stacked, processor.word_vectors(*words, input_ids.device))
        return self.encoder(input_ids, background_ids, findings_features, background_features)

    @torch.no_grad()
    def generate(self, input_ids: Tensor | None = None, copy_bytes: Tensor | None = None, **options: Any) -> Any:
        """Takes every option of `GenerationMixin.generate`.

        A copy slot means nothing without its findings, so a word that was copied through one is spelt out in ids
        past the vocabulary, which the tokenizer decodes. `return_dict_in_generate` keeps the slots, one for a score.
        """
        options = generation_options(self.generation_config, options)
        input_ids = options.pop("inputs", input_ids)
        inputs = {name: options.pop(name) for name in _ENCODER_INPUTS if name in options}
        options.pop("attention_mask", None)
        if "encoder_outputs" not in options:
            options["encoder_outputs"] = self.encode(input_ids, **inputs)
        written = super().generate(input_ids=input_ids, **options)
        if copy_bytes is None or not isinstance(written, Tensor):
            return written
        return spelt_out(written, copy_bytes, range(self.config.word_count, self.config.vocab_size))

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        return shifted(labels.masked_fill(labels == IGNORED_LABEL, PAD), 1, START)

    def resize_token_embeddings(self, new_num_tokens: int | None = None, **_: Any) -> nn.Embedding:
        """Grow to this many words. A new one starts near the unknown word, and as likely as the average word."""
        count = (new_num_tokens or self.config.word_count) - self.config.word_count

        def grown(rows: Tensor, new: Tensor) -> nn.Parameter:
            return nn.Parameter(torch.cat([rows, new.expand(count, *rows.shape[1:])]).detach())

        glove, scores = self.get_input_embeddings(), self.word_scores
        apart = torch.randn(count, glove.embedding_dim).to(glove.weight) * glove.weight.std() / 2
        glove.weight = grown(glove.weight, glove.weight[UNKNOWN] + apart)
        scores.weight, scores.bias = (grown(rows, rows.mean(dim=0)) for rows in (scores.weight, scores.bias))
        glove.num_embeddings = scores.out_features = len(glove.weight)
        self.config.vocab_size += count
        return glove

    def copied(self, sequences: Tensor, report: EncodedReport) -> Tensor:
        """Which generated words owe more to the pointer than to the vocabulary: booleans shaped as `sequences`."""
        output = self(decoder_input_ids=sequences[:, :-1], encoder_outputs=report)
        chosen = sequences[:, 1:, None]
        share = output.pointed.gather(-1, chosen) / output.logits.gather(-1, chosen).exp()
        return nn.functional.pad(share[..., 0] > 0.5, (1, 0))

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.glove

    def prepare_inputs_for_generation(
        self,
        input_ids: Tensor,
        encoder_outputs: EncodedReport,
        cache: LSTMState | None = None,
        use_cache: bool = True,
        **_: Any,
    ) -> dict[str, Any]:
        """Eq. 13 is `generate`. The decoder gets all the words so far, since `locate_copy` looks back at them."""
        return {
            "decoder_input_ids": input_ids,
            "encoder_outputs": encoder_outputs,
            "cache": cache if use_cache else None,
        }

    def _reorder_cache(self, cache: LSTMState, beams: Tensor) -> LSTMState:
        return cache[0][:, beams], cache[1][:, beams]

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        return False

    def _init_weights(self, module: nn.Module) -> None:
        """PyTorch's own initialisation: the small normal weights that suit Transformers stall an LSTM."""
        if isinstance(module, nn.Linear | nn.LSTM | nn.Embedding):
            module.reset_parameters()
