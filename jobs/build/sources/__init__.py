"""Outside resources, a module to each. A pack's `build.toml` names those that it is built from."""
