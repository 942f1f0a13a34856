"""The host's side: settings, the first run, doctor, serving and restoring."""
