"""Teaching by telling (KB-NEAT): rules are parsed, compiled to neurons and spliced into genomes."""
