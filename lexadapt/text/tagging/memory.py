"""Moved to `cache`."""

from lexadapt.text.tagging.cache import current_cache as current_memory

__all__ = ["current_memory"]
