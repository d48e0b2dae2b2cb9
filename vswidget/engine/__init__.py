"""Version spaces, samplers and row selection: arrays in, arrays out. Private."""
