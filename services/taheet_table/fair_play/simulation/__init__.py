"""The detector measured on a made-up population: `make fair-play`."""
