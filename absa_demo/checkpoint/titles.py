"""What people call the bundled models, in the page and in reports. Programs use their names."""

_TITLES = {
    "as-capsules-restaurants": "Restaurants, fast (AS-Capsules)",
    "joint-restaurants": "Restaurants, fast (joint model)",
    "accurate-restaurants": "Restaurants, most accurate",
    "multilingual-restaurants": "Restaurants, many languages",
    "any-aspect": "Any reviews, your own aspects",
    "any-aspect-multilingual": "Any reviews, many languages",
    "joint-laptops": "Laptops (joint model)",
    "joint-phones-zh": "Phones, in Chinese (joint model)",
    "joint-cameras-zh": "Cameras, in Chinese (joint model)",
}


def model_title(name: str) -> str:
    """Return a bundled model's title, and any other's own name."""
    return _TITLES.get(name, name)
