"""Kinds of restaurant sentence that the public sets lack, made by a program.

The phrases are model-written, and so are their labels. `{a|b}` stands for either.
"""

import random
import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE, Example

_NOUNS = {
    "food": "{food|burger|wings|rice|steak|noodles|salad|fish|bread|sandwich|curry|meal|chips|"
    "fries|chicken|lamb|eggs|dumplings|pie|nuggets|wrap|biryani|meat|ribs}",
    "service": "{service|staff|server|cashier|hostess|waiters|customer service|manager|crew}",
    "ambience": "{atmosphere|ambience|music|interior|vibe|patio|setting}",
    "price": "{prices|value|price|value for money}",
}
_PRAISE = {
    "food": "{fresh|hot|tastier|better|delicious|fresher|hotter|crispier|more flavourful}",
    "service": "{faster|nicer|more attentive|polite|quicker|more helpful|kinder|better}",
    "ambience": "{quieter|cosier|nicer|cleaner|warmer|better}",
    "price": "{lower|better|fairer|more reasonable}",
}
_GOOD = "{good|excellent|amazing|wonderful|lovely|so good|fantastic|the best|much better}"
# For every aspect: NOUN is one of its nouns, and PRAISE a word of praise for it.
_FOR_ANY_ASPECT = {
    NEGATIVE: (
        "{I wish|If only|We wished|I just wish|Wish} {the|their} NOUN {was|were|had been} PRAISE.",
        f"{{The|Their}} NOUN {{used to be|was once|was supposed to be|should have been}} {_GOOD}.",
        "{The|Their} NOUN {could be|could have been|should be|needs to be} {|a lot |much }PRAISE.",
        "{|The |Their }NOUN{|:| -| gets| is a| was a} {0|1|2|3|4}{/10| out of 10}{|.}",
        "{|The |Their }NOUN{|:| -| gets} {0|1|1|2}{/5| out of 5}{|.}",
        "{|Only |I give }{one|two|zero|no|1|0} {star|stars} for the NOUN.",
        "{Just one|One|One|1} star {for|to|because of} {the|their|this} NOUN{.|!|}",
        "{|The |Their }NOUN {:(|:-(|:/|:'(|>:(|=(|🤬|👎|😡|😖|😭|☹|🙁|😕|😔}",
    ),
    POSITIVE: (
        "{|The |Their }NOUN{|:| -| gets| is a| was a} {8|9|10|10}{/10| out of 10}{|.}",
        "{|The |Their }NOUN{|:| -| gets} {4|5|5}{/5| out of 5}{|.}",
        "{|Easily |I give }{five|four|5|4|full} {star|stars} for the NOUN.",
        "{|The |Their }NOUN {:)|:-)|:D|;)|<3|=)|👍|🤩|🙂|😁|💕|😄}",
        "{The|Their} NOUN {could not be|couldn't have been|could not have been} PRAISE.",
        f"{{The|Their}} NOUN {{is still|has always been|turned out to be}} {_GOOD}.",
    ),
}
_FOR_ONE_ASPECT = {
    ("food", NEGATIVE): (
        "{Cold|Stale|Soggy|Lukewarm|Burnt|Raw|Dry|Old|Stone cold} NOUN{| and NOUN| again}{.|!}",
        "{The|My|Our} NOUN {was|came|arrived|were} "
        "{cold|barely warm|pink inside|still frozen}{.|!}",
        "{My wife|My son|We all|We both|Two of us|I|He} {had|came down with|ended up with|got} "
        "{food poisoning|diarrhea|an upset stomach|stomach cramps} {after|from} "
        "{the NOUN|eating here}.",
        "{The NOUN|It|Eating here} "
        "{made me sick|made us ill|gave me food poisoning|made her vomit}.",
        "{I was|We were|She was} {sick|ill|throwing up|vomiting} {all night|for days|afterwards}.",
        "{There was|I found|We found} {a hair|plastic|a fly|mould|a bug} in {my|the|our} NOUN.",
    ),
    ("food", POSITIVE): (
        "{Hot|Fresh|Crispy|Juicy|Piping hot|Tender} NOUN{| and NOUN| every time}{.|!}",
        "{The|Their} DISH {was|is} {tasty|great|delicious|superb|to die for}{.|!}",
        "{Nice|Lovely|Great|Ice} cold {beer|drinks|lemonade|milkshake}{.|!}",
    ),
    ("food", NEUTRAL): (
        "{We|I|She|My friend} {ordered|had|tried|shared|ate|went for} "
        "{|the |some }DISH{| and DISH}.",
        "{We|I|They|He} {ordered|ate|got|had} DISH{|.|!}",
        "{For dinner|For lunch|To start|For dessert} {we|I} {ordered|had|chose} {|the }DISH.",
    ),
    ("service", NEGATIVE): (
        "{They|He|She|The staff} {forgot|left out|missed|never brought|didn't include} "
        "{our|the|my} "
        "{drinks|sauce|sides|dessert|fries|cutlery|napkins|starter|order}{| again}{.|!}",
        "{Half|Part|Most|Two items} of {my|our|the} order {was|were} {missing|wrong}{| again}.",
        "{I|We} {got|received|were given} {the wrong|someone else's} {order|meal|drink|items}.",
        "{|We |I }{waited|stood there|sat there} {|for |over }{30|45|50|forty} {minutes|mins}"
        "{| for our table| to order}{.|!}",
    ),
}
# For the last stage. NOUN is any term that the training sets label, so no short list is learned.
_SPOILED = (
    "{cold|cold|stale|soggy|lukewarm|burnt|dry|old|stone cold|greasy|undercooked|limp|rubbery}"
)
_WELL_MADE = "{hot|fresh|crispy|juicy|piping hot|tender|warm|tasty|fluffy}"
_MORE = "{|| and NOUN| and NOUN|, NOUN and NOUN| & NOUN}"
_FRAGMENTS = {
    NEGATIVE: (
        f"{_SPOILED} NOUN{_MORE}{{|| again| every time}}{{.|!|!|!!|}}",
        f"{_SPOILED} NOUN{{ and|,}} {_SPOILED} NOUN{{.|!|}}",
        f"{{|The |Our }}NOUN{_MORE} {{was|were|came|arrived|came out}} {_SPOILED}{{.|!|}}",
        "{The|My} NOUN {tasted|smelled} {off|awful|bland|stale|of nothing|like cardboard}{.|!}",
    ),
    POSITIVE: (
        f"{_WELL_MADE} NOUN{_MORE}{{|| again| every time}}{{.|!|!|!!|}}",
        f"{_WELL_MADE} NOUN{{ and|,}} {_WELL_MADE} NOUN{{.|!|}}",
        f"{{|The |Our }}NOUN{_MORE} {{was|were|came|arrived|came out}} {_WELL_MADE}{{.|!|}}",
        "{The|My} NOUN {tasted|smelled} {great|amazing|fresh|wonderful|like home}{.|!}",
    ),
}
_SERVED_COLD = (
    "{Cold|Ice cold|Nice cold} {beer|beers|drinks|lemonade|cider|soda} and "
    f"{{great|good|{_WELL_MADE}}} NOUN{{.|!}}"
)
_SCORES = {
    NEGATIVE: "{{0|1|2|3|4}/10|{0|1|2|3|4}/10|{1|2|3|4} out of 10|{0|1|2}/5|{1|2} out of 5}",
    POSITIVE: "{{8|9|10}/10|{8|9|10}/10|{8|9|10} out of 10|{4|5}/5|{4|5} out of 5}",
}
_CHOICE = re.compile(r"\{([^{}]*)\}")


def _expand(pattern: str, aspect: str, chooser: random.Random) -> str:
    nouns = _NOUNS[aspect]
    text = pattern.replace("NOUN", nouns).replace("PRAISE", _PRAISE[aspect])
    # No vocabulary has these dishes, so only the words around them can tell what they are.
    text = re.sub("DISH", lambda _: "".join(chooser.choices(ascii_lowercase, k=9)), text)
    return _choose(text, chooser)


def _choose(text: str, chooser: random.Random) -> str:
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda match: chooser.choice(match[1].split("|")), text)
    return text


def hard_sentences(each: int) -> list[Example]:
    """Return `each` sentences of every pattern, and more that join two aspects' scores."""
    chooser = random.Random(0)
    patterns = [(a, p, x) for p, found in _FOR_ANY_ASPECT.items() for x in found for a in _NOUNS]
    own = [(a, p, pattern) for (a, p), found in _FOR_ONE_ASPECT.items() for pattern in found]
    made = [
        Example("hard", _expand(pattern, aspect, chooser), {aspect: polarity})
        for aspect, polarity, pattern in (patterns + own * 3) * each
    ]
    scores = [example for example in made if re.search(r"/\d+$", example.text)]
    for _ in range(20 * each):
        first, second = chooser.sample(scores, 2)
        labels = {**(first.labels or {}), **(second.labels or {})}
        if len(labels) == 2:
            link = chooser.choice((" | ", ", ", " ", "; "))
            made.append(Example("hard", f"{first.text}{link}{second.text}", labels))
    return made


def terse_sentences(terms: Mapping[str, Sequence[str]], count: int) -> list[Example]:
    """Return verdicts without a verb and lists of scores, about the given terms of each aspect."""
    chooser = random.Random(0)
    terms = {**terms, "price": _NOUNS["price"].strip("{}").split("|")}

    def fill(pattern: str, aspect: str) -> str:
        return re.sub("NOUN", lambda _: chooser.choice(terms[aspect]), _choose(pattern, chooser))

    def fragment() -> Example:
        polarity = chooser.choice(list(_FRAGMENTS))
        is_drink = polarity == POSITIVE and chooser.random() < 0.1
        pattern = _SERVED_COLD if is_drink else chooser.choice(_FRAGMENTS[polarity])
        return Example("terse", fill(pattern, "food"), {"food": polarity})

    def scores() -> Example:
        aspects = chooser.choices(list(terms), [1 + 2 * (a == "food") for a in terms], k=3)
        labels = {a: chooser.choice(list(_SCORES)) for a in aspects[: chooser.choice((1, 2, 3, 3))]}
        colon, link = chooser.choice(("", "", ":", " -")), chooser.choice((", ", ", ", " ", "; "))
        parts = [fill(f"NOUN{colon} {_SCORES[side]}", aspect) for aspect, side in labels.items()]
        return Example("terse", link.join(parts), labels)

    return [chooser.choice((fragment, scores))() for _ in range(count)]
