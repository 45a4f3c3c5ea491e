"""Fast stand-ins for single layers, each tested against the plain layer."""
