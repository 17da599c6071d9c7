"""The scores that a checkpoint records, and how they are printed."""

HEADLINE = {
    "detection_f1": "Detection F1",
    "detection_macro_f1": "Detection macro-F1",
    "polarity_accuracy": "Polarity accuracy",
    "joint_accuracy": "Joint accuracy",
    "pair_f1": "Pair F1",
}


def percent(value: float | None) -> str:
    return "n/a" if value is None else f"{100 * value:.1f}"
