"""A store's alerts: kept up to date by `refreshing`, and told or muted by `giving`."""
