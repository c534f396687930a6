"""What a header, a rating or a date means, in any of the languages."""
