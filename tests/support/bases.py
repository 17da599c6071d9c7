"""Fetch the bundled models' bases into the user's own Hub cache, and print where that is."""

from huggingface_hub import constants

from absa_demo.checkpoint.bases import fetch_base
from absa_demo.checkpoint.locate import bundled_configs

if __name__ == "__main__":
    for config in bundled_configs().values():
        if config.base:
            fetch_base(config.base)
    print(constants.HF_HUB_CACHE)
