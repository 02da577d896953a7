"""Background work, the driver that runs one flow with or without `await`, and telemetry."""
