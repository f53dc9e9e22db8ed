"""What tells an effect from other change. No I/O and no clock."""
