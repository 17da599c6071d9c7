"""Measure how often the check of a model's domain fires, on sentences and on files.

python -m benchmarks.trust.domains DATA
"""

import sys
from pathlib import Path

from absa_demo import read_examples
from absa_demo.aspects.domains import find_misfit, model_domains, spread
from absa_demo.text.tokens import word_keys
from recipes.domains import read_texts

SEMEVAL = ("restaurants-2014", "restaurants-2016-sentences", "laptops-2016-sentences")
# The table was made from the training parts of these.
MET = "oats-hotels aware-social-apps oats-coursera yelpaspect-beautyspa memd-books".split()
# Nothing of these was used to make the table or to choose its settings.
UNSEEN = """
    oposum-bags oposum-bluetooth oposum-boots oposum-keyboards oposum-tv oposum-vacuums
    gpt4omini-music-apps terms-pyabsa-mooc terms-dmaste-book terms-dmaste-grocery terms-dmaste-pet
    terms-dmaste-toy disapere-peer-reviews fiqa-finance
""".split()
OTHER_LANGUAGES = ["gerest-restaurant-de", "hoasa-hotels-id"]


def main(data: Path) -> None:
    sets = {n: [e.text for e in read_examples(data / n / "test.xml")] for n in SEMEVAL}
    for name in ("dimabsa-restaurant", "dimabsa-laptop", *MET, *UNSEEN, *OTHER_LANGUAGES):
        sets[name] = list(spread(read_texts(data, name, "test"), 1000))
    print("Under each model: the share of single texts that fire, and the offer for the whole set.")
    print(f"{'':28}{'texts':>6}  {'restaurant model':24}{'laptop model':24}its own model")
    for name, texts in sets.items():
        # The words of half of the set stand in for a model that was trained on the set.
        own = model_domains([], {word for text in texts[::2] for word in word_keys(text)})
        models = (frozenset({"restaurants"}), frozenset({"laptops"}))
        cells = [*(_rates(domains, texts) for domains in models), _rates(own, texts[1::2])]
        print(f"{name:28}{len(texts):6}  {''.join(cells)}")


def _rates(domains: frozenset[str], texts: list[str]) -> str:
    share = sum(find_misfit(domains, [text]) is not None for text in texts) / len(texts)
    misfit = find_misfit(domains, texts)
    offer = "quiet" if not misfit else misfit.ready_list.name if misfit.ready_list else "no list"
    return f"{share:6.1%} {offer:17}"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
