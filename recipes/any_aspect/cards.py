"""What the models' cards say of them, and who made their data."""

from absa_demo.checkpoint.config import Provenance
from recipes.any_aspect.topics import WRITTEN
from recipes.any_aspect.training import Stage
from recipes.bundling import TERMS

# By the start of a set's name.
_CREDITS = {
    "restaurants-201": "SemEval-2014 Task 4 and SemEval-2016 Task 5 (Pontiki et al.)",
    "laptops-2016": "SemEval-2014 Task 4 and SemEval-2016 Task 5 (Pontiki et al.)",
    "phones-2016": "SemEval-2014 Task 4 and SemEval-2016 Task 5 (Pontiki et al.)",
    "memd": "MEMD-ABSA (Cai et al., 2023)",
    "mams": "MAMS (Jiang et al., 2019)",
    "yelpaspect": "YelpAspect (Li et al., 2019; seemingly labelled by a program)",
    "dimabsa": "DimABSA (the organisers of SemEval-2026 Task 3)",
    "phoneasqp": "Phone-ASQP (Zhou et al., 2023)",
    "roast": "ROAST (Chebolu et al., 2024)",
    "oats": "OATS (Chebolu et al., 2024)",
    "acosi": "Shoes-ACOSI (Peper et al., 2024)",
    "aware": "AWARE (Alturaief et al., 2021)",
    "fabsa": "FABSA (Kontonatsios et al., 2023)",
    "terms-dmaste": "DMASTE (Xu et al., 2023)",
    "terms-huliu": "product reviews (Hu and Liu, 2004; Ding et al., 2008; Liu et al., 2015)",
    "terms-pyabsa": "T-shirt reviews (Mukherjee et al., 2021; collected by Heng Yang)",
    "gerest": "GERest (Hellwig et al.)",
    "mobasa": "MobASA (Gabryszak and Thomas, 2022)",
    "bdci18": "the car-forum task of CCF BDCI 2018",
    "casa": "CASA (Ilmania et al., 2018; IndoNLU)",
    "hoasa": "HoASA (Azhar et al., 2019; IndoNLU)",
}
_WRITTEN = (
    "About a third are of other domains: a program put model-written terms into those sentences, "
    "and a language model wrote and labelled a few hundred more. "
)
_EXAMPLES = (
    "The lamp looks lovely, but it took three weeks to arrive.",
    "Easy to use, though far too expensive.",
    "It stopped working after a month, and support never answered my emails.",
)


def _data(stages: tuple[Stage, ...]) -> str:
    drawn_from = dict.fromkeys(each.name for stage in stages for each in stage.sets)
    names = [name for name in drawn_from if name != WRITTEN]
    credited = dict.fromkeys(
        next(credit for start, credit in _CREDITS.items() if name.startswith(start))
        for name in names
    )
    return (
        f"Trained on {sum(stage.sentences for stage in stages):,} sentences, drawn with repeats "
        f"from {len(names)} public sets: {'; '.join(credited)}. A program joined about one in "
        "eight from two shorter ones. The names of the topics are model-written, and so are the "
        "cue words by which a program labelled the topics that a set has no category for. "
        f"{_WRITTEN if WRITTEN in drawn_from else ''}{TERMS}"
    )


def _card(stages: tuple[Stage, ...], summary: str, examples: tuple[str, ...]) -> Provenance:
    settings: dict[str, str | int | float] = {
        "stages": len(stages),
        "adapter learning rate": " then ".join(str(s.adapter_learning_rate) for s in stages),
        "head learning rate": " then ".join(str(s.head_learning_rate) for s in stages),
        "frozen layers": stages[0].frozen_layers,
        "seed": 0,
    }
    return Provenance(summary=summary, data=_data(stages), settings=settings, examples=examples)


def english(*stages: Stage) -> Provenance:
    return _card(stages, "For any kind of review: you name the aspects, with no labels.", _EXAMPLES)


def multilingual(*stages: Stage) -> Provenance:
    examples = (
        "Die Lampe sieht toll aus, aber die Lieferung hat drei Wochen gedauert.",
        "Es muy fácil de usar, aunque demasiado caro.",
        "外观很漂亮，但是价格太贵了。",
        _EXAMPLES[0],
    )
    summary = "You name the aspects, and English names find them in other languages too."
    return _card(stages, summary, examples)
