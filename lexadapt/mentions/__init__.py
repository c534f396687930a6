"""Mentions: the things that a review names, each with the opinions that judge it."""
