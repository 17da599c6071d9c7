"""The kinds of possible harm, which are the same in every domain.

They are found by their words, so that none is missed for want of a model, or because a model took
"We saw a mouse" for a neutral remark.
"""

import re

from absa_demo.aspects.cues import has_cue
from absa_demo.aspects.issue_lists import Theme

_ILLNESS = """
    poisoning/poisoned/salmonella/vomit*/threw up/throwing up/puked/puking/diarrh*/nausea*/
    allergic reaction*/anaphyla*/stomach ache*/stomachache*/stomach pain*/stomach cramp*/
    upset stomach*/bad stomach/
    stomach upset/stomach bug/stomach hurt*/loose motion*/hospitalised/hospitalized/
    got an infection/got infected/rash/hives,
    got/get/gets/getting/gotten/made/make/makes/felt/feel/feeling/fell/became/been/was/were
    + sick/ill/unwell,
    raw/undercooked/uncooked/pink/bloody + chicken/pork
"""
_PESTS = """
    cockroach*/roach/roaches/rat/rats/rodent*/bedbug*/bed bug*/maggot*/flea/fleas/lice/infest*/
    vermin/droppings/insect/insects/ants/flies/worm/worms/a fly/dead fly/dead bug*/mosquito*,
    mouse/mice + saw/seen/spotted/ran/running/dead/floor/kitchen/room/restaurant/trap*,
    bug/bugs + food/salad/soup/drink/plate/bed/room/crawl*/dead/bites/bitten
"""
_INJURY = """
    injur*/electric shock/electrocut*/caught fire/caught on fire/catch fire/exploded/fire hazard/
    safety hazard/choked/choking/scalded/bleeding/bruis*/concussion/assault*/slipped and/
    tripped over/tripped on/piece* of glass/shard*/piece* of metal/broken glass,
    cut my/burn* my/broke my/hurt my/chipped my/chipped a/cut her/cut his/burn* her/burn* his
    + hand*/finger*/foot/toe/leg/arm/tooth/mouth/tongue/lip/head/back/skin/scalp/ankle/knee
"""
_FRAUD = """
    fraud*/scam/scams/scammed/scammer*/stole/stolen/steal* money/steal* my/steal* from/steal* your/
    stealing/theft/thief/thieves/robbed/hacked/counterfeit/swindl*/cheated/short changed/
    shortchanged/unauthorised/unauthorized,
    charged/debited/deducted/withdrawn + without my/without permission/without consent
"""
_DISCRIMINATION = """
    racis*/racial*/discriminat*/sexist/sexism/homophob*/transphob*/islamophob*/antisemit*/
    xenophob*/ableist/bigot*/harassment/harassing/harassed me/harassed us/
    harassed by/was harassed/been harassed/slur/slurs/groped/my skin colo*,
    because i/because we/because of my/because of our/because she/because he
    + am black/m black/are black/re black/were black/was black/gay/muslim/race/accent/disabled/
    disability/wheelchair/religion/nationality/foreigner*
"""
HARMS = (
    Theme("Illness", "harm", ("food poisoning", "got sick", "allergic reaction"), _ILLNESS),
    Theme("Pests", "harm", ("cockroach", "mice", "bed bugs"), _PESTS),
    Theme("Injury", "harm", ("injured", "burned", "dangerous"), _INJURY),
    Theme("Fraud or theft", "harm", ("scam", "stolen money"), _FRAUD),
    Theme("Discrimination", "harm", ("racist", "sexist", "harassment"), _DISCRIMINATION),
)

# Denials and figures of speech, which are taken out before the cues are looked for.
_HARMLESS = re.compile(
    r"""\b(?: sick\ (?:and\ tired|of|leave|pay|days?) | insult\ injury | insult\ to\ injury
    | looks?\ (?:ill|sick)
    | time\ flies | flies\ (?:by|to|from) | stole\ (?:the\ show|my\ heart) | hole\ in\ the\ wall
    | (?:not|without|against|prevents?)\ (?:(?:a|any|get|got|feel|been|see|saw|signs?\ of)\ ){0,2}
      (?:sick|ill|bugs?|bed\ ?bugs?|insects?|flies|rats?|mice|scam|fraud\w*|racist|injur\w+|rash)
    )\b""",
    re.VERBOSE,
)


def harms_in(words: str) -> list[str]:
    """Return the kinds of harm that a sentence names. It is as `plain_words` gives it."""
    words = _HARMLESS.sub("", words)
    return [harm.name for harm in HARMS if has_cue(harm.cues, words)]
