"""The neural taggers. Importing this registers nerlab's classes with Flair, so that Flair can load a run's models."""

import logging

from nerlab.taggers.flair import bilstm, transformer

__all__ = ["bilstm", "transformer"]

logging.getLogger("flair").setLevel(logging.ERROR)
