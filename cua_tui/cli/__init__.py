"""The commands. Each imports the heavy parts inside its function, so that `--help` stays quick."""
