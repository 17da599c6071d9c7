"""Section 5.1 of the AS-Capsules paper: our word lists on Yelp reviews, beside the published ones.

python -m benchmarks.papers.yelp_words DATA/exports/yelp-restaurants.json
"""

import argparse
from pathlib import Path

from absa_demo import Analyzer, analyze
from absa_demo.analysis.analysis import Analysis

# The top 20 significant words of Tables 8 and 9 in Wang et al., 2019: (aspect, polarity) -> words.
PUBLISHED = {
    ("food", None): "food beers sauce beer menu foods pizza meal cheese meat chicken sushi beef "
    "dessert burger sauces pork ingredients burgers lemonade",
    ("price", None): "prices cheap price overpriced priced expensive pricey deal cost buy cheaper "
    "dollar pay affordable bucks million pricing buck charged inexpensive",
    ("service", None): "service staff friendly polite server waitress employees courteous greeted "
    "attentive bartender servers manager waiter desk patient waitstaff apologetic answering prompt",
    ("ambience", None): "atmosphere decor patio cramped ambiance music vibe crowded bathroom rooms "
    "seating cozy walls relaxing floor noisy space loud air interior",
    ("food", "positive"): "delicious tasty yummy excellent fresh fantastic great good amazing "
    "flavorful flavor satisfying flavour incredible heavenly awesome enjoy flavors enjoying "
    "goodness",
}


def top_words(analysis: Analysis, aspect: str, polarity: str | None, rank: str) -> list[str]:
    attention = "sentiment" if polarity else "aspect"
    return list(analysis.words(aspect, attention=attention, polarity=polarity, rank=rank)["word"])


def shared_with_paper(analysis: Analysis) -> int:
    return sum(
        len(set(words.split()).intersection(top_words(analysis, *key, "significant")))
        for key, words in PUBLISHED.items()
    )


def report(analysis: Analysis) -> str:
    lines = ["| List | Published | Ours, significant | Ours, by mean weight |", "|---" * 4 + "|"]
    for key, words in PUBLISHED.items():
        published = words.split()
        ours = [
            f"**{w}**" if w in published else w for w in top_words(analysis, *key, "significant")
        ]
        cells = [", ".join(filter(None, key)), words, " ".join(ours)]
        lines.append(f"| {' | '.join(cells)} | {' '.join(top_words(analysis, *key, 'mean'))} |")
    return "\n".join([*lines, "", f"Shared with the paper: {shared_with_paper(analysis)} of 100."])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--model", default="as-capsules-restaurants")
    arguments = parser.parse_args()
    print(report(analyze(Analyzer.from_pretrained(arguments.model), arguments.reviews)))
