"""What a change did, in statements that are true by construction."""
