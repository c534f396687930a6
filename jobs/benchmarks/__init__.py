"""Jobs that measure accuracy, time and memory."""
