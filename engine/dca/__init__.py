"""Dragons Conquer America."""
