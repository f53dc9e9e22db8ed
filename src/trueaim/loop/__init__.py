"""Actions in, results out: looking, guards, acting and proof."""
