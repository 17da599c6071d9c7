"""Which labelled sets teach, which choose and which test, and their categories in plain names."""

from dataclasses import dataclass, field

from recipes.any_aspect.topics import WRITTEN

# A name, and a pattern that finds the set's own categories that belong under it. Catch-all
# categories, such as `LAPTOP#GENERAL`, belong under none: no noun may come to mean "anything".
Categories = dict[str, str]


@dataclass(frozen=True)
class LabelledSet:
    name: str  # of a file in `domains/`, or of a folder beside it
    kind: str  # the heading of topics.txt whose cues count in it
    categories: Categories = field(default_factory=dict)
    share: float = 1.0  # how often training draws from it, relative to the others
    reviews: bool = False  # its texts are whole reviews, to be cut into sentences
    noisy: bool = False  # a program seems to have labelled it, so its polarities are not used


_RESTAURANTS = {
    "food": "^food.(quality|style|general)",
    "drinks": "^drinks.(quality|style|general)",
    "food and drinks": "^(food|drinks).(quality|style|general)",
    "service": "^service",
    "atmosphere": "^ambience",
    "price": "prices$",
    "location": "^location",
}
SEMEVAL_2014 = {"food": "^food", "service": "^service", "price": "^price", "ambience": "^ambience"}
RESTAURANT_NAMES = {
    name: _RESTAURANTS[name]
    for name in ("food", "drinks", "service", "atmosphere", "price", "location")
}
_RESTAURANTS_2014 = {
    "food": "^food",
    "service": "^service",
    "price": "^price",
    "atmosphere": "^ambience",
}
_MAMS = {"food": "^food", "service": "^(service|staff)", "price": "^price", "menu": "^menu"}
_LAPTOPS = {
    "screen": "^display",
    "battery": "^battery",
    "keyboard": "^keyboard",
    "sound": "^multimedia",
    "software": "^(software|os)",
    "operating system": "^os",
    "customer support": "^support",
    "brand": "^company",
    "ports": "^ports",
    "processor": "^cpu",
    "charging": "^power_supply",
    "memory": "^(memory|hard_dis)",
    "delivery": "^shipping",
    "graphics": "^graphics",
    "price": "price$",
    "performance": "^(laptop|cpu).operation",
    "ease of use": "usability$",
    "portability": "portability$",
    "connectivity": "connectivity$",
    "quality": "^(laptop|hardware).quality",
}
_PHONES = {
    "delivery": "^logistics|#shipping",
    "battery": "^battery",
    "charging": "#charg",
    "customer support": "^seller service#(att|time|seller)|^after-sales",
    "price": "^price",
    "appearance": "aesthetics general|#color|#exterior",
    "colour": "#color",
    "size": "size$|thickness",
    "weight": "#weight",
    "quality": "^product quality#(general|fall)|workmanship",
    "packaging": "^product packaging#(general|packaging)",
    "accessories": "^product accessories|of accessories",
    "camera": "^camera|^shooting",
    "software": "^system",
    "ease of use": "easy to use",
    "screen": "^screen",
    "performance": "^performance#(general|running)|smoothness",
    "overheating": "#heat",
    "connectivity": "^signal|^smart connect",
    "memory": "memory$",
    "sound": "^audio",
    "refunds": "#exchange",
    "discounts": "giveaways",
    "unlocking": "^security",
    "authenticity": "#genuine",
    "controls": "^key design",
}
_CLOTHING = {
    "size": "#size",
    "appearance": "#looking",
    "price": "#prices",
}
_SHOES = {
    "size": "sizing",
    "comfort": "#comfort",
    "price": "^cost",
    "appearance": "^appearance#(general|color|form)",
    "material": "#material",
    "colour": "#color",
    "support": "#support",
    "durability": "#durability",
}
_APPS = {
    "price": "^cost",
    "security": "^(security|safety)",
    "sync": "^compatibility",
    "bugs and crashes": "^reliability",
}
_FEEDBACK = {
    "app or website": "app-website",
    "ease of use": "ease-of-use",
    "customer support": "^staff-support",
    "staff attitude and manners": "attitude-of-staff",
    "price": "price-value",
    "speed of delivery": "speed$",
    "competitors": "competitor",
    "login": "account-access",
    "discounts": "discounts",
    "phone support": "phone$",
    "email support": "email$",
}
_SALONS = {
    "hair": "_hair|_barber",
    "nails": "_nails",
    "massage": "_massage",
    "skin care": "_face",
    "hair removal": "_wax",
    "treatments": "^procedure",
    "price": "^salon_price$",
    "discounts": "_bonus",
    "service": "^staff",
    "booking": "_appontment",
    "waiting time": "_wait",
    "location": "_location",
    "atmosphere": "_atmosphere|_interior$|_design",
    "facilities": "_equipment|_bath|_interior_room|_additional|_parking|_train",
    "refreshments": "^food",
    "parking": "_parking",
}
_DISHES = {
    "food and drinks": "^food_(food|mealtype|portion)|^drinks",
    "drinks": "^drinks",
    "service": "^service",
    "menu": "_selection",
    "atmosphere": "_interior|_atmosphere|_music",
    "price": "_money",
    "location": "_location",
    "desserts": "_dessert",
    "meat": "_meat|_chicken",
    "seafood": "_seafood|_sushi",
    "portions": "_portion",
    "parking": "_parking",
    "music": "_music",
}
HOTELS = {
    "cleanliness": "cleanliness$",
    "price": "prices?$",
    "staff and service": "^service(?!.(cleanliness|price))",
    "location": "^location(?!.(cleanliness|price))",
    "room": "^(rooms|room_amenities).(?!cleanliness|price)",
    "food and drinks": "^food_drinks.(?!cleanliness|price)",
    "facilities": "^facilities.(?!cleanliness|price)",
}
_HOTELS = {name.removeprefix("staff and "): pattern for name, pattern in HOTELS.items()}

TRAINING = (
    LabelledSet("restaurants-2014", "restaurant", _RESTAURANTS_2014, share=7),
    LabelledSet("restaurants-2016-sentences", "restaurant", _RESTAURANTS, share=3),
    LabelledSet("memd-restaurants", "restaurant", _RESTAURANTS, share=6),
    LabelledSet("mams", "restaurant", _MAMS, share=2),
    LabelledSet("yelpaspect-restaurant", "restaurant", _DISHES, share=2, noisy=True),
    LabelledSet("yelpaspect-beautyspa", "salon", _SALONS, share=5, noisy=True),
    LabelledSet("laptops-2016-sentences", "device", _LAPTOPS, share=3),
    LabelledSet("memd-laptop", "device", _LAPTOPS, share=4),
    LabelledSet("dimabsa-laptop", "device", _LAPTOPS, share=1.5),
    LabelledSet("memd-clothing", "clothing", _CLOTHING, share=3),
    LabelledSet("acosi-shoes", "clothing", _SHOES, share=4, reviews=True),
    LabelledSet("aware-productivity-apps", "app", _APPS, share=2),
    LabelledSet("aware-social-apps", "app", _APPS, share=2),
    LabelledSet("fabsa-feedback", "shop", _FEEDBACK, share=7),
    LabelledSet("terms-dmaste-electronics", "device", share=4, reviews=True),
    LabelledSet("terms-dmaste-fashion", "clothing", share=3, reviews=True),
    LabelledSet("terms-dmaste-home", "goods", share=4, reviews=True),
    LabelledSet("terms-dmaste-beauty", "goods", share=1.5, reviews=True),
    LabelledSet("terms-dmaste-pet", "goods", share=1, reviews=True),
    LabelledSet("terms-dmaste-toy", "goods", share=1, reviews=True),
    LabelledSet("terms-pyabsa-tshirt", "clothing", share=1),
)
WRITTEN_DOMAINS = LabelledSet(WRITTEN, WRITTEN, share=22)
HOTEL_SETS = (
    LabelledSet("oats-hotels", "hotel", _HOTELS, share=22),
    LabelledSet("memd-hotel", "hotel", _HOTELS, share=8),
)

# No set of these domains is ever trained on. They choose the recipe and the threshold.
VALIDATION: dict[str, Categories] = {
    "oats-coursera": {
        "instructor": "^faculty",
        "assignments": "^assignments",
        "videos and presentation": "^presentation",
        "course materials": "^material",
        "grading": "^grades",
        "workload": "workload$",
    },
    "edurabsa-university": {
        "campus and facilities": "campus",
        "social life": "social",
        "student services": "services",
        "degree programmes": "programme",
        "staff": "^staff",
        "diversity": "diversity",
        "career opportunities": "opportunities",
    },
    "memd-books": {
        "plot": "plot$",
        "characters": "characters$",
        "author": "author$",
        "length": "length$",
        "delivery and service": "^service",
    },
    "oats-food": {
        "taste and quality": "^food quality",
        "price": "prices$",
        "shipping": "^shipment (quality|delivery)",
        "availability": "availability$",
        "size and variety": "style_options$",
    },
    "disapere-peer-reviews": {
        "clarity": "^clarity",
        "correctness": "^soundness",
        "originality": "^originality",
        "motivation and impact": "^motivation",
        "comparison with prior work": "comparison$",
        "replicability": "^replicability",
    },
}
OPOSUM = tuple(
    f"oposum-{product}" for product in ("bags", "bluetooth", "boots", "keyboards", "tv", "vacuums")
)

_TRANSPORT = {
    "lifts": "^lift",
    "escalators": "^escalator",
    "signs": "^info display",
    "lighting": "^lighting",
    "announcements": "^info acoustic",
}
CARS_CHINESE = {
    "engine": "动力",
    "price": "价格",
    "fuel": "油耗",
    "handling": "操控",
    "comfort": "舒适性",
    "features": "配置",
    "safety": "安全性",
    "appearance": "外观",
}
_CARS_INDONESIAN = {"engine": "^machine", "fuel": "^fuel", "price": "^price"}
_DEVICES_CHINESE = {
    "screen": "^display",
    "battery": "^battery",
    "price": "price$",
    "ease of use": "usability$",
}
_HOTELS_INDONESIAN = {
    "air conditioning": "^ac$",
    "shower": "^air_panas",
    "smell": "^bau",
    "cleanliness": "^kebersihan",
    "bed": "^linen",
    "service": "^service",
    "hotel breakfast": "^sunrise",
    "wifi": "^wifi",
}
# M-ABSA's domains that may be trained on. Its others are courses and groceries, which validate.
MABSA = {"hotel": _HOTELS, "laptop": _LAPTOPS, "phone": _PHONES, "restaurant": _RESTAURANTS}
# Dutch and Japanese are left out, to measure what a language gets for nothing.
OTHER_LANGUAGES = (
    LabelledSet("restaurants-2016-es", "restaurant", _RESTAURANTS, share=4),
    LabelledSet("restaurants-2016-ru", "restaurant", _RESTAURANTS, share=4),
    LabelledSet("restaurants-2016-tr", "restaurant", _RESTAURANTS, share=3),
    LabelledSet("gerest-restaurant-de", "restaurant", _RESTAURANTS, share=4),
    LabelledSet("mobasa-transport-de", "transport", _TRANSPORT, share=2),
    LabelledSet("bdci18-cars-zh", "car", CARS_CHINESE, share=4),
    LabelledSet("phones-2016-zh", "device", _DEVICES_CHINESE, share=2),
    LabelledSet("casa-cars-id", "car", _CARS_INDONESIAN, share=1),
    LabelledSet("hoasa-hotels-id", "hotel", _HOTELS_INDONESIAN, share=3),
)
