"""These modules define what can be measured, for two values and for several."""
