"""A game's view code: an optional module, named for it, whose `context(view)` adds variables."""
