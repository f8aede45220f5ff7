"""These modules read a comparison's operands and limits, and work out its results. They change nothing."""
