"""C4MG, the graph-guided generator of Du et al. (2025)."""
