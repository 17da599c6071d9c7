"""Figures from elsewhere, in percent, in the order of the columns in `tables.py`."""

# Wang et al., 2019, by table and system.
TABLE_2 = {"knn": (63.9,), "lr": (66.0,), "svm": (80.8,), "as-capsules": (89.6,)}
TABLE_3 = {
    "bi-lstm": (83.0, 92.6, 79.2, 88.8, 74.8, 79.6),
    "ae-lstm": (84.5, 93.8, 83.3, 88.8, 78.2, 78.5),
    "at-lstm": (84.5, 91.6, 83.0, 85.6, 83.0, 79.2),
    "rnn-capsule": (85.5, 93.8, 85.4, 89.4, 80.6, 78.3),
    "as-capsules": (87.2, 93.4, 85.9, 91.0, 83.3, 82.4),
}
TABLE_4 = {
    "bi-lstm": (82.1, 89.2, 49.7, 73.2),
    "ae-lstm": (82.8, 89.8, 54.2, 72.6),
    "at-lstm": (83.0, 89.8, 47.3, 75.8),
    "atae-lstm": (84.3, 90.1, 61.9, 77.5),
    "as-capsules": (85.0, 91.2, 50.7, 78.7),
}
TABLE_5 = {
    "bi-lstm": (62.3, 80.2, 43.6, 56.6),
    "ae-lstm": (64.7, 82.4, 50.3, 55.7),
    "at-lstm": (65.6, 82.4, 46.6, 57.7),
    "as-capsules": (68.1, 83.3, 53.6, 61.6),
}

# Its Tables 6 ("food, positive") and 7: the top 20 of each ranking.
WORDS = {
    "food, positive": {
        "significant": "delicious great tasty good best fresh yummy excellent amazing outstanding "
        "fantastic wonderful mouth superb delectable recommend satisfying scrumptious perfect "
        "sweet",
        "mean": "divine satisfying favourites scrumptious terrific yummy greatest frosty delicious "
        "fave luscious tasty unexpected winner refreshing recomend flavor highlight lemons "
        "delicate",
    },
    "food": {
        "significant": "food sushi pizza meal menu desserts portions pasta wine sauce shrimp soup "
        "dessert dishes cheese seafood chicken cuisine crab crust",
        "mean": "truffles hotdogs meat meats wines sangria pancakes mojitos codfish crepes pizzas "
        "breads guacamole tequila cookies pudding marscapone meatball bbq chili",
    },
    "price": {
        "significant": "prices cheap price priced value inexpensive expensive bill overpriced "
        "money affordable pay over reasonable the for your reasonably worth at",
        "mean": "overpriced pricey inexpensive cheap deal prices price priced value wallet "
        "expensive cost bill spend 14 cheaper investment 50 affordable 6.25",
    },
    "service": {
        "significant": "service staff waiter waiters bartender attentive waitress owner servers "
        "hostess friendly courteous greeted politely accomodating rude prompt bartenders manager "
        "asked",
        "mean": "service politely accomodating lady servers hostess solicitous brusquely "
        "bartenders courteous port waitress greeted polite staff awful waiters gracious bartender "
        "owner",
    },
    "ambience": {
        "significant": "atmosphere decor ambiance space music cozy ambience interior room intimate "
        "quiet clean chic crowded scene downstairs , place laid-back like",
        "mean": "claustrophobic chairs bathroom patio decor chill decoration landscaping "
        "pretentious singer setting lighting atmosphere space bumping rooftop uncomfortably air "
        "ambiance interior",
    },
    "anecdotes/miscellaneous": {
        "significant": "! meal . restaurant sushi food menu experience place italian in the dining "
        "at money pizza for night here this",
        "mean": "thai cost meal agave service desserts delicacy sum pizza tacos sushi martinis "
        "delivary crepes steak astoria taste brunch diamond stock",
    },
}

# The best entries of SemEval-2016 Task 5 (Pontiki et al., 2016), on restaurants, laptops, cameras
# and phones. The tables of Li et al., 2020, could not be had, so none of their figures is here.
COMPETITION: dict[str, tuple[float | None, ...]] = {
    "detection_f1": (84.0, 60.5, None, None),
    "polarity_accuracy": (81.9, 75.0, 80.5, 73.3),
    "pair_f1": (None, None, None, None),
}

# What its text says that sharing adds to polarity accuracy.
SHARING_GAINS = {"laptops-2016-reviews": 5.38, "cameras-2016-zh": 13.45, "phones-2016-zh": 16.64}
