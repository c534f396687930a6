"""Moved to `splitting`."""

from lexadapt.languages.splitting import written_out

__all__ = ["written_out"]
