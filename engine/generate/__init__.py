"""Proposes subjects, checks them and chooses one."""
