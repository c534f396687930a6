"""Any input to tokens to a verb's work, a shard at a time."""
