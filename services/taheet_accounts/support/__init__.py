"""Finding players, counting them, and handing over or erasing their data."""
