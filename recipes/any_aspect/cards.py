"""What the models' cards say of them, and who made their data."""

from collections.abc import Sequence

from absa_demo.checkpoint.config import Provenance
from recipes.any_aspect import stages
from recipes.any_aspect.lessons import Lessons
from recipes.any_aspect.topics import WRITTEN
from recipes.any_aspect.training import Stage
from recipes.bundling import TERMS

Stages = Sequence[tuple[Stage, Lessons]]

# By the start of a set's name.
_CREDITS = {
    "restaurants-201": "SemEval-2014 Task 4 and SemEval-2016 Task 5 (Pontiki et al.)",
    "laptops-2016": "SemEval-2014 Task 4 and SemEval-2016 Task 5 (Pontiki et al.)",
    "phones-2016": "SemEval-2014 Task 4 and SemEval-2016 Task 5 (Pontiki et al.)",
    "memd": "MEMD-ABSA (Cai et al., 2023)",
    "mams": "MAMS (Jiang et al., 2019)",
    "yelpaspect": "YelpAspect (Li et al., 2019; seemingly labelled by a program)",
    "dimabsa": "DimABSA (the organisers of SemEval-2026 Task 3)",
    "oats": "OATS (Chebolu et al., 2024)",
    "acosi": "Shoes-ACOSI (Peper et al., 2024)",
    "aware": "AWARE (Alturaief et al., 2021)",
    "fabsa": "FABSA (Kontonatsios et al., 2023)",
    "terms-dmaste": "DMASTE (Xu et al., 2023)",
    "terms-pyabsa": "T-shirt reviews (Mukherjee et al., 2021; collected by Heng Yang)",
    "gerest": "GERest (Hellwig et al.)",
    "mobasa": "MobASA (Gabryszak and Thomas, 2022)",
    "bdci18": "the car-forum task of CCF BDCI 2018",
    "casa": "CASA (Ilmania et al., 2018; IndoNLU)",
    "hoasa": "HoASA (Azhar et al., 2019; IndoNLU)",
}
_COMPLAINTS = (
    "Complaints, harm and the vector come from real sentences that a language model labelled, and "
    "from model-written complaints and feedback. The sentences are of public reviews with their "
    "writers' star ratings, of the sets above, of tweets (Preotiuc-Pietro et al., 2019), of a "
    "software forum (Negi et al., 2019), of electronics (Hu and Liu, 2004), of televisions "
    "(Mukherjee et al., 2021) and of apps (William-HTP). "
    "Ratings and people's labels of tweets and app reviews "
    "(Maalej and Nabil, 2015; Panichella et al., 2015) serve as weak labels. The names of the "
    "topics are model-written, and so are the cue words by which a program labelled the topics "
    "that a set has no category for. A program joined some sentences, and put in typing slips "
    "and other terms."
)
_TRANSLATED = (
    "The English model labelled the originals of M-ABSA's machine translations (Wu et al., 2025), "
    "and a language model translated part of the bank, and wrote and labelled sentences in ten "
    "languages. "
)
_STARTED = (
    "It started from the weights of the second release, which had also read ROAST "
    "(Chebolu et al., 2024) and product reviews (Hu and Liu, 2004). Its first stage also read "
    "Phone-ASQP (Zhou et al., 2023). "
)
_EXAMPLES = (
    "The lamp looks lovely, but it took three weeks to arrive.",
    "Easy to use, though far too expensive.",
    "It stopped working after a month, and support never answered my emails.",
)


def _card(run: Stages, summary: str, examples: tuple[str, ...], more: str = "") -> Provenance:
    names = {each.name: None for _, lessons in run for each in lessons.sets if each.name != WRITTEN}
    credited = dict.fromkeys(
        next(credit for start, credit in _CREDITS.items() if name.startswith(start))
        for name in names
    )
    data = (
        f"Aspects come from {len(names)} public sets: {'; '.join(credited)}. "
        f"{_COMPLAINTS} {more}{TERMS}"
    )
    settings: dict[str, str | int | float] = {
        "stages": len(run),
        "adapter learning rate": " then ".join(str(s.adapter_learning_rate) for s, _ in run),
        "head learning rate": " then ".join(str(s.head_learning_rate) for s, _ in run),
        "frozen layers": run[0][0].frozen_layers,
        "seed": 0,
    }
    return Provenance(summary=summary, data=data, settings=settings, examples=examples)


def english(run: Stages) -> Provenance:
    summary = "For any kind of review: it finds the complaints, and the aspects that you name."
    return _card(run, summary, _EXAMPLES)


def multilingual(has_start: bool) -> Provenance:
    examples = (
        "Die Lampe sieht wunderschön aus, aber die Lieferung hat drei Wochen gedauert.",
        "Es muy fácil de usar, aunque demasiado caro.",
        "外观很漂亮，但是价格太贵了。",
        _EXAMPLES[0],
    )
    summary = "It finds complaints in many languages, and aspects from their English names."
    run = [(stage, lessons) for stage, lessons, _ in stages.MULTILINGUAL]
    return _card(run, summary, examples, _TRANSLATED + _STARTED * has_start)
