"""Turns off the libraries' telemetry. They read these settings as they load, so this is first."""

import os
import sys

os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_XET_TELEMETRY_ENABLED="false",
    GRADIO_ANALYTICS_ENABLED="False",
    RAY_USAGE_STATS_ENABLED="0",
)
# A Space has to import `spaces` before us, and that loads the Hub's client.
if hub_settings := sys.modules.get("huggingface_hub.constants"):
    vars(hub_settings)["HF_HUB_DISABLE_TELEMETRY"] = True
