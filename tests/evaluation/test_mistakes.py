from pydantic import TypeAdapter

from absa_demo import Example
from absa_demo.evaluation.evaluate import Evaluation, examine


def test_a_stored_mistake_can_still_be_highlighted(analyzer):
    found = examine(analyzer, [Example("1", "The soup was superb.", {"food": "negative"})])
    stored = TypeAdapter(Evaluation)
    [mistake] = stored.validate_json(stored.dump_json(found)).mistakes
    assert (mistake.aspect, mistake.gold, mistake.predicted) == ("food", "negative", "positive")
    assert mistake == found.mistakes[0]
    start, end, _ = max(mistake.highlights, key=lambda word: word[2])
    assert mistake.text[start:end] in ("soup", "superb")
