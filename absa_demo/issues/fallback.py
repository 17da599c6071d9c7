"""The chosen model's aspects in place of issues, for when no model can read for those."""

import numpy as np
import pandas as pd

from absa_demo.analysis.corpus import Corpus
from absa_demo.analysis.figures import has_complaint
from absa_demo.aspects.cues import has_cue
from absa_demo.aspects.harms import HARMS, harms_in
from absa_demo.aspects.issue_lists import Theme
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.issues.edits import Edits
from absa_demo.issues.reading import MATCHES, SENTENCES, Reading, as_table
from absa_demo.issues.sentences import split_reviews
from absa_demo.schema import ANALYZED
from absa_demo.text.names import plain_names


def reading_from_aspects(reviews: Reviews, corpus: Corpus, edits: Edits, why: str) -> Reading:
    """Return an issue and a thing loved for each aspect. Harm and added issues go by words."""
    analyzed = corpus.rows.index[corpus.rows["status"] == ANALYZED]
    sentences = split_reviews(reviews, "en", ("en",), only=analyzed)
    names, info = plain_names(corpus.info.aspects), corpus.info
    blamed = {aspect: Theme(name, "issue") for aspect, name in names.items()}
    loved = {aspect: Theme(f"Praise for {name.lower()}", "loved") for aspect, name in names.items()}
    sides = {p: -1 if has_complaint(p, info) else info.side(p) for p in info.polarities}
    mentions = _in_sentences(corpus, sentences.places)
    mentions = mentions.assign(side=mentions["polarity"].map(sides))
    mentions = mentions[mentions["side"] != 0]
    opinions = zip(*(mentions[n] for n in ("key", "aspect", "side", "confidence")), strict=True)
    matches: list[tuple[object, ...]] = [
        (key, (blamed if side < 0 else loved)[aspect].name, confidence)
        for key, aspect, side, confidence in opinions
    ]
    # A sentence that both praises and blames is a complaint.
    judged = mentions.sort_values(["side", "confidence"], ascending=[True, False])
    judged = judged.drop_duplicates("key")[["key", "side", "confidence"]]
    praise, added = set(judged["key"][judged["side"] > 0]), edits.added_themes
    for key, sentence in sentences.distinct.items():
        if key not in praise:
            cued = [theme.name for theme in added if has_cue(theme.cues, sentence.words)]
            matches += [(key, name, 1.0) for name in (*harms_in(sentence.words), *cued)]
    return Reading(
        model="",
        domain="",
        signature="",
        themes=(*blamed.values(), *loved.values(), *HARMS, *added),
        discovered=(),
        columns=sentences.columns,
        notes=(f"These issues are only the chosen model's aspects, which are coarser. {why}",),
        sentences=sentences.places.merge(judged, how="left").fillna(0).astype(SENTENCES),
        matches=as_table(matches, MATCHES).drop_duplicates(["key", "theme"]),
    )


def _in_sentences(corpus: Corpus, places: pd.DataFrame) -> pd.DataFrame:
    """Return the mentions, each with the `key` of the sentence that holds its strongest word."""
    mentions, words = corpus.mentions, corpus.occurrences
    weights = (words["aspect"] + words["sentiment"]).to_numpy()
    spans = zip(mentions["first"].tolist(), mentions["last"].tolist(), strict=True)
    strongest = np.array([first + weights[first:last].argmax() for first, last in spans], dtype=int)
    mentions = mentions.assign(start=words["start"].to_numpy()[strongest].astype("int32"))
    numbered = places[["row", "start"]].assign(place=np.arange(len(places)))
    found = pd.merge_asof(
        mentions.sort_values("start"), numbered.sort_values("start"), on="start", by="row"
    ).dropna(subset="place")
    return found.assign(key=places["key"].to_numpy()[found["place"].astype(int)])
