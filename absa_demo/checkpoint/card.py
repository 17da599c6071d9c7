"""The model card, written from what a checkpoint records about itself."""

import re
from collections.abc import Iterable

from huggingface_hub import EvalResult, ModelCardData

from absa_demo.checkpoint.config import Checkpoint, Config
from absa_demo.models.heads import SYSTEMS
from absa_demo.text.language import language_names

_NAMED_SCOPE = """\
The aspects above are only a start: `analyzer.with_aspects(["battery", "noise"])` gives it others.
It knows an aspect by its name alone, so results are a first pass, and weakest for abstract names,
for names that overlap, and for texts unlike reviews."""
HEADLINE = {  # the scores that a checkpoint records, with their titles
    "detection_f1": "Detection F1",
    "detection_macro_f1": "Detection macro-F1",
    "polarity_accuracy": "Polarity accuracy",
    "joint_accuracy": "Joint accuracy",
    "pair_f1": "Pair F1",
}


def _plain(text: object) -> str:
    """Escape users' text, such as aspects and file names, for Markdown."""
    return re.sub(r"([\\`*_\[\]<>|#$&!])", r"\\\1", " ".join(str(text).split()))


def _listed(names: Iterable[object]) -> str:
    return ", ".join(map(_plain, names))


def _front_matter(config: Config, name: str) -> str:
    results = [
        EvalResult(
            task_type="text-classification",
            dataset_type=re.sub(r"[^a-z0-9]+", "-", data.lower()).strip("-") or "custom",
            dataset_name=data,
            metric_type=metric,
            metric_value=round(value, 4),
        )
        for data, scores in config.provenance.scores.items()
        for metric, value in scores.items()
        if value is not None
    ]
    card_data = ModelCardData(
        language=list(config.languages) or config.language,
        base_model=config.base.repo_id if config.base else None,
        library_name="absa-demo",
        pipeline_tag="text-classification",
        tags=["aspect-based-sentiment-analysis", "absa-demo", config.architecture.head],
        model_name=name,
        eval_results=results or None,
    )
    return str(card_data.to_yaml())


def _score_table(config: Config) -> str:
    if not config.provenance.scores:
        return "None were recorded."
    rows = [["Data", *HEADLINE.values()], ["---"] * (len(HEADLINE) + 1)]
    for data, scores in config.provenance.scores.items():
        rows.append([_plain(data), *(percent(scores.get(metric)) for metric in HEADLINE)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def foundation(checkpoint: Checkpoint) -> str:
    """Describe the pretrained base or word vectors that the model stands on."""
    if base := checkpoint.config.base:
        return (
            f"{base.repo_id} at revision {base.revision}, which comes from the Hub on first use "
            f"({base.megabytes:,} MB) and has its own licence. The checkpoint holds a LoRA adapter "
            "and the head"
        )
    slips = (
        "A misspelling is read as the nearest of them, and all"
        if checkpoint.vocabulary.respells
        else "All"
    )
    return (
        f"vectors for {len(checkpoint.vocabulary.words):,} words, from "
        f"{checkpoint.config.provenance.vectors}. {slips} others are read as one unknown word"
    )


def write_card(checkpoint: Checkpoint, name: str) -> str:
    config, provenance = checkpoint.config, checkpoint.config.provenance
    architecture, language = config.architecture, language_names(config.reads)
    system = SYSTEMS[architecture.head]
    settings = {"width": architecture.width, "cell": architecture.cell} | provenance.settings
    scope = (
        f"It knows only the aspects above, in {language}, and reviews like those it was trained on."
    )
    if config.takes_names:
        scope = _NAMED_SCOPE
    return f"""---
{_front_matter(config, name)}
---

# {_plain(name)}

Finds what a review talks about, how it feels about each aspect, and which words show it.
{_plain(provenance.summary)}

- Architecture: {system.name} ({system.source})
- Reads: {language}, one {config.level} at a time
- Aspects: {_listed(config.aspects)}
- Polarities: {_listed(config.polarities)}
- Detection threshold: {config.threshold}

## How to load it

```python
from absa_demo import Analyzer

analyzer = Analyzer.from_pretrained({name!r})
[prediction] = analyzer.predict([{next(iter(provenance.examples), "A review.")!r}])
```

## Scores

In percent, through `predict`.

{_score_table(config)}

## Data and its terms

{_plain(provenance.data)}

Built on {_plain(foundation(checkpoint))}.

## Training

{_listed(f"{key} {value}" for key, value in settings.items())}.

## Limits

{scope}
Sarcasm and opinions that need knowledge of the world often mislead it. Attention shows where the
model looked, which is not proof of why it decided. Its vocabulary file lists the words of its
training texts.
"""


def percent(value: float | None) -> str:
    return "n/a" if value is None else f"{100 * value:.1f}"
