"""What a store tells people: alerts, and a page for a manager."""
