"""One loaded model: search in several styles, score every draft alike, and rank."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from retrieval.index import PrototypeIndex
from titlecore.corpus.document import Document
from titlecore.nn.beam_search import Ids, beam_search
from titlecore.nn.decoding import Memory
from titlecore.nn.inference import Inference, pad_rows, select
from titlecore.nn.network import TitleNetwork
from titlecore.text.lexicon import is_content
from titlecore.text.vocabulary import END, Vocabulary
from titlesmith.attraction import Scorer, scorer_for
from titlesmith.model_folder import Description, Latents
from titlesmith.options import Options
from titlesmith.suggestion import Candidate, Comparison, Suggestion
from titlesmith.writing import ranking
from titlesmith.writing.drafts import Draft, draft_of, prefixed_drafts
from titlesmith.writing.guidance import Guidance, Guide
from titlesmith.writing.passage import Passage
from titlesmith.writing.title_rules import TitleRules

_BATCH = 32
_LONE_BEAM = 3
"""With a single style there is one beam, so many times as wide."""
_MOST_ROUNDS = 8
_HASHTAG_COST = 0.1


@dataclass
class _Job:
    document: Document
    passage: Passage
    drafts: list[Draft] = field(default_factory=list)
    ranked: list[Candidate] = field(default_factory=list)
    chosen: list[Candidate] = field(default_factory=list)
    own: Candidate | None = None
    avoided: Ids = ()


class Writer:
    def __init__(
        self,
        network: TitleNetwork,
        vocabulary: Vocabulary,
        description: Description,
        index: PrototypeIndex | None,
        latents: Latents | None,
        scorer: Scorer | None = None,
    ) -> None:
        self.network, self.vocabulary, self.description = network, vocabulary, description
        self.inference = Inference(network)
        self.guide = Guide(network, vocabulary, index, latents)
        self.scorer = scorer or scorer_for(description.kind, description.language)
        self._written = 0

    def write(self, texts: Sequence[str], options: Options) -> list[list[Candidate]]:
        """The titles of each cleaned text, best first."""
        suggestions = self.suggest([Document(text) for text in texts], options)
        return [list(suggestion.candidates) for suggestion in suggestions]

    def suggest(self, documents: Sequence[Document], options: Options) -> list[Suggestion]:
        """For documents whose text is cleaned."""
        jobs = self._run(documents, options)
        return [self._suggestion(job, options) for job in jobs]

    def every_candidate(self, texts: Sequence[str], options: Options) -> list[list[Candidate]]:
        """All that the ranking chooses from, for tuning it."""
        return [job.ranked for job in self._run([Document(text) for text in texts], options)]

    def _run(self, documents: Sequence[Document], options: Options) -> list[_Job]:
        self._written += len(documents)
        self.inference.traced |= self._written > _BATCH // 4
        settings, required = self.description.settings, options.must_include
        jobs = [_Job(d, Passage(d.text, settings, self.vocabulary, required)) for d in documents]
        by_length = sorted(jobs, key=lambda job: len(job.passage.source.words))
        for start in range(0, len(jobs), _BATCH):
            self._write_batch(by_length[start : start + _BATCH], options)
        return jobs

    def _write_batch(self, jobs: list[_Job], options: Options) -> None:
        sources = [job.passage.source for job in jobs]
        guidance = self.guide([source.words for source in sources], options)
        memory = self.inference.encode(sources, guidance.content)
        self._draft_and_rank(jobs, memory, guidance, options)
        for job in jobs:
            if options.rerank:
                job.chosen = ranking.choose_list(job.ranked, options.n)
            else:
                job.chosen = job.ranked[: options.n]
        # Where the drafts were too alike, search again without the word that they lean on most.
        for _ in range(_MOST_ROUNDS if options.rerank else 0):
            rows = [row for row, job in enumerate(jobs) if 0 < len(job.chosen) < options.n]
            if not rows:
                break
            again = [_without_commonest_word(jobs[row]) for row in rows]
            prototypes = [guidance.prototypes[row] for row in rows]
            part = replace(guidance, styles=guidance.styles[rows], prototypes=prototypes)
            self._draft_and_rank(again, select(memory, rows), part, options)
            for job in again:
                ordinary = [candidate for candidate in job.ranked if candidate.style != "hashtag"]
                ranking.extend_list(job.chosen, ordinary, options.n)

    def _draft_and_rank(
        self, jobs: list[_Job], memory: Memory, guidance: Guidance, options: Options
    ) -> None:
        settings, groups = self.description.settings, len(guidance.names)
        rules = [TitleRules(job.passage, self.description, options, job.avoided) for job in jobs]
        width = settings.beam if options.rerank else max(settings.beam, options.n)
        if options.rerank and groups == 1 and width > 1:
            width *= _LONE_BEAM
        if rules[0].is_tight:
            width = max(width, 8)
        search = self.inference.start(memory, np.repeat(guidance.styles, width, axis=1))
        found = beam_search(
            self.inference.step, search, rules, width, groups, settings.length_penalty
        )
        for job, hypotheses, prototypes in zip(jobs, found, guidance.prototypes, strict=True):
            drafts = [
                draft_of(
                    hypothesis,
                    job.passage,
                    self.description,
                    guidance.names[hypothesis.group],
                    prototypes[hypothesis.group],
                    options.explain,
                )
                for hypothesis in sorted(hypotheses, key=lambda hypothesis: hypothesis.group)
            ]
            if options.rules and not (options.like or options.style):
                keywords = job.document.keywords
                drafts += prefixed_drafts(drafts, job.passage, self.description, options, keywords)
            unique: dict[str, Draft] = {}
            for draft in drafts:
                unique.setdefault(draft.title.lower(), draft)
            job.drafts = list(unique.values())
        self._rank(jobs, memory, guidance.styles[:, :1], options)

    def _rank(self, jobs: list[_Job], memory: Memory, style: np.ndarray, options: Options) -> None:
        """Likelihoods under different styles do not compare, so one style scores all drafts."""
        scored = [job.drafts + _own_draft(job, options) for job in jobs]
        most = max(1, *map(len, scored))
        rows = [
            (*drafts[place].ids, END) if place < len(drafts) else (END,)
            for drafts in scored
            for place in range(most)
        ]
        targets = pad_rows(rows).reshape(len(jobs), most, -1)
        totals = self.inference.score(memory, targets, np.repeat(style, most, axis=1))
        likelihoods = totals / np.count_nonzero(targets, axis=-1)
        for job, drafts, likelihood in zip(jobs, scored, likelihoods, strict=True):
            candidates = self._candidates(drafts, likelihood[: len(drafts)], job.passage, options)
            job.ranked, own = candidates[: len(job.drafts)], candidates[len(job.drafts) :]
            job.own = job.own or next(iter(own), None)
            if options.rerank:
                job.ranked.sort(key=lambda candidate: -candidate.score)
            if getattr(self.description.settings, "literal_rules", False):
                job.ranked = [_as_final(c) for c in job.ranked if c.style in _RULES] or job.ranked

    def _candidates(
        self, drafts: list[Draft], likelihood: np.ndarray, passage: Passage, options: Options
    ) -> list[Candidate]:
        if not drafts:
            return []
        titles = [draft.title for draft in drafts]
        voters = np.array([draft.style not in (*_RULES, "yours") for draft in drafts])
        columns = {
            "likelihood": likelihood,
            "agreement": ranking.agreement(titles, likelihood, voters),
            "faithfulness": ranking.faithfulness(titles, passage.text),
            "attraction": self.scorer.score(titles),
        }
        candidates = []
        for row, draft in enumerate(drafts):
            scores = {name: round(float(values[row]), 4) for name, values in columns.items()}
            score = scores["likelihood"]
            if options.rerank:
                score = ranking.weighted(draft.title, scores, self.description.ranking)
            score -= _HASHTAG_COST * (draft.style == "hashtag")
            origin = {"style": draft.style, "prototype": draft.prototype, "words": draft.words}
            candidates.append(Candidate(draft.title, round(score, 4), **scores, **origin))  # type: ignore[arg-type]
        return candidates

    def _suggestion(self, job: _Job, options: Options) -> Suggestion:
        warnings, error, comparison = job.document.warnings, None, None
        if not job.chosen:
            error = "no title meets the length and the required words that were asked for"
        elif len(job.chosen) < options.n:
            warnings += (f"only {len(job.chosen)} titles really differ",)
        if job.own and job.chosen:
            # One of ours that is the same title ties with it, whatever its spelling scores.
            same = ranking.units(job.own.title)
            own = next((c for c in job.chosen if ranking.units(c.title) == same), job.own)
            comparison = Comparison(job.own, 1 + sum(c.score > own.score for c in job.chosen))
        elif options.compare is True and job.chosen:
            warnings += ("the document has no title of its own to compare",)
        candidates = tuple(job.chosen)
        return Suggestion(
            job.document.id, None, candidates, warnings, error, comparison, job.passage.read
        )


_RULES = ("name", "hashtag")


def _as_final(candidate: Candidate) -> Candidate:
    """The paper puts even a hashtag first."""
    return replace(candidate, style="name")


def _own_draft(job: _Job, options: Options) -> list[Draft]:
    title = job.document.title if options.compare is True else options.compare
    if not isinstance(title, str) or not title.strip() or job.own:
        return []
    return [Draft(title.strip(), job.passage.ids_of(title)[:64], "yours")]


def _without_commonest_word(job: _Job) -> _Job:
    counts = Counter(word for draft in job.drafts for word in draft.ids)
    required = {word for phrase in job.passage.required for word in phrase}
    words = [
        word
        for word, _ in counts.most_common()
        if is_content(job.passage.key(word)) and word not in required
    ]
    # The commonest few are the subject itself, which every title needs.
    job.avoided += tuple(words[2:4] or words[-1:])
    return job
