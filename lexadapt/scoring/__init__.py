"""Tokens to scores: find terms and markers, apply the shifters, and add up."""
