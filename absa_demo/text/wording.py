"""Numbers in plain words."""


def time_left(seconds: float) -> str:
    if seconds >= 90:
        return f"about {seconds / 60:.0f} minutes left"
    return f"about {max(1, round(seconds))} s left"
