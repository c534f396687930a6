"""Texts to tagged tokens, given a language pack."""
