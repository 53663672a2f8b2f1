"""The dynamic control flow graph (DCFG) of a change."""
